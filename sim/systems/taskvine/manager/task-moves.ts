import type { TaskId } from '../../../../src/protocol/ids.js';
import type { Reason } from '../../../../src/protocol/reasons.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { ByteColumn } from '../../../../src/support/columns.js';
import { RecordKind, reasonCode } from '../../../trace/record.js';
import type { RecordFields, Trace } from '../../../trace/trace.js';

/** Records the moves of tasks, whether the manager or the application makes them. */
export class TaskMoves {
  private readonly states: ByteColumn = new ByteColumn(TaskState.INITIAL);

  constructor(private readonly trace: Trace) {}

  state(task: TaskId): TaskState {
    return this.states.get(task);
  }

  record(task: TaskId, to: TaskState, reason: Reason, more: RecordFields = {}): void {
    this.trace.add(RecordKind.Move, { ...more, task, detail: this.state(task), code: to, reason: reasonCode(reason) });
    this.states.set(task, to);
  }
}
