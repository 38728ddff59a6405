import type { HostId, TaskId, WorkerId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import { WORKER_BELIEFS } from '../../../src/protocol/manager-io.js';
import { fitsWithin, hasFeatures } from '../../../src/protocol/task.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { counted } from '../../input/text/quantities.js';
import { Simulation } from '../../run/simulation.js';
import type { Scenario, WorkerConfig } from '../../scenario/scenario.js';
import { RecordKind, reasonCode, SUCCESS_CODE } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import type { RunToEnd } from './examine.js';
import type { Failure } from './failure.js';

/** How often to retry is a scheduler's own choice. One that gave a task this many fair tries has done enough. */
const ENOUGH_TRIES = 3;
/** A retry is no fair try if it goes back to the worker that has just failed it: this soon, or while another stands idle. */
const LEAST_REST_US = 1_000_000;

const KILLED = reasonCode('killed');
const TIME_LIMIT = reasonCode('time-limit');

/** Counts the chances that a scheduler gave each task. */
export class FairTries {
  private readonly counts: Map<TaskId, number> = new Map();
  private readonly lastFailures: Map<TaskId, { readonly host: HostId; readonly timeUs: number }> = new Map();
  private readonly timedOut: Set<TaskId> = new Set();
  /** The task that each recomputation stands for. */
  private readonly originals: Map<TaskId, TaskId> = new Map();
  /** The workers that the scheduler may use, with the tasks that it has on each. */
  private readonly usable: Map<WorkerId, Set<TaskId>> = new Map();
  /** Since the scheduler may have its reasons to avoid them. */
  private readonly troubled: Set<WorkerId> = new Set();
  private readonly enough: number;

  constructor(
    trace: Trace,
    private readonly scenario: Scenario,
  ) {
    const { maxFailures, maxSetbacks, maxRecoveries, backoffUs } = scenario.scheduler.retry;
    const restUs = Math.min(LEAST_REST_US, backoffUs);
    this.enough = Math.min(ENOUGH_TRIES, maxFailures + 1, maxSetbacks + 1, maxRecoveries + 1);
    trace.on(RecordKind.Recovery, ({ task, detail: original }) => this.originals.set(task, this.originalOf(original)));
    trace.on(RecordKind.ProcessEnded, ({ task, host, timeUs, reason }) => {
      if (reason === TIME_LIMIT) {
        this.timedOut.add(this.originalOf(task));
      } else if (reason !== SUCCESS_CODE && reason !== KILLED) {
        this.lastFailures.set(task, { host, timeUs });
        this.troubled.add(host);
      }
    });
    trace.on(RecordKind.WorkerBelief, ({ host, code }) => {
      if (WORKER_BELIEFS[code] === 'joined' && !this.usable.has(host)) {
        this.usable.set(host, new Set());
      } else {
        this.troubled.add(host);
      }
    });
    trace.on(RecordKind.Fault, ({ host }) => this.troubled.add(host));
    trace.on(RecordKind.Move, ({ task, host, code }) => {
      if (code === TaskState.RUNNING) {
        this.usable.get(host)?.add(task);
        return;
      }
      for (const tasks of this.usable.values()) {
        tasks.delete(task);
      }
    });
    trace.onCode(RecordKind.Move, TaskState.RUNNING, ({ task, host, timeUs }) => {
      const last = this.lastFailures.get(task);
      if (last?.host !== host || (timeUs - last.timeUs >= restUs && !this.hasIdleWorkerFor(task))) {
        const original = this.originalOf(task);
        this.counts.set(original, (this.counts.get(original) ?? 0) + 1);
      }
    });
  }

  /** Whether it, or a recomputation of something that it needs, had enough tries or ran into its time limit. */
  areUsedUp(task: TaskId): boolean {
    const needed = new Set([task]);
    for (const each of needed) {
      if (this.timedOut.has(each) || (this.counts.get(each) ?? 0) >= this.enough) {
        return true;
      }
      for (const { producer } of this.scenario.workload.spec(each).inputs) {
        if (producer !== NONE && [...this.originals.values()].includes(producer)) {
          needed.add(producer);
        }
      }
    }
    return false;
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

interface FailedRun {
  readonly scenario: Scenario;
  readonly simulation: Simulation;
  /** Its first task is the one that failed first. */
  readonly failed: Failure;
  readonly tries: FairTries;
}

/** A task failed needlessly if it was given up early, and the shipped scheduler finishes it under the same faults. */
export function needlessFailure(
  { scenario, simulation, failed, tries }: FailedRun,
  run: RunToEnd,
): Failure | undefined {
  const [name = ''] = failed.tasks;
  const task = scenario.workload.findTask(name);
  if (task === undefined || tries.areUsedUp(task)) {
    return undefined;
  }
  const witness = new Simulation({ ...scenario, parts: {} });
  run(witness);
  if (witness.taskSummary(task).state !== TaskState.DONE) {
    return undefined;
  }
  const { reason, attempts } = simulation.taskSummary(task);
  return {
    ...failed,
    cause: `tasks-failed: needlessly${reason === 'none' ? '' : `, for ${reason}`}`,
    message: `${name} was given up after ${counted(attempts, 'attempt')}. Under the same faults, the shipped scheduler finishes it.`,
    isExcusable: false,
  };
}
