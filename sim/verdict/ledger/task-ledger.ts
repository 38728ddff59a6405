import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import { ByteColumn, IntColumn, NumberColumn } from '../../../src/support/columns.js';
import { SparseColumn } from '../../../src/support/sparse-column.js';
import {
  isEviction,
  MANAGER_EVENTS,
  REASONS,
  RecordKind,
  reasonCode,
  SUCCESS_CODE,
  type TraceReason,
  type TraceRecord,
} from '../../trace/record.js';
import type { RecordListener, Trace } from '../../trace/trace.js';
import { LostWork } from './lost-work.js';
import type { Occupancy, OccupancyTotals } from './occupancy.js';
import type { TaskSummary } from './task-summary.js';
import { WinningAttempts } from './winning-attempts.js';

const TASK_FAILED_CODE = reasonCode('task-failed');
const FORSAKEN: readonly TraceReason[] = ['input-missing', 'no-room', 'out-of-order', 'draining', 'forsaken'];

interface RecoveryCopy {
  readonly original: TaskId;
  /** 1 for the original's first. */
  readonly ordinal: number;
}

/** Each task's believed state and its true runs. Counts leave out recovery tasks unless they say otherwise. */
export class TaskLedger {
  readonly states: ByteColumn;
  readonly submitUs: NumberColumn;
  readonly eligibleUs: NumberColumn;
  readonly firstStartUs: NumberColumn;
  readonly endUs: NumberColumn;
  /** How long its last process ran. */
  readonly ranUs: NumberColumn;
  /** How many of its processes truly run now. */
  readonly processCounts: SparseColumn = new SparseColumn();
  /** 1 once one of its processes has truly succeeded. */
  readonly hasSucceeded: ByteColumn;
  /** How many of its attempts truly exited with an error. */
  readonly failedRuns: IntColumn = new IntColumn();
  readonly workers: IntColumn;
  readonly cores: IntColumn;
  readonly lostWork: LostWork;
  readonly processCountsByWorker: IntColumn;
  readonly copies: Map<TaskId, RecoveryCopy> = new Map();
  /** Whether it is down or paused. */
  isManagerOut: boolean = false;
  submittedCount: number = 0;
  endedCount: number = 0;
  /** Submitted and not ended. */
  openCount: number = 0;
  attemptCount: number = 0;
  /** Attempts after a task's first. */
  repeatedCount: number = 0;
  forsakenCount: number = 0;
  speculativeCount: number = 0;
  runningProcesses: number = 0;
  /** Submissions, processes and ends: what any scheduler has to deal with. */
  operations: number = 0;
  longestRunUs: number = 0;
  firstSubmitUs: number = NONE;
  /** 0 if there is no warm-up. It counts from the first submission. */
  warmUpEndUs: number = 0;
  lastEndUs: number = NONE;
  /** The last move of any task, or the last start or end of a process. */
  lastActivityUs: number = 0;
  /** The latest time at which a hold is said to end. */
  lastHoldEndUs: number = NONE;
  occupancyAtFirstSubmit: OccupancyTotals | undefined = undefined;
  occupancyAtLastEnd: OccupancyTotals | undefined = undefined;
  /** Told of a move out of a final state, which the ledger ignores: the first end stands. */
  onMoveAfterEnd: RecordListener | undefined = undefined;
  /** Starts after a task's first. */
  private readonly laterStartUs: Map<TaskId, number> = new Map();
  private readonly winners: WinningAttempts = new WinningAttempts();
  /** For a task that came back to READY, or was held until some time: since when it could have been sent. */
  private readonly laterReadyUs: Map<TaskId, number> = new Map();
  private readonly attemptsAtLastHold: Map<TaskId, number> = new Map();
  /** Of each task's latest hold, if that has a time and the task has not moved since. */
  private readonly holdEndsUs: Map<TaskId, number> = new Map();
  /** Submitted while the manager was out, and so queued at the client. */
  private readonly unseen: Set<TaskId> = new Set();
  private readonly attempts: IntColumn;
  private readonly reasons: ByteColumn;
  private readonly recoveryCounts: Map<TaskId, number> = new Map();

  constructor(
    trace: Trace,
    readonly count: number,
    private readonly occupancy: Occupancy,
    private readonly warmUpUs: number,
    expectedWorkers?: number,
  ) {
    this.lostWork = new LostWork(this);
    this.states = new ByteColumn(TaskState.INITIAL, count);
    this.submitUs = new NumberColumn(NONE, count);
    this.eligibleUs = new NumberColumn(NONE, count);
    this.firstStartUs = new NumberColumn(NONE, count);
    this.endUs = new NumberColumn(NONE, count);
    this.ranUs = new NumberColumn(0, count);
    this.hasSucceeded = new ByteColumn(0, count);
    this.workers = new IntColumn(NONE, count);
    this.cores = new IntColumn(0, count);
    this.attempts = new IntColumn(0, count);
    this.reasons = new ByteColumn(0, count);
    this.processCountsByWorker = new IntColumn(0, expectedWorkers);
    trace.on(RecordKind.Submitted, this.submitted);
    trace.on(RecordKind.Move, this.moved);
    trace.on(RecordKind.ProcessStarted, this.processStarted);
    trace.on(RecordKind.ProcessEnded, this.processEnded);
    trace.on(RecordKind.Manager, ({ code }) => {
      this.isManagerOut = MANAGER_EVENTS[code] !== 'up' && MANAGER_EVENTS[code] !== 'resumed';
    });
    trace.on(RecordKind.Held, (record) => this.held(record));
    trace.on(RecordKind.Recovery, (record) => this.copied(record));
  }

