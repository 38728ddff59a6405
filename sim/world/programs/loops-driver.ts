import type { LoopsInput, LoopsOutput } from '../../../src/client/parallel-loops.js';
import { ParallelLoops } from '../../../src/client/parallel-loops.js';
import { LowestFreeNaming } from '../../../src/client/pool-naming.js';
import type { TaskId } from '../../../src/protocol/ids.js';
import { MANAGER } from '../../../src/protocol/ids.js';
import type { HeldSize } from '../../../src/protocol/machine.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { buildSeam } from '../../../src/seams/context.js';
import type { LoopsPlan } from '../../scenario/workload/workload.js';
import { recordSubmission } from '../../trace/recorders.js';
import type { DriverSurroundings, PlanDriver } from './plan-driver.js';

/** Hosts the machine that runs parallel loops. */
export class LoopsDriver implements PlanDriver {
  private machine: ParallelLoops | undefined = undefined;

  constructor(
    private readonly world: DriverSurroundings,
    private readonly plan: LoopsPlan,
  ) {}

  start(): void {
    const {
      scenario: { cluster },
      seams,
    } = this.world;
    const cores = cluster.workers.reduce((sum, { capacity }) => sum + capacity.cores, 0);
    const context = { prefix: this.plan.poolPrefix, cores };
    this.machine = this.guarded(() => {
      const naming = buildSeam(seams.poolNaming, context, () => new LowestFreeNaming(context));
      return new ParallelLoops(this.plan, naming);
    });
    this.world.external.at(this.plan.atUs, () => this.step({ kind: 'start' }));
  }

  taskEnded(task: TaskId, state: TaskState): void {
    this.step({ kind: 'task-ended', task, succeeded: state === TaskState.DONE });
  }

  sizes(): readonly HeldSize[] {
    return this.guarded(() => this.machine?.sizes()) ?? [];
  }

  /** The outputs wait for an event of their own, as the manager may be in the middle of a step. */
  private step(input: LoopsInput): void {
    const outputs = this.guarded(() => this.machine?.step(input)) ?? [];
    if (outputs.length > 0) {
      this.world.external.at(this.world.engine.nowUs, () => {
        for (const output of outputs) {
          this.apply(output);
        }
      });
    }
  }

  private apply(output: LoopsOutput): void {
    const { client } = this.world;
    switch (output.kind) {
      case 'submit':
        client.submit(output.first, output.count, { pool: output.pool, stage: output.stage });
        break;
      case 'cancel':
        client.cancel(output.task);
        break;
      case 'abandon':
        for (let task = output.first; task < output.first + output.count; task++) {
          this.abandon(task);
        }
    }
  }

  /** In the trace every task that ends has begun, so this one is submitted and cancelled at one instant. */
  private abandon(task: TaskId): void {
    const { client, trace, scenario } = this.world;
    const { cores, workers } = scenario.workload.spec(task);
    recordSubmission(trace, task, cores * Math.max(1, workers));
    client.move(task, TaskState.INITIAL, TaskState.CANCELLED, 'cancelled');
  }

  private guarded<Result>(action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      this.machine = undefined;
      this.world.errors.report(MANAGER, error);
      return undefined;
    }
  }
}
