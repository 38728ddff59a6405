import type { AttemptId, TaskId, WorkerId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { ByteColumn, IntColumn, NumberColumn } from '../../../src/support/columns.js';
import type { TraceRecord } from '../../trace/record.js';
import { messageCode, RecordKind, SUCCESS_CODE } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import { LoadTable } from './load-table.js';

/** What is known of an attempt, as bits. */
export enum Mark {
  /** The scheduler has neither killed it nor moved its task on. */
  Wanted = 1,
  Runs = 2,
  Ran = 4,
  Succeeded = 8,
  /** Its worker has reported that it did not succeed. */
  Failed = 16,
  Killed = 32,
}

const HOLDS_ROOM = Mark.Wanted | Mark.Runs;

/**
 * Each attempt that was dispatched, and the room that those on each worker hold: for as long as the scheduler has
 * reason to count them, or their processes run.
 */
export class SentAttempts {
  readonly room: LoadTable;
  /** By worker, in processes that run. */
  readonly busyCores: IntColumn = new IntColumn();
  /** Told whenever a worker's room has shrunk. */
  onRoomTaken: ((worker: WorkerId) => void) | undefined = undefined;
  /** One more than the highest id. */
  count: number = 0;
  readonly tasks: IntColumn;
  readonly workers: IntColumn;
  readonly cores: IntColumn;
  readonly sentUs: NumberColumn;
  private readonly marks: ByteColumn;
  /** A round is all that was sent since the task last left READY: its ranks, or its speculative copies. */
  private readonly lastOfRound: IntColumn;
  private readonly earlierInRound: IntColumn = new IntColumn(NONE);
  private taskWithNewRound: TaskId = NONE;

  constructor(private readonly ledger: Ledger) {
    const { trace, facts } = ledger;
    const expected = ledger.tasks.count;
    this.room = new LoadTable(facts.workers.map(({ capacity }) => capacity));
    this.tasks = new IntColumn(0, expected);
    this.workers = new IntColumn(0, expected);
    this.cores = new IntColumn(0, expected);
    this.sentUs = new NumberColumn(0, expected);
    this.marks = new ByteColumn(0, expected);
    this.lastOfRound = new IntColumn(NONE, expected);
    trace.onCode(RecordKind.Message, messageCode('dispatch'), (record) => this.dispatched(record));
    trace.onCode(RecordKind.Message, messageCode('kill'), ({ id, peer }) => {
      if (this.workers.get(id) === peer) {
        this.change(id, Mark.Killed, Mark.Wanted);
      }
    });
    trace.onCode(RecordKind.Message, messageCode('result'), ({ id, reason }) => {
      if (reason !== SUCCESS_CODE) {
        this.change(id, Mark.Failed, 0);
      }
    });
    trace.on(RecordKind.ProcessStarted, ({ id, host, value: cores }) => {
      this.busyCores.add(host, cores);
      this.change(id, Mark.Runs | Mark.Ran, 0);
    });
    trace.on(RecordKind.ProcessEnded, ({ id, host, code: cores, reason }) => {
      this.busyCores.add(host, -cores);
      this.change(id, reason === SUCCESS_CODE ? Mark.Succeeded : 0, Mark.Runs);
    });
    trace.onCode(RecordKind.Move, TaskState.RUNNING, ({ task, detail: from }) => {
      this.taskWithNewRound = from === TaskState.RUNNING ? NONE : task;
    });
    for (const state of [TaskState.READY, TaskState.DONE, TaskState.FAILED, TaskState.CANCELLED]) {
      trace.onCode(RecordKind.Move, state, ({ task }) => this.releaseRound(task));
    }
  }

  /** Whether it has any of these marks. */
  has(attempt: AttemptId, marks: number): boolean {
    return (this.marks.get(attempt) & marks) !== 0;
  }

  wasSent(task: TaskId): boolean {
    return this.lastOfRound.get(task) !== NONE;
  }

  /** The attempts of its latest round, the last first. A new round begins with its first dispatch. */
  roundOf(task: TaskId): AttemptId[] {
    const round: AttemptId[] = [];
    for (let attempt = this.lastOfRound.get(task); attempt !== NONE; attempt = this.earlierInRound.get(attempt)) {
      round.push(attempt);
    }
    return round;
  }

  private dispatched({ task, id: attempt, peer: worker, value: cores, timeUs }: TraceRecord): void {
    const earlier = this.lastOfRound.get(task);
    // A part may send an attempt again, or reuse its id.
    this.change(attempt, 0, HOLDS_ROOM);
    if (task !== this.taskWithNewRound && earlier !== NONE && earlier < attempt) {
      this.earlierInRound.set(attempt, earlier);
    }
    this.taskWithNewRound = NONE;
    this.lastOfRound.set(task, attempt);
    this.count = Math.max(this.count, attempt + 1);
    this.tasks.set(attempt, task);
    this.workers.set(attempt, worker);
    this.cores.set(attempt, cores);
    this.sentUs.set(attempt, timeUs);
    this.marks.set(attempt, Mark.Wanted);
    this.adjustRoom(attempt, -1);
  }

  private releaseRound(task: TaskId): void {
    for (let attempt = this.lastOfRound.get(task); attempt !== NONE; attempt = this.earlierInRound.get(attempt)) {
      this.change(attempt, 0, Mark.Wanted);
    }
  }

  private change(attempt: AttemptId, set: number, clear: number): void {
    if (attempt < 0 || attempt >= this.count) {
      return;
    }
    const held = this.has(attempt, HOLDS_ROOM);
    this.marks.set(attempt, (this.marks.get(attempt) & ~clear) | set);
    if (held !== this.has(attempt, HOLDS_ROOM)) {
      this.adjustRoom(attempt, held ? 1 : -1);
    }
  }

  private adjustRoom(attempt: AttemptId, sign: 1 | -1): void {
    const worker = this.workers.get(attempt);
    this.room.adjust(worker, this.ledger.spec(this.tasks.get(attempt)), this.cores.get(attempt), sign);
    if (sign < 0) {
      this.onRoomTaken?.(worker);
    }
  }
}