  state(task: TaskId): TaskState {
    return this.states.get(task);
  }

  reason(task: TaskId): TraceReason {
    return REASONS[this.reasons.get(task)] as TraceReason;
  }

  /** The workload's task whose work this one does. */
  program(task: TaskId): TaskId {
    return task < this.count ? task : (this.copies.get(task)?.original ?? task);
  }

  /** The submitted tasks that have no final state, recovery tasks last. */
  unfinished(): TaskId[] {
    const tasks: TaskId[] = [];
    for (let task = 0; task < this.count; task++) {
      if (!isFinal(this.state(task)) && this.submitUs.get(task) !== NONE) {
        tasks.push(task);
      }
    }
    return tasks.concat([...this.copies.keys()].filter((copy) => !isFinal(this.state(copy))));
  }

  /** For a task that is READY: since when it has waited for a worker. After a backoff, that may lie ahead. */
  readySinceUs(task: TaskId): number {
    return this.laterReadyUs.get(task) ?? this.eligibleUs.get(task);
  }

  /** `NONE` unless it was held until some time, and has not moved since. */
  holdEndUs(task: TaskId): number {
    return this.holdEndsUs.get(task) ?? NONE;
  }

  summary(task: TaskId): TaskSummary {
    const winner = this.winners.of(task);
    return {
      state: this.state(task),
      reason: this.reason(task),
      submitUs: this.submitUs.get(task),
      eligibleUs: this.eligibleUs.get(task),
      startUs: winner?.startUs ?? this.laterStartUs.get(task) ?? this.firstStartUs.get(task),
      endUs: this.endUs.get(task),
      worker: winner?.worker ?? this.workers.get(task),
      cores: this.cores.get(task),
      attempts: this.attempts.get(task),
      recoveries: this.recoveryCounts.get(task) ?? 0,
    };
  }

  private readonly submitted = ({ task, timeUs, value }: TraceRecord): void => {
    if (this.submittedCount++ === 0) {
      this.firstSubmitted(timeUs);
    }
    this.operations += 1;
    this.lastActivityUs = timeUs;
    this.openCount += 1;
    this.submitUs.set(task, timeUs);
    this.cores.set(task, value);
    if (this.isManagerOut && value > 0) {
      this.unseen.add(task);
      this.occupancy.advanceTo(timeUs);
      this.occupancy.readyTasks += 1;
    }
  };

  private readonly moved = (record: TraceRecord): void => {
    const { task, code: to } = record;
    const from = this.states.get(task);
    if (isFinal(from)) {
      this.onMoveAfterEnd?.(record);
      return;
    }
    this.states.set(task, to);
    this.lastActivityUs = record.timeUs;
    if (record.reason !== 0 || (this.reasons.get(task) !== 0 && from !== TaskState.INITIAL)) {
      this.noteReason(task, from, to, record.reason);
    }
    if (from === TaskState.READY || (this.unseen.size > 0 && this.unseen.delete(task))) {
      this.occupancy.advanceTo(record.timeUs);
      this.occupancy.readyTasks -= 1;
    }
    if (to === TaskState.READY) {
      this.madeReady(record, from);
    } else if (to === TaskState.RUNNING) {
      this.sent(record, from);
    } else if (isFinal(to)) {
      this.lostWork.taskEnded(record);
      if (task < this.count) {
        this.ended(record, from);
      }
    }
  };

  private readonly processStarted = ({ task, timeUs, host, detail: rank, value: cores }: TraceRecord): void => {
    this.occupancy.advanceTo(timeUs);
    this.occupancy.busyCores += cores;
    this.runningProcesses += 1;
    this.operations += 1;
    this.processCounts.add(task, 1);
    this.processCountsByWorker.add(host, 1);
    this.lastActivityUs = timeUs;
    if (rank > 0) {
      return;
    }
    this.workers.set(task, host);
    if (this.firstStartUs.get(task) === NONE) {
      this.firstStartUs.set(task, timeUs);
    } else {
      this.laterStartUs.set(task, timeUs);
    }
  };

