import { BatchClient } from '../../../../src/batch/client.js';
import type { Command } from '../../../../src/batch/commands.js';
import type { BatchInput, BatchMachine, BatchOutput, Ending, RequestId } from '../../../../src/batch/io.js';
import type { TaskId } from '../../../../src/protocol/ids.js';
import { MANAGER } from '../../../../src/protocol/ids.js';
import type { HeldSize } from '../../../../src/protocol/machine.js';
import type { Reason } from '../../../../src/protocol/reasons.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { buildSeam } from '../../../../src/seams/context.js';
import type { Computation, ComputationsPlan } from '../../../scenario/workload/workload.js';
import { recordSubmission } from '../../../trace/recorders.js';
import { TimerTable } from '../../timer-table.js';
import type { DriverSurroundings, PlanDriver } from '../plan-driver.js';
import { FrontEnd } from './front-end.js';
import { recordBatch } from './record-batch.js';

/** Hosts one batch client: gives it each computation at its time, and carries its commands to the front end. */
export class ComputationsDriver implements PlanDriver {
  private machine: BatchMachine | undefined = undefined;
  private readonly frontEnd: FrontEnd;
  private readonly timers: TimerTable;
  private readonly states: Map<TaskId, TaskState>;
  private readonly cancelledEarly: Set<TaskId> = new Set();

  constructor(
    private readonly world: DriverSurroundings,
    private readonly plan: ComputationsPlan,
  ) {
    this.frontEnd = new FrontEnd(world, plan);
    this.timers = new TimerTable(world.engine, (input) => this.step(input));
    this.states = new Map(plan.computations.map(({ task }) => [task, TaskState.INITIAL]));
  }

  start(): void {
    const { seams } = this.world;
    const context = { settings: this.plan.client };
    this.machine = this.guarded(() => buildSeam(seams.batchClient, context, () => new BatchClient(context, seams)));
    for (const computation of this.plan.computations) {
      this.world.external.at(computation.atUs, () => this.begin(computation));
    }
  }

  taskEnded(task: TaskId, state: TaskState, reason: Reason): void {
    this.frontEnd.taskEnded(task, state, reason);
  }

  /** The cancel of a job's task goes to the manager, behind the client's back. */
  cancel(task: TaskId): boolean {
    const state = this.states.get(task);
    if (state === TaskState.INITIAL) {
      this.cancelledEarly.add(task);
    } else if (state !== undefined) {
      this.step({ kind: 'cancel', computation: task });
    }
    return state !== undefined;
  }

  shutDown(): void {
    recordBatch(this.world.trace, 'shutdown');
    this.step({ kind: 'shut-down' });
  }

  sizes(): readonly HeldSize[] {
    return this.guarded(() => this.machine?.sizes?.()) ?? [];
  }

  private begin({ task, steps }: Computation): void {
    recordSubmission(this.world.trace, task, 0);
    this.move(task, TaskState.WAITING, 'dependency');
    if (this.cancelledEarly.delete(task)) {
      this.move(task, TaskState.CANCELLED, 'cancelled');
    } else {
      this.step({ kind: 'submit', computation: task, stepSizes: steps.map(({ count }) => count) });
    }
  }

  private step(input: BatchInput): void {
    const outputs = this.guarded(() => this.machine?.step(input, this.world.engine.nowUs));
    for (const output of outputs ?? []) {
      this.apply(output);
    }
  }

  private apply(output: BatchOutput): void {
    switch (output.kind) {
      case 'run':
        this.run(output.request, output.command);
        break;
      case 'ended':
        this.end(output.computation, output);
        break;
      case 'stopped':
        recordBatch(this.world.trace, 'stopped');
        break;
      default:
        this.timers.apply(output);
    }
  }

  private run(request: RequestId, command: Command): void {
    this.frontEnd.run(command, (reply) => {
      if (command.kind === 'sbatch' && reply.kind === 'job-id') {
        recordBatch(this.world.trace, 'job-id', command.computation, reply.job);
      }
      this.step({ kind: 'reply', request, reply });
    });
  }

  private end(task: TaskId, { state, reason }: Ending): void {
    if (this.states.get(task) === TaskState.WAITING) {
      this.move(task, state, reason);
    } else {
      this.halt(`the batch client ended task number ${task}, which is no computation under way`);
    }
  }

  private move(task: TaskId, to: TaskState, reason: Reason): void {
    const from = this.states.get(task) as TaskState;
    this.states.set(task, to);
    this.world.client.move(task, from, to, reason);
  }

  private guarded<Result>(callMachine: () => Result): Result | undefined {
    try {
      return callMachine();
    } catch (error) {
      this.halt(error);
      return undefined;
    }
  }

  private halt(error: unknown): void {
    this.machine = undefined;
    this.world.errors.report(MANAGER, error);
  }
}
