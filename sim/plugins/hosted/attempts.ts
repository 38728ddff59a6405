import type { TaskId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import type { TaskMoved } from '../../../src/protocol/manager-io.js';
import type { Dispatch } from '../../../src/protocol/messages.js';
import type { Reason } from '../../../src/protocol/reasons.js';
import type { TaskSpec } from '../../../src/protocol/task.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import { IntColumn } from '../../../src/support/columns.js';
import { RecordKind, reasonCode } from '../../trace/record.js';
import { recordBelief } from '../../trace/recorders.js';
import type { Host } from '../../world/host.js';
import type { Uses } from '../../world/services.js';
import { wrongOutput } from '../shapes.js';
import type { SchedulerMove } from '../wire/protocol.js';
import { TaskMoves } from '../wire/task-moves.js';

/** Keeps the tasks' states from what programs report and the processes that they start. */
export class Attempts {
  private readonly moves: TaskMoves;
  private readonly processCounts: IntColumn = new IntColumn();
  private attemptCount: number = 0;
  private copyCount: number = 0;

  constructor(
    private readonly world: Uses<'trace' | 'scenario'>,
    onEnd: (task: TaskId, state: TaskState, reason: Reason) => void,
  ) {
    this.moves = new TaskMoves({
      emit: (output): void => {
        const { task, from, to, attempt, worker, reason, triesLeft } = output as TaskMoved;
        const fields = { id: attempt, host: worker, detail: from, code: to, value: triesLeft };
        world.trace.add(RecordKind.Move, { task, ...fields, reason: reasonCode(reason) });
        if (isFinal(to) && !isFinal(from)) {
          onEnd(task, to, reason);
        }
      },
    });
  }

  submitted(task: TaskId, { after, array }: TaskSpec): void {
    const isHeld = after.length > 0 || (array?.throttle ?? Infinity) !== Infinity;
    this.moves.report(task, isHeld ? TaskState.WAITING : TaskState.READY, 'none', NONE);
  }

  report(task: TaskId, move: SchedulerMove): void {
    if (!this.moves.report(task, TaskState[move.to], move.reason ?? 'none', move.triesLeft ?? NONE)) {
      throw wrongOutput(move, `a task cannot move from ${TaskState[this.moves.state(task)]} to ${move.to}`);
    }
  }

  /** A task that is done already runs as a recovery task. One that has ended otherwise keeps its state. */
  begin(program: TaskId, host: Host): Dispatch {
    const spec = this.world.scenario.workload.spec(program);
    const task = this.moves.state(program) === TaskState.DONE ? this.copyOf(program, spec) : program;
    const attempt = this.attemptCount++;
    const hasTwin = this.processCounts.add(task, 1) > 1;
    if (!isFinal(this.moves.state(task))) {
      this.moves.dispatched(task, attempt, host.id, hasTwin);
    }
    const address = { worker: host.id, incarnation: host.incarnation };
    return { kind: 'dispatch', ...address, task, attempt, rank: 0, program, spec, cores: spec.cores, promised: [] };
  }

  /** No program knows of a recovery task, so its process ends it. */
  end({ task, attempt, program }: Dispatch, outcome: Reason): void {
    this.processCounts.add(task, -1);
    this.moves.attemptEnded(task, attempt, outcome);
    if (task !== program) {
      const isDone = outcome === 'success';
      this.moves.report(task, isDone ? TaskState.DONE : TaskState.FAILED, isDone ? 'none' : outcome, NONE);
    }
  }

  private copyOf(original: TaskId, { outputs }: TaskSpec): TaskId {
    const { trace, scenario } = this.world;
    const task = scenario.workload.taskCount + this.copyCount++;
    recordBelief(trace, { kind: 'recovery', task, original, file: outputs[0]?.id ?? NONE });
    return task;
  }
}