  private readonly processEnded = (record: TraceRecord): void => {
    const { task, timeUs, host, code: cores, reason, value: ranUs } = record;
    this.occupancy.advanceTo(timeUs);
    this.occupancy.busyCores -= cores;
    this.runningProcesses -= 1;
    this.processCountsByWorker.add(host, -1);
    this.lastActivityUs = timeUs;
    this.processCounts.add(task, -1);
    this.lostWork.processEnded(record, isFinal(this.states.get(task)));
    if (ranUs > this.longestRunUs) {
      this.longestRunUs = ranUs;
    }
    if (reason !== SUCCESS_CODE || this.attempts.get(task) > 1) {
      this.unusualProcessEnded(record);
    }
    if (this.hasSucceeded.get(task) === 0) {
      this.ranUs.set(task, ranUs);
      this.hasSucceeded.set(task, reason === SUCCESS_CODE ? 1 : 0);
    }
  };

  private unusualProcessEnded({ task, id: attempt, host, timeUs, detail: rank, reason, value }: TraceRecord): void {
    if (rank <= 0 && reason === TASK_FAILED_CODE) {
      this.failedRuns.add(task, 1);
    } else if (rank <= 0 && reason === SUCCESS_CODE && !isFinal(this.state(task))) {
      this.winners.succeeded(task, { attempt, worker: host, startUs: timeUs - value });
    }
  }

  private firstSubmitted(timeUs: number): void {
    this.firstSubmitUs = timeUs;
    this.occupancyAtFirstSubmit = this.occupancy.totalsAt(timeUs);
    if (this.warmUpUs > 0) {
      this.warmUpEndUs = timeUs + this.warmUpUs;
      this.occupancy.warmUpUntil(this.warmUpEndUs);
    }
  }

  private madeReady({ task, timeUs, reason }: TraceRecord, from: TaskState): void {
    if (reason !== 0 && isEviction(reason)) {
      // Its wait lasts until the run that it is left to finish.
      this.firstStartUs.set(task, NONE);
      this.laterStartUs.delete(task);
    }
    this.occupancy.advanceTo(timeUs);
    this.occupancy.readyTasks += 1;
    if (this.eligibleUs.get(task) === NONE) {
      // A task that nothing held was eligible from its submission, however long the manager took to see it.
      const wasSubmitted = from === TaskState.INITIAL && task < this.count;
      this.eligibleUs.set(task, wasSubmitted ? this.submitUs.get(task) : timeUs);
    } else {
      this.laterReadyUs.set(task, timeUs);
    }
  }

  private sent({ task, host }: TraceRecord, from: TaskState): void {
    const attempts = this.attempts.add(task, 1);
    if (attempts === 2 && this.hasSucceeded.get(task) === 1) {
      const startUs = this.firstStartUs.get(task);
      this.winners.succeeded(task, { attempt: NONE, worker: this.workers.get(task), startUs });
    }
    this.workers.set(task, host);
    if (task < this.count) {
      this.attemptCount += 1;
      this.repeatedCount += attempts > 1 ? 1 : 0;
    }
    if (from === TaskState.RUNNING) {
      this.speculativeCount += 1;
    }
  }

  private noteReason(task: TaskId, from: TaskState, to: TaskState, reason: number): void {
    this.reasons.set(task, reason);
    this.holdEndsUs.delete(task);
    const isReport = from === TaskState.RUNNING && to === TaskState.WAITING_RETRIEVAL;
    if (isReport && FORSAKEN.includes(REASONS[reason] as TraceReason)) {
      this.forsakenCount += 1;
    }
  }

  private readonly ended = (record: TraceRecord, from: TaskState): void => {
    const { task, timeUs } = record;
    if (this.repeatedCount > 0 && record.code === TaskState.DONE) {
      this.winners.countedDone(record);
    }
    if (from !== TaskState.INITIAL || this.submitUs.get(task) !== NONE) {
      this.openCount -= 1;
    }
    this.endUs.set(task, timeUs);
    this.lastEndUs = timeUs;
    this.operations += 1;
    if (++this.endedCount === this.count) {
      this.occupancyAtLastEnd = this.occupancy.totalsAt(timeUs);
    }
  };

  private held({ task, reason, value: untilUs }: TraceRecord): void {
    // A hold that each poll renews would otherwise hide a stall for ever.
    const attempts = this.attempts.get(task);
    this.reasons.set(task, reason);
    this.holdEndsUs.set(task, untilUs);
    if (untilUs !== NONE && untilUs !== Infinity && this.attemptsAtLastHold.get(task) !== attempts) {
      this.attemptsAtLastHold.set(task, attempts);
      this.lastHoldEndUs = Math.max(this.lastHoldEndUs, untilUs);
      this.laterReadyUs.set(task, untilUs);
    }
  }

  private copied({ task, detail: original }: TraceRecord): void {
    const ordinal = (this.recoveryCounts.get(original) ?? 0) + 1;
    this.recoveryCounts.set(original, ordinal);
    this.copies.set(task, { original, ordinal });
  }
}
