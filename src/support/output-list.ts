import type { AttemptId, TaskId, WorkerId } from '../protocol/ids.js';
import type { Sink } from '../protocol/machine.js';
import type { ManagerOutput, ManagerSink } from '../protocol/manager-io.js';
import type { Reason } from '../protocol/reasons.js';
import type { TaskState } from '../protocol/task-state.js';

/** A sink that keeps what it is given. */
export class OutputList<Output> implements Sink<Output> {
  readonly outputs: Output[] = [];

  constructor(readonly nowUs: number) {}

  emit(output: Output): void {
    this.outputs.push(output);
  }
}

/** Spells out `move` and `work` as outputs. */
export class ManagerOutputList extends OutputList<ManagerOutput> implements ManagerSink {
  move(
    task: TaskId,
    from: TaskState,
    to: TaskState,
    attempt: AttemptId,
    worker: WorkerId,
    reason: Reason,
    triesLeft: number,
  ): void {
    this.emit({ kind: 'move', task, from, to, attempt, worker, reason, triesLeft });
  }

  work(label: string, steps: number): void {
    this.emit({ kind: 'work', label, steps });
  }
}
