import type { AttemptId, HostId, TaskId, WorkerId } from '../../../src/protocol/ids.js';
import { CLIENT, MANAGER, NONE } from '../../../src/protocol/ids.js';
import type { FileSpec, TaskSpec } from '../../../src/protocol/task.js';
import { ANY_WORKERS } from '../../../src/protocol/task.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import { ByteColumn } from '../../../src/support/columns.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { counted, formatCount, formatDuration, toSeconds } from '../../input/text/quantities.js';
import type { TraceRecord } from '../../trace/record.js';
import { FILE_EVENTS, RecordKind, reasonCode, STOP_REASONS, SUCCESS_CODE } from '../../trace/record.js';
import { Copy } from '../ledger/file-ledger.js';
import type { Ledger } from '../ledger/ledger.js';
import { Conditions } from './conditions.js';
import type { Violations } from './violations.js';

const DEPENDENCY_FAILED = reasonCode('dependency-failed');

/** The ranks of one attempt that have succeeded. */
interface SucceededRanks {
  readonly workers: Set<WorkerId>;
  cores: number;
}

/**
 * A task's end is what was asked for. One that is done ran on all its workers, has returned its outputs and was not
 * cancelled, and one that ends for a failed dependency has one.
 */
export class OutcomeRules {
  private readonly returned: ByteColumn = new ByteColumn();
  /** For unfinished tasks that span workers, by the id of rank 0. */
  private readonly ranks: Map<TaskId, Map<AttemptId, SucceededRanks>> = new Map();
  /** 1 for a task that may span workers, and has found all its cores on one. */
  private readonly succeededOnOne: ByteColumn = new ByteColumn();
  private readonly failedByDependency: TaskId[] = [];
  private readonly cancelsUs: Map<TaskId, number> = new Map();
  private managerChangedUs: number = NONE;

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
  ) {
    const { trace } = ledger;
    trace.on(RecordKind.ProcessEnded, (record) => this.processEnded(record));
    trace.on(RecordKind.CancelRequested, (record) => this.cancelRequested(record));
    trace.on(RecordKind.Manager, ({ timeUs }) => {
      this.managerChangedUs = timeUs;
    });
    trace.onCode(RecordKind.File, FILE_EVENTS.indexOf('stored'), ({ file, host }) => {
      if (host === MANAGER || host === CLIENT) {
        this.returned.set(file, 1);
      }
    });
    trace.onCode(RecordKind.Move, TaskState.DONE, (record) => this.countedDone(record));
    for (const state of [TaskState.FAILED, TaskState.CANCELLED]) {
      trace.onCode(RecordKind.Move, state, ({ task, reason }) => {
        if (reason === DEPENDENCY_FAILED && task < ledger.tasks.count) {
          this.failedByDependency.push(task);
        }
      });
    }
    // A scheduler may report a task's failure before that of the task which caused it.
    trace.on(RecordKind.End, ({ code }) => this.checkDependencies(STOP_REASONS[code] === 'drained'));
  }

  private processEnded({ task, id, host, detail: rank, code: cores, reason }: TraceRecord): void {
    const spec = this.ledger.spec(task);
    if (reason !== SUCCESS_CODE || spec.workers === 1) {
      return;
    }
    if (spec.workers === ANY_WORKERS && cores >= spec.cores) {
      this.succeededOnOne.set(task, 1);
    } else {
      const attempts = getOrCreate(this.ranks, task, () => new Map<AttemptId, SucceededRanks>());
      const ranks = getOrCreate(attempts, id - rank, () => ({ workers: new Set<WorkerId>(), cores: 0 }));
      ranks.workers.add(host);
      ranks.cores += cores;
    }
  }

  private countedDone(record: TraceRecord): void {
    const spec = this.ledger.spec(record.task);
    if (this.cancelsUs.size > 0) {
      this.checkCancel(record);
    }
    if (spec.workers !== 1 && this.succeededOnOne.get(record.task) === 0) {
      this.checkRanks(record, spec);
    }
    // A copy is made for a file that was lost, which one that has returned cannot be.
    if (spec.outputs.length > 0 && record.task < this.ledger.tasks.count) {
      this.checkReturns(record, spec);
    }
  }

  /** A computation's cancel takes as long as its commands do. */
  private cancelRequested({ task, timeUs }: TraceRecord): void {
    const { tasks, computations } = this.ledger;
    if (!isFinal(tasks.state(task)) && tasks.submitUs.get(task) !== NONE && !computations.includes(task)) {
      getOrCreate(this.cancelsUs, task, () => timeUs);
    }
  }

  private checkCancel({ task, timeUs }: TraceRecord): void {
    const { facts, names } = this.ledger;
    const cancelUs = this.cancelsUs.get(task) ?? Infinity;
    if (timeUs > Math.max(cancelUs, this.managerChangedUs) + facts.cancelReachesUs + facts.managerLagUs) {
      const message = `${names.task(task)} was counted DONE ${formatDuration(timeUs - cancelUs)} after its cancel.`;
      this.violations.report('cancel-ignored', task, timeUs, message, { lateSeconds: toSeconds(timeUs - cancelUs) });
    }
  }

  private checkRanks({ task, timeUs }: TraceRecord, spec: TaskSpec): void {
    const attempts = this.ranks.get(task);
    this.ranks.delete(task);
    const [unit, needed] = spec.workers === ANY_WORKERS ? ['core', spec.cores] : ['worker', spec.workers];
    const most = [...(attempts?.values() ?? [])].reduce(
      (best, { workers, cores }) => Math.max(best, spec.workers === ANY_WORKERS ? cores : workers.size),
      0,
    );
    // With none, it is done without success.
    if (most > 0 && most < needed) {
      const message = `${this.ledger.names.task(task)} was counted DONE, but no attempt of it has succeeded on more than ${formatCount(most)} of its ${counted(needed, unit)}.`;
      this.violations.report('ranks-missing', task, timeUs, message, { succeeded: most, needed });
    }
  }

  private checkReturns({ task, timeUs }: TraceRecord, { outputs }: TaskSpec): void {
    const { names, tasks } = this.ledger;
    const missing = outputs.find(({ id, returned }) => returned && this.returned.get(id) === 0);
    if (missing !== undefined && tasks.hasSucceeded.get(task) === 1) {
      const output = names.file(missing.id);
      const message = `${names.task(task)} was counted DONE, but its output ${output} has not reached the manager.`;
      this.violations.report('output-not-returned', task, timeUs, message, { output });
    }
  }

  private checkDependencies(isSettled: boolean): void {
    const { names, tasks, files } = this.ledger;
    const conditions = new Conditions(this.ledger, true);
    const isLost = ({ id }: FileSpec): boolean =>
      files.lastFailures.has(id) || !files.hostsWith(id, Copy.TrulyThere).some((host) => this.isWithinReach(host));
    for (const task of this.failedByDependency) {
      const mayBeTrue =
        conditions.find(task, (condition) => condition === 'never' || (condition === 'open' && !isSettled)) !==
          undefined ||
        // The word also fits an input that could not be made again.
        this.ledger.spec(task).inputs.some((input) => tasks.copies.size > 0 || isLost(input));
      if (!mayBeTrue) {
        const message = `${names.task(task)} was ended for a failed dependency, but none of its dependencies has failed to hold.`;
        this.violations.report('false-dependency-failure', task, tasks.endUs.get(task), message, {});
      }
    }
  }

  private isWithinReach(host: HostId): boolean {
    const { workers } = this.ledger;
    return host === MANAGER || (workers.isUp(host) && !workers.status(host).wasDisturbed);
  }
}
