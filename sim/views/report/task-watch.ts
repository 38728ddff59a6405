import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { REASONS, RecordKind, type TraceReason } from '../../trace/record.js';
import { Occupancy } from '../../verdict/ledger/occupancy.js';
import { TaskLedger } from '../../verdict/ledger/task-ledger.js';
import { waitUsOf } from '../../verdict/metrics/waits.js';
import { endingOf } from '../charts/attempt-tracker.js';
import { Ending } from '../charts/timeline-data.js';
import { originOf, type TaskFacts } from '../explain/task-facts.js';
import type { ReportFacts } from './facts.js';

const MOST_LISTED = 20;

export const NOTABLE_KINDS = ['failed', 'killed', 'retried', 'waited'] as const;
export type NotableKind = (typeof NOTABLE_KINDS)[number];

export interface TaskRow extends TaskFacts {
  readonly name: string;
  readonly state: TaskState;
  readonly attempts: number;
  /** Why it failed, or was last sent back. */
  readonly reason?: TraceReason | undefined;
  /** Why a process of it was last killed. */
  readonly killedBy?: TraceReason | undefined;
}

export interface Listed<Task> {
  readonly total: number;
  /** The first of them, in order of interest. */
  readonly tasks: readonly Task[];
}

function known(timeUs: number): number | undefined {
  return timeUs === NONE ? undefined : timeUs;
}

/** Follows every task, to say in the end which are worth a look. */
export class TaskWatch {
  readonly ledger: TaskLedger;
  private readonly kills: Map<TaskId, TraceReason> = new Map();
  private readonly retryReasons: Map<TaskId, TraceReason> = new Map();
  private readonly retries: Map<TaskId, number> = new Map();

  constructor(
    private readonly run: WatchedRun,
    private readonly facts: ReportFacts | undefined,
  ) {
    const { trace } = run;
    this.ledger = new TaskLedger(trace, run.taskCount, new Occupancy(), facts?.warmUpUs ?? 0);
    trace.on(RecordKind.ProcessEnded, (record) => {
      if (endingOf(record) === Ending.Killed) {
        this.kills.set(record.task, REASONS[record.reason] as TraceReason);
      }
    });
    trace.onCode(RecordKind.Move, TaskState.READY, ({ task, detail: from, reason }) => {
      if (from === TaskState.RUNNING || from === TaskState.WAITING_RETRIEVAL || from === TaskState.RETRIEVED) {
        this.retries.set(task, (this.retries.get(task) ?? 0) + 1);
        this.retryReasons.set(task, REASONS[reason] as TraceReason);
      }
    });
  }

  notable(): Record<NotableKind, Listed<TaskId>> {
    const { ledger } = this;
    // A task that failed by itself says more than those that it took with it.
    const failure = (task: TaskId): number => (ledger.reason(task) === 'dependency-failed' ? 1 : 2);
    return {
      failed: this.highest((task) => (ledger.state(task) === TaskState.FAILED ? failure(task) : undefined)),
      killed: this.highest((task) => (this.kills.has(task) ? 0 : undefined)),
      retried: this.highest((task) => this.retries.get(task)),
      waited: this.highest((task) => this.waitedUs(task)),
    };
  }

  /** Undefined for a task that was never submitted, as a recovery task is not. */
  rowOf(task: TaskId): TaskRow | undefined {
    const { ledger, facts } = this;
    const { state, reason, submitUs, eligibleUs, cores, attempts } = ledger.summary(task);
    if (submitUs === NONE) {
      return undefined;
    }
    const startUs = known(ledger.firstStartUs.get(task));
    return {
      name: this.run.names.task(task),
      state,
      attempts,
      cores,
      submitUs,
      eligibleUs: known(eligibleUs),
      startUs,
      ranUs: startUs !== undefined && ledger.processCounts.get(task) === 0 ? ledger.ranUs.get(task) : undefined,
      reason: state === TaskState.FAILED ? reason : this.retryReasons.get(task),
      killedBy: this.kills.get(task),
      ...(facts && originOf(facts.workload, task)),
    };
  }

  /** One that is still waiting counts up to the end of the run. */
  private waitedUs(task: TaskId): number | undefined {
    const { ledger } = this;
    if (ledger.firstStartUs.get(task) !== NONE) {
      return waitUsOf(ledger, task) || undefined;
    }
    const eligibleUs = ledger.eligibleUs.get(task);
    return eligibleUs === NONE || isFinal(ledger.state(task)) ? undefined : this.run.nowUs - eligibleUs;
  }

  private highest(scoreOf: (task: TaskId) => number | undefined): Listed<TaskId> {
    let best: { task: TaskId; score: number }[] = [];
    let floor = -Infinity;
    let total = 0;
    const trim = (): void => {
      best = best.sort((a, b) => b.score - a.score).slice(0, MOST_LISTED);
      floor = best[MOST_LISTED - 1]?.score ?? floor;
    };
    for (let task = 0; task < this.ledger.count; task++) {
      const score = scoreOf(task);
      total += score === undefined ? 0 : 1;
      if (score !== undefined && score > floor && best.push({ task, score }) > 8 * MOST_LISTED) {
        trim();
      }
    }
    trim();
    return { total, tasks: best.map(({ task }) => task) };
  }
}
