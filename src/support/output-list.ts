import type { AttemptId, TaskId, WorkerId } from '../protocol/ids.js';
import type { Sink } from '../protocol/machine.js';
import type { ManagerOutput, ManagerSink } from '../protocol/manager-io.js';
import type { Reason } from '../protocol/reasons.js';
import type { TaskState } from '../protocol/task-state.js';

export function emitAll<Output>(sink: Sink<Output>, outputs: readonly Output[]): void {
  for (const output of outputs) {
    sink.emit(output);
  }
}

/** A sink that keeps what it is given. */
export class OutputList<Output> implements Sink<Output> {
  readonly outputs: Output[] = [];

  constructor(readonly nowUs: number) {}

  emit(output: Output): void {
    this.outputs.push(output);
  }
}

/** Spells out `move` and `work` as outputs, for a sink that takes everything through `emit`. */
export class PlainManagerSink implements ManagerSink {
  constructor(private readonly target: Sink<ManagerOutput>) {}

  get nowUs(): number {
    return this.target.nowUs;
  }

  emit(output: ManagerOutput): void {
    this.target.emit(output);
  }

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

export class ManagerOutputList extends PlainManagerSink {
  readonly outputs: readonly ManagerOutput[];

  constructor(nowUs: number) {
    const list = new OutputList<ManagerOutput>(nowUs);
    super(list);
    this.outputs = list.outputs;
  }
}
