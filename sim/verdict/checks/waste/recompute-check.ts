import type { FileId, HostId, TaskId, WorkerId } from '../../../../src/protocol/ids.js';
import { MANAGER, NONE } from '../../../../src/protocol/ids.js';
import { isFinal, TaskState } from '../../../../src/protocol/task-state.js';
import { ByteColumn, IntColumn, NumberColumn } from '../../../../src/support/columns.js';
import type { SchedulerPolicy } from '../../../scenario/policy.js';
import type { TraceRecord } from '../../../trace/record.js';
import { FILE_EVENTS, messageCode, RecordKind, SUCCESS_CODE } from '../../../trace/record.js';
import { Copy } from '../../ledger/file-ledger.js';
import type { Ledger } from '../../ledger/ledger.js';
import type { Troubles } from '../troubles.js';
import type { Waste } from './waste.js';

/** A recovery task that was not needed. */
interface NeedlessCopy {
  readonly file: FileId;
  readonly timeUs: number;
  readonly because: string;
}

/** Finds files that are made again though the scheduler had them, was already making them, or threw them away. */
export class RecomputeCheck {
  /** 1 for a file with a copy that a sound scheduler may not know of, or may not trust. */
  private readonly isInDoubt: ByteColumn = new ByteColumn();
  /** How many more times it has been made than counted as made. The scheduler may know nothing of those copies. */
  private readonly uncounted: IntColumn = new IntColumn();
  /** When it last came to exist, with no other copy. */
  private readonly madeUs: NumberColumn = new NumberColumn(0);
  private readonly copyCounts: IntColumn = new IntColumn();
  /** When a copy last arrived or was told to go. */
  private readonly changedUs: NumberColumn = new NumberColumn(-Infinity);
  /** 1 once a copy has gone other than by an eviction from a trusted worker with no limit on its disk. */
  private readonly hasLostCopy: ByteColumn = new ByteColumn();
  private readonly lastEvictedFrom: Map<FileId, WorkerId> = new Map();
  private readonly endedReaders: IntColumn = new IntColumn();
  /** By producer, since one copy makes all its outputs. */
  private readonly lastCopies: Map<TaskId, TaskId> = new Map();
  private readonly needless: Map<TaskId, NeedlessCopy> = new Map();

  constructor(
    private readonly ledger: Ledger,
    private readonly waste: Waste,
    private readonly troubles: Troubles,
    private readonly policy: SchedulerPolicy,
  ) {
    const { trace } = ledger;
    trace.on(RecordKind.Recovery, (record) => this.copied(record));
    trace.on(RecordKind.File, (record) => this.fileChanged(record));
    trace.on(RecordKind.ProcessEnded, (record) => this.processEnded(record));
    trace.on(RecordKind.TransferEnded, ({ file, host, reason, timeUs }) => {
      this.changedUs.set(file, timeUs);
      if (reason !== SUCCESS_CODE || !this.isTrusted(file, host, Infinity)) {
        this.isInDoubt.set(file, 1);
      }
    });
    trace.onCode(RecordKind.Message, messageCode('evict'), ({ file, timeUs }) => this.changedUs.set(file, timeUs));
    for (const state of [TaskState.DONE, TaskState.FAILED, TaskState.CANCELLED]) {
      trace.onCode(RecordKind.Move, state, ({ task }) => this.taskEnded(task, state));
    }
  }

  private countOutputs(task: TaskId, change: 1 | -1): void {
    for (const { id } of this.ledger.spec(task).outputs) {
      this.uncounted.add(id, change);
    }
  }

  private taskEnded(task: TaskId, state: TaskState): void {
    for (const { id } of task < this.ledger.tasks.count ? this.ledger.spec(task).inputs : []) {
      this.endedReaders.add(id, 1);
    }
    if (state === TaskState.DONE) {
      this.countOutputs(task, -1);
    }
  }

  private fileChanged({ file, host, code, timeUs }: TraceRecord): void {
    if (FILE_EVENTS[code] === 'stored') {
      if (this.copyCounts.add(file, 1) === 1) {
        this.madeUs.set(file, timeUs);
      }
      return;
    }
    this.copyCounts.add(file, -1);
    const hasRoom = this.ledger.facts.workers[host]?.capacity.diskBytes === Infinity;
    if (hasRoom && this.isTrusted(file, host, timeUs)) {
      this.lastEvictedFrom.set(file, host);
    } else {
      this.hasLostCopy.set(file, 1);
    }
  }

  private copied({ task, file, detail: producer, timeUs }: TraceRecord): void {
    const isJudged = file !== NONE && this.policy.recomputes !== true;
    const because = isJudged ? this.whyNeedless(file, producer, timeUs) : undefined;
    this.lastCopies.set(producer, task);
    if (because !== undefined) {
      this.needless.set(task, { file, timeUs, because });
    }
  }

  private whyNeedless(file: FileId, producer: TaskId, nowUs: number): string | undefined {
    const { files, facts, names, tasks } = this.ledger;
    const earlier = this.lastCopies.get(producer);
    if (earlier !== undefined && !isFinal(tasks.state(earlier))) {
      return `${names.task(earlier)} was already making it`;
    }
    if (this.isInDoubt.get(file) === 1 || this.uncounted.get(file) > 0 || files.lastFailures.has(file)) {
      return undefined;
    }
    const newsUs = facts.cancelGraceUs + facts.managerLagUs;
    const holders = files.hostsWith(file, Copy.TrulyThere);
    const holder = holders.find((host) => this.isTrusted(file, host, nowUs - newsUs));
    if (holder !== undefined) {
      return this.changedUs.get(file) + newsUs < nowUs ? `it was on ${names.host(holder)}, within reach` : undefined;
    }
    const evictedFrom = this.lastEvictedFrom.get(file);
    const hasReaders = this.endedReaders.get(file) < (facts.workload.files[file]?.readers ?? 0);
    return evictedFrom !== undefined && hasReaders && holders.length === 0 && this.hasLostCopy.get(file) === 0
      ? `its last copy had been evicted from ${names.host(evictedFrom)} before its readers ended`
      : undefined;
  }

  /** Whether the scheduler has had no cause to doubt this copy, and has had all of its holder's news by this time. */
  private isTrusted(file: FileId, host: HostId, heardByUs: number): boolean {
    const { troubles } = this;
    const sinceUs = this.madeUs.get(file) - this.ledger.facts.cancelGraceUs;
    return host === MANAGER ? troubles.managerCrashUs < sinceUs : !troubles.isInDoubt(host, sinceUs, heardByUs);
  }

  private processEnded({ task, code: cores, value: ranUs, reason, detail: rank }: TraceRecord): void {
    if (reason === SUCCESS_CODE && rank <= 0) {
      this.countOutputs(task, 1);
    }
    const copy = this.needless.size === 0 ? undefined : this.needless.get(task);
    if (copy !== undefined) {
      const { names } = this.ledger;
      const file = names.file(copy.file);
      this.waste.report('needless-recompute', {
        task,
        timeUs: copy.timeUs,
        lostCoreUs: cores * ranUs,
        message: `${names.task(task)} was run to make ${file} again, though ${copy.because}.`,
        evidence: [],
        details: { file },
      });
    }
  }
}
