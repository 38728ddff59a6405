import { needsAtLeast, totalCores } from '../protocol/capacity.js';
import { NONE } from '../protocol/ids.js';
import { ANY_WORKERS, plannedUs, type TaskSpec } from '../protocol/task.js';
import { Timeline } from '../support/timeline.js';
import type { Attempt } from './records.js';
import { SlotSearch } from './slot-search.js';
import type { ManagerState } from './state.js';
import { expectedEndUs } from './timetable.js';
import { WorkerPlan } from './worker-plan.js';
import type { WorkerRecord } from './worker-record.js';

interface Request {
  readonly spec: TaskSpec;
  readonly avoided: ReadonlySet<WorkerRecord> | undefined;
}

interface Answer {
  readonly spec: TaskSpec;
  readonly startUs: number;
}

/** Whether a count of cores over time is enough to plan for the task. */
export function takesAnyCores(spec: TaskSpec, { workers, settings }: ManagerState): boolean {
  const needsOnlyCores = spec.memoryBytes + spec.diskBytes + spec.gpus + spec.features.length === 0;
  const goesAnywhere = spec.workers === ANY_WORKERS || workers.all.length === 1;
  return needsOnlyCores && goesAnywhere && workers.barredCount === 0 && !settings.backfill.wholeWorkers;
}

/**
 * What has been set aside for waiting tasks during one offer. As long as any core serves those tasks as well as any
 * other, the plan is one count of cores over time. After that, each reservation names its workers.
 */
export class Reservations {
  /** Present once reservations name their workers. */
  byWorker: WorkerPlan | undefined = undefined;
  private readonly freeCores: Timeline = new Timeline();
  private areFreeCoresDrawn: boolean = false;
  /** From then on `freeCores` only rises. */
  private lastStartUs: number = 0;
  private readonly search: SlotSearch = new SlotSearch();
  private granted: Request[] = [];
  /** What the searches of `byWorker` have found, for tasks that avoid no worker. */
  private answers: Answer[] = [];

  constructor(private readonly state: ManagerState) {}

  clear(): void {
    this.byWorker = undefined;
    this.granted = [];
    this.areFreeCoresDrawn = false;
  }

  /** See `Offer.reserve`. */
  reserve(spec: TaskSpec, avoided: ReadonlySet<WorkerRecord> | undefined): number {
    const request = { spec, avoided };
    const staysPooled = this.byWorker === undefined && avoided === undefined && takesAnyCores(spec, this.state);
    const startUs = staysPooled
      ? this.reserveCores(spec)
      : this.reserveWorkers(this.byWorker ?? this.planByWorker(), request);
    if (startUs !== NONE && startUs !== Infinity) {
      this.granted.push(request);
    }
    return startUs;
  }

  /** See `Offer.mayReserveBefore`. */
  mayReserveBefore(spec: TaskSpec, timeUs: number): boolean {
    const freeCores = this.byWorker?.totalFree ?? this.drawnFreeCores();
    this.state.context.countWork('reservation', freeCores.size);
    return freeCores.firstSpanFrom(this.state.outbox.nowUs, totalCores(spec), plannedUs(spec), timeUs) < timeUs;
  }

  /** Whether starting the task now would take cores from a reservation that names no workers. */
  lacksCoresFor(spec: TaskSpec): boolean {
    const nowUs = this.state.outbox.nowUs;
    const untilUs = Math.min(nowUs + plannedUs(spec), this.lastStartUs + 1);
    return this.isPooled && this.freeCores.leastBetween(nowUs, untilUs) < totalCores(spec);
  }

  /** Whether the workers that stay open until the task's limit have too few cores free for it. */
  lacksOpenCoresFor(spec: TaskSpec): boolean {
    const plan = this.byWorker;
    return plan !== undefined && plan.closures.coresOpenUntil(plan.nowUs + plannedUs(spec)) < totalCores(spec);
  }

  started(lead: Attempt): void {
    const nowUs = this.state.outbox.nowUs;
    if (this.byWorker === undefined && this.areFreeCoresDrawn) {
      this.freeCores.take(totalCores(lead.spec), nowUs, expectedEndUs(lead, nowUs));
    } else if (this.granted.length === 1) {
      // A lone reservation keeps its time, and may move to the workers just taken, which frees idle ones.
      this.planByWorker();
    } else {
      this.byWorker?.started(lead);
    }
  }

  /** Whether a start may move the reservation off some of its workers, and so leave them more room than now. */
  get mayMove(): boolean {
    return this.granted.length === 1 && this.granted[0]?.spec.workers !== 1;
  }

  private get isPooled(): boolean {
    return this.byWorker === undefined && this.granted.length > 0;
  }

  private planByWorker(): WorkerPlan {
    this.byWorker = new WorkerPlan(this.state);
    this.answers = [];
    for (const request of this.granted) {
      this.reserveWorkers(this.byWorker, request);
    }
    return this.byWorker;
  }

  private reserveCores(spec: TaskSpec): number {
    const { context, outbox } = this.state;
    const cores = totalCores(spec);
    const startUs = this.drawnFreeCores().firstSpanWith(cores, plannedUs(spec));
    context.countWork('reservation', this.freeCores.size);
    if (startUs === outbox.nowUs) {
      return NONE;
    }
    if (startUs !== Infinity) {
      this.freeCores.take(cores, startUs, startUs + plannedUs(spec));
      this.lastStartUs = Math.max(this.lastStartUs, startUs);
    }
    return startUs;
  }

  private drawnFreeCores(): Timeline {
    if (!this.areFreeCoresDrawn) {
      const { attempts, outbox, workers } = this.state;
      this.areFreeCoresDrawn = true;
      this.lastStartUs = outbox.nowUs;
      this.freeCores.restart(outbox.nowUs, workers.freeCores);
      attempts.byExpectedEnd().drawReleases(this.freeCores, outbox.nowUs);
    }
    return this.freeCores;
  }

  private reserveWorkers(plan: WorkerPlan, { spec, avoided }: Request): number {
    const { search } = this;
    const startUs = search.earliestUs(plan, spec, avoided, this.notBeforeUs(spec));
    this.state.context.countWork('reservation', Math.max(1, search.steps));
    if (startUs === plan.nowUs) {
      return NONE;
    }
    if (startUs !== Infinity) {
      plan.reserve(spec, startUs, search.divide());
    }
    if (avoided === undefined) {
      this.answers.push({ spec, startUs });
    }
    return startUs;
  }

  /** A plan only fills up, so a task cannot start before an earlier one that needs no more, for no longer. */
  private notBeforeUs(spec: TaskSpec): number {
    let latestUs = this.state.outbox.nowUs;
    for (let position = this.answers.length - 1; position >= 0; position--) {
      const { spec: earlier, startUs } = this.answers[position] as Answer;
      if (startUs > latestUs && plannedUs(earlier) <= plannedUs(spec) && needsAtLeast(spec, earlier)) {
        latestUs = startUs;
      }
    }
    return latestUs;
  }
}
