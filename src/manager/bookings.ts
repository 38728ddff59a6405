import { totalCores } from '../protocol/capacity.js';
import type { TaskId } from '../protocol/ids.js';
import { fitsWithin, plannedUs, type TaskSpec } from '../protocol/task.js';
import type { Booking, Calendar, StartOutcome } from '../seams/queue.js';
import { Timeline } from '../support/timeline.js';
import type { Placer } from './placer.js';
import type { Attempt } from './records.js';
import { takesAnyCores } from './reservations.js';
import { SlotSearch } from './slot-search.js';
import type { ManagerState } from './state.js';
import { expectedEndUs } from './timetable.js';
import { type Share, WorkerPlan } from './worker-plan.js';
import type { WorkerRecord } from './worker-record.js';

interface Entry extends Booking {
  startUs: number;
  readonly spec: TaskSpec;
  /** Its workers, while bookings name them. */
  shares: readonly Share[] | undefined;
}

/**
 * Reservations that last. The plan is drawn anew for each offer, from the running attempts and the bookings. As with
 * `Reservations`, it is one count of cores for as long as any core serves all the waiting tasks.
 */
export class Bookings implements Calendar {
  private readonly freeCores: Timeline = new Timeline();
  private byWorker: WorkerPlan | undefined = undefined;
  private readonly search: SlotSearch = new SlotSearch();
  private nowUs: number = 0;
  /** As the last offer left them. */
  private knownFreeCores: number = 0;
  private knownEnds: number = 0;

  constructor(
    private readonly state: ManagerState,
    private readonly placer: Placer,
    private readonly tryStart: (task: TaskId, plan: WorkerPlan | undefined) => StartOutcome,
  ) {}

  open(task: TaskId): Booking {
    const entry: Entry = { task, startUs: Infinity, spec: this.state.tasks.spec(task), shares: undefined };
    return entry;
  }

  restore(entries: readonly Entry[]): boolean {
    const { state } = this;
    const { attempts, workers, outbox } = state;
    this.nowUs = outbox.nowUs;
    // In order of start, a booking that slips holds up the later ones by no more than it must.
    const booked = entries.filter(({ startUs }) => startUs !== Infinity);
    booked.sort((left, right) => left.startUs - right.startUs);
    const isPooled = entries.every(
      ({ task, spec }) => takesAnyCores(spec, state) && this.placer.workersToAvoid(task, spec) === undefined,
    );
    // Bookings that were counts of cores are put right as such, before they get their workers.
    let hasSlipped = (isPooled || this.byWorker === undefined) && this.restoreCores(booked);
    this.byWorker = isPooled ? undefined : new WorkerPlan(state);
    hasSlipped = (this.byWorker !== undefined && this.restoreWorkers(booked, this.byWorker)) || hasSlipped;
    const ends = attempts.nextId - attempts.size;
    const hasChanged = ends !== this.knownEnds || workers.freeCores !== this.knownFreeCores;
    this.knownEnds = ends;
    this.knownFreeCores = workers.freeCores;
    return hasSlipped || hasChanged;
  }

  moveUp(entry: Entry): void {
    if (entry.startUs === this.nowUs) {
      return;
    }
    if (this.byWorker === undefined) {
      this.moveCoresUp(entry);
    } else {
      this.moveWorkersUp(entry, this.byWorker);
    }
  }

  startIfDue(entry: Entry): Exclude<StartOutcome, 'no-room'> {
    const { attempts, workers } = this.state;
    const isToBeHeld = entry.startUs === Infinity && !workers.couldRun(entry.spec);
    if (entry.startUs !== this.nowUs && !isToBeHeld) {
      return 'reserved';
    }
    this.unbook(entry);
    const outcome = this.tryStart(entry.task, this.byWorker);
    if (outcome === 'no-room' || outcome === 'reserved') {
      // A task that was planned to take no time has its room, and is about to end.
      this.book(entry);
      return 'reserved';
    }
    entry.startUs = Infinity;
    if (outcome === 'started') {
      this.started(attempts.firstOf(entry.task) as Attempt);
    }
    return outcome;
  }

