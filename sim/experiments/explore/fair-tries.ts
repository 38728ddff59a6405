import type { AttemptId, FileId, HostId, TaskId, WorkerId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import { WORKER_BELIEFS } from '../../../src/protocol/manager-io.js';
import { fitsWithin, hasFeatures } from '../../../src/protocol/task.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import type { Scenario, WorkerConfig } from '../../scenario/scenario.js';
import type { TraceRecord } from '../../trace/record.js';
import { FAULT_PHASES, messageCode, RecordKind, reasonCode, SUCCESS_CODE } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';

/** How often to retry is a scheduler's own choice. It has done enough once a task's process has failed so often. */
const ENOUGH_FAILURES = 3;
/** A try that was lost with its worker, or turned away, says less of the task. So many of any kind are enough. */
const ENOUGH_TRIES = 5;
/** A retry is no fair try if it goes back to the worker that has just failed or refused it: this soon, or while another stands idle. */
const LEAST_REST_US = 1_000_000;

/** These faults spoil no try of a scheduler that is patient. */
const HARMLESS_KINDS: readonly unknown[] = ['slow', 'bandwidth', 'repeat', 'cancel', 'join'];
/** These do harm for as long as they last. The others do it when they begin, or hit something. */
const SPELL_KINDS: readonly unknown[] = ['cut', 'partition', 'pause', 'latency'];

const KILLED = reasonCode('killed');
const WORKER_LOST = reasonCode('worker-lost');
const TIME_LIMIT = reasonCode('time-limit');
const REFUSALS: readonly number[] = (['no-room', 'out-of-order', 'draining'] as const).map(reasonCode);

function countUp(counts: Map<number, number>, id: number, by: number = 1): void {
  counts.set(id, (counts.get(id) ?? 0) + by);
}

/** Counts the chances that a scheduler gave each task. */
export class FairTries {
  private readonly counts: Map<TaskId, number> = new Map();
  private readonly failureCounts: Map<TaskId, number> = new Map();
  /** The tasks whose latest try is a fair one. */
  private readonly fairlyTried: Set<TaskId> = new Set();
  private readonly lastFailures: Map<TaskId, { readonly host: HostId; readonly timeUs: number }> = new Map();
  private readonly latestAttempts: Map<TaskId, AttemptId> = new Map();
  /** Of each file. They are tries too, for a scheduler that fetches before it dispatches. */
  private readonly fruitlessFetches: Map<FileId, number> = new Map();
  private readonly timedOut: Set<TaskId> = new Set();
  /** The task that each recomputation stands for. */
  private readonly originals: Map<TaskId, TaskId> = new Map();
  /** The workers that the scheduler may use, with the tasks that it has on each. */
  private readonly usable: Map<WorkerId, Set<TaskId>> = new Map();
  /** Since the scheduler may have its reasons to avoid them. */
  private readonly troubled: Set<WorkerId> = new Set();
  /** Given up so long after the last fault that the scheduler must have spoilt their tries itself. */
  private readonly failedInCalm: Set<TaskId> = new Set();
  private spells: number = 0;
  private lastHarmUs: number = -Infinity;
  private readonly enoughFailures: number;
  private readonly enoughTries: number;

  constructor(
    trace: Trace,
    private readonly scenario: Scenario,
  ) {
    const { maxFailures, maxSetbacks, maxRecoveries, backoffUs } = scenario.scheduler.retry;
    const { transfers, heartbeat, requestTimeoutUs } = scenario.scheduler;
    const calmUs = 2 * Math.max(transfers.idleTimeoutUs, heartbeat.timeoutUs, requestTimeoutUs);
    const restUs = Math.min(LEAST_REST_US, backoffUs);
    this.enoughFailures = Math.min(ENOUGH_FAILURES, maxFailures + 1);
    this.enoughTries = Math.min(ENOUGH_TRIES, maxSetbacks + 1, maxRecoveries + 1);
    trace.on(RecordKind.Recovery, ({ task, detail: original }) => this.originals.set(task, this.originalOf(original)));
    trace.on(RecordKind.ProcessEnded, ({ task, host, timeUs, reason }) => {
      if (reason !== SUCCESS_CODE && reason !== KILLED) {
        if (reason !== WORKER_LOST) {
          this.failed(task, host, timeUs);
        }
        if (this.fairlyTried.delete(task)) {
          countUp(this.failureCounts, this.originalOf(task));
        }
      }
    });
    trace.onCode(RecordKind.Message, messageCode('result'), ({ task, id, host, timeUs, reason }) => {
      if (reason === TIME_LIMIT) {
        this.timedOut.add(this.originalOf(task));
      } else if (REFUSALS.includes(reason) && id >= (this.latestAttempts.get(task) ?? NONE)) {
        this.failed(task, host, timeUs);
      }
    });
    trace.onCode(RecordKind.Message, messageCode('fetch'), ({ file }) => countUp(this.fruitlessFetches, file));
    trace.onCode(RecordKind.Message, messageCode('stored'), ({ file }) => countUp(this.fruitlessFetches, file, -1));
    trace.on(RecordKind.WorkerBelief, ({ host, code }) => {
      if (WORKER_BELIEFS[code] === 'joined' && !this.usable.has(host)) {
        this.usable.set(host, new Set());
      } else {
        this.troubled.add(host);
      }
    });
    trace.on(RecordKind.Fault, (record) => this.faultActed(trace.labels[record.code], record));
    trace.onCode(RecordKind.Move, TaskState.FAILED, ({ task, timeUs }) => {
      if (this.spells === 0 && timeUs - this.lastHarmUs > calmUs) {
        this.failedInCalm.add(task);
      }
    });
    trace.on(RecordKind.Move, ({ task, host, code }) => {
      if (code === TaskState.RUNNING) {
        this.usable.get(host)?.add(task);
        return;
      }
      for (const tasks of this.usable.values()) {
        tasks.delete(task);
      }
    });
    trace.onCode(RecordKind.Move, TaskState.RUNNING, ({ task, id, host, timeUs }) => {
      this.latestAttempts.set(task, id);
      const last = this.lastFailures.get(task);
      if (last?.host !== host || (timeUs - last.timeUs >= restUs && !this.hasIdleWorkerFor(task))) {
        countUp(this.counts, this.originalOf(task));
        this.fairlyTried.add(task);
      } else {
        this.fairlyTried.delete(task);
      }
    });
  }

  /** Whether it, or a recomputation of something that it needs, had enough tries or ran into its time limit. */
  areUsedUp(task: TaskId): boolean {
    const needed = new Set([task]);
    for (const each of needed) {
      const hasFailedOften = (this.failureCounts.get(each) ?? 0) >= this.enoughFailures;
      const { inputs } = this.scenario.workload.spec(each);
      const fetches = inputs.reduce((most, { id }) => Math.max(most, this.fruitlessFetches.get(id) ?? 0), 0);
      const wasTriedOften = (this.counts.get(each) ?? 0) + fetches >= this.enoughTries && !this.failedInCalm.has(task);
      if (this.timedOut.has(each) || hasFailedOften || wasTriedOften) {
        return true;
      }
      for (const { producer } of inputs) {
        if (producer !== NONE && [...this.originals.values()].includes(producer)) {
          needed.add(producer);
        }
      }
    }
    return false;
  }

  private faultActed(kind: string | undefined, { host, detail, timeUs, value: arrivesUs }: TraceRecord): void {
    const phase = FAULT_PHASES[detail];
    this.troubled.add(host);
    if (!HARMLESS_KINDS.includes(kind)) {
      this.lastHarmUs = Math.max(this.lastHarmUs, timeUs, arrivesUs);
    }
    if (SPELL_KINDS.includes(kind) && phase !== 'hit') {
      this.spells += phase === 'began' ? 1 : -1;
    }
  }

  private failed(task: TaskId, host: HostId, timeUs: number): void {
    this.lastFailures.set(task, { host, timeUs });
    this.troubled.add(host);
  }

  private hasIdleWorkerFor(task: TaskId): boolean {
    const { workload, cluster } = this.scenario;
    const spec = workload.spec(this.originalOf(task));
    return [...this.usable].some(([worker, tasks]) => {
      const { features, capacity } = cluster.workers[worker] as WorkerConfig;
      const suits = spec.workers === 1 && hasFeatures(spec.features, features) && fitsWithin(spec, capacity);
      return suits && tasks.size === 0 && !this.troubled.has(worker);
    });
  }

  private originalOf(task: TaskId): TaskId {
    return this.originals.get(task) ?? task;
  }
}