  private started(lead: Attempt): void {
    this.knownFreeCores = this.state.workers.freeCores;
    if (this.byWorker === undefined) {
      this.freeCores.take(totalCores(lead.spec), this.nowUs, expectedEndUs(lead, this.nowUs));
    } else {
      this.byWorker.started(lead);
    }
  }

  /** Returns whether any has slipped. */
  private restoreCores(booked: readonly Entry[]): boolean {
    const { freeCores, nowUs } = this;
    freeCores.restart(nowUs, this.state.workers.freeCores);
    this.state.attempts.byExpectedEnd().drawReleases(freeCores, nowUs);
    let hasSlipped = false;
    for (const entry of booked) {
      const { spec, startUs } = entry;
      entry.startUs = freeCores.firstSpanFrom(Math.max(nowUs, startUs), totalCores(spec), plannedUs(spec));
      entry.shares = undefined;
      hasSlipped ||= entry.startUs !== startUs;
      this.takeCores(entry, 1);
    }
    return hasSlipped;
  }

  /** Returns whether any has slipped. One whose worker is gone loses its time, so that the others keep theirs. */
  private restoreWorkers(booked: readonly Entry[], plan: WorkerPlan): boolean {
    let hasSlipped = false;
    for (const entry of booked) {
      const { spec, startUs } = entry;
      entry.shares ??= plan.divide(spec, startUs, this.state.workers.all);
      entry.startUs = entry.shares ? plan.earliestFor(spec, entry.shares, Math.max(this.nowUs, startUs)) : Infinity;
      hasSlipped ||= entry.startUs !== startUs;
      this.book(entry);
    }
    return hasSlipped;
  }

  private moveCoresUp(entry: Entry): void {
    const startUs = this.freeCores.firstSpanBefore(entry.startUs, totalCores(entry.spec), plannedUs(entry.spec));
    this.state.context.countWork('reservation', this.freeCores.size);
    if (startUs < entry.startUs) {
      this.takeCores(entry, -1);
      entry.startUs = startUs;
      this.takeCores(entry, 1);
    }
  }

  private moveWorkersUp(entry: Entry, plan: WorkerPlan): void {
    this.unbook(entry);
    if (entry.spec.workers === 1) {
      this.findEarlierWorker(entry, plan);
    } else {
      this.findEarlierWorkers(entry, plan);
    }
    this.book(entry);
  }

  private findEarlierWorker(entry: Entry, plan: WorkerPlan): void {
    const { task, spec } = entry;
    const avoided = this.placer.workersToAvoid(task, spec);
    const { members } = this.state.workers.indexFor(spec.features);
    let examined = 0;
    while (examined < members.length && entry.startUs > this.nowUs) {
      const worker = members[examined++] as WorkerRecord;
      const isSuited = fitsWithin(spec, worker.capacity) && !avoided?.has(worker);
      const startUs = isSuited ? plan.earliestOn(worker, spec, spec.cores, this.nowUs, entry.startUs) : Infinity;
      if (startUs < entry.startUs) {
        entry.startUs = startUs;
        entry.shares = [{ worker, cores: spec.cores }];
      }
    }
    this.state.context.countWork('reservation', Math.max(1, examined));
  }

  private findEarlierWorkers(entry: Entry, plan: WorkerPlan): void {
    const { search } = this;
    const startUs = search.earliestUs(plan, entry.spec, undefined);
    this.state.context.countWork('reservation', Math.max(1, search.steps));
    if (startUs < entry.startUs) {
      entry.startUs = startUs;
      entry.shares = search.divide();
    }
  }

  private book(entry: Entry): void {
    if (this.byWorker === undefined) {
      this.takeCores(entry, 1);
    } else if (entry.startUs !== Infinity) {
      this.byWorker.book(entry.spec, entry.startUs, entry.shares as readonly Share[]);
    }
  }

  private unbook(entry: Entry): void {
    if (this.byWorker === undefined) {
      this.takeCores(entry, -1);
    } else if (entry.startUs !== Infinity) {
      this.byWorker.unbook(entry.spec, entry.startUs, entry.shares as readonly Share[]);
    }
  }

  private takeCores({ spec, startUs }: Entry, sign: 1 | -1): void {
    if (startUs !== Infinity) {
      this.freeCores.take(sign * totalCores(spec), startUs, startUs + plannedUs(spec));
    }
  }
}
