import { totalCores } from '../protocol/capacity.js';
import { NONE, type TaskId } from '../protocol/ids.js';
import type { Resources, TaskSpec } from '../protocol/task.js';
import { TaskState } from '../protocol/task-state.js';
import type { Placement } from '../seams/placement.js';
import type { Calendar, Obstacle, Offer, Space, StartOutcome } from '../seams/queue.js';
import { assert } from '../support/assert.js';
import { Bookings } from './bookings.js';
import { CandidateSearch } from './candidate-search.js';
import type { FailedAttempts } from './failed-attempts.js';
import type { FileRecovery } from './file-recovery.js';
import { Launcher } from './launcher.js';
import type { Lifecycle } from './lifecycle.js';
import { mostSpace, NO_SPACE } from './most-space.js';
import { Placer } from './placer.js';
import type { Attempt } from './records.js';
import { exists } from './replica-table.js';
import { Reservations } from './reservations.js';
import type { Speculation } from './speculation.js';
import type { ManagerState } from './state.js';
import type { Transfers } from './transfers.js';

interface DispatcherParts {
  readonly placement: Placement;
  readonly lifecycle: Lifecycle;
  readonly transfers: Transfers;
  readonly recovery: FileRecovery;
  readonly failedAttempts: FailedAttempts;
  readonly speculation: Speculation | undefined;
}

/** The scheduling pass: offers the free cores to the queue, and starts the tasks that it names. */
export class Dispatcher implements Offer {
  private readonly search: CandidateSearch;
  private readonly placer: Placer;
  readonly launcher: Launcher;
  private readonly reservations: Reservations;
  private bookings: Bookings | undefined = undefined;
  /** A promise is made when its task arrives, even to a full cluster. */
  private readonly offersWhenFull: boolean;
  private hasReserved: boolean = false;
  private readonly shortOfDisk: TaskId[] = [];

  constructor(
    private readonly state: ManagerState,
    private readonly parts: DispatcherParts,
  ) {
    this.search = new CandidateSearch(state, parts.transfers);
    this.placer = new Placer(state, this.search, parts.placement, parts.failedAttempts);
    this.launcher = new Launcher(state, parts.transfers, this.search);
    this.reservations = new Reservations(state);
    this.offersWhenFull = state.settings.queue === 'conservative';
  }

  get nowUs(): number {
    return this.state.outbox.nowUs;
  }

  get freeCores(): number {
    return this.state.workers.freeCores;
  }

  get nextOrder(): number {
    return this.state.tasks.nextOrder;
  }

  pass(): void {
    const { ready, workers } = this.state;
    let mayStartMore = true;
    while (mayStartMore && ready.queuedCount > 0 && (workers.freeCores > 0 || this.offersWhenFull)) {
      mayStartMore = ready.makeOffer(this);
      if (this.hasReserved) {
        this.dropReservations();
      }
      if (this.shortOfDisk.length > 0) {
        const refused = this.shortOfDisk.splice(0);
        mayStartMore ||= this.failIfHopeless(refused);
      }
    }
    this.parts.speculation?.review(this.startCopy);
  }

  tryStart(task: TaskId): StartOutcome {
    const { tasks, ready, workers } = this.state;
    assert(ready.holds(task), 'the queue offered a task that is not in it');
    const spec = tasks.spec(task);
    if (spec.inputs.length > 0 && this.holdForLostInputs(task, spec)) {
      return 'held';
    }
    if (this.hasReserved && totalCores(spec) <= workers.freeCores && this.wouldTakeReservedCores(spec)) {
      return 'reserved';
    }
    const chosen = this.placer.place(task, spec, this.placer.workersToAvoid(task, spec));
    if (chosen === undefined) {
      return this.turnDown(task, spec);
    }
    ready.dequeued(task);
    const lead = this.launcher.launch(task, spec, chosen, 'none');
    this.parts.failedAttempts.started(lead);
    this.parts.speculation?.launched(lead);
    if (this.hasReserved) {
      this.reservations.started(lead);
      this.search.plan = this.reservations.byWorker;
    }
    return 'started';
  }

  obstacle(): Obstacle | undefined {
    return this.placer.obstacle();
  }

  couldStart(task: TaskId): boolean {
    const spec = this.state.tasks.spec(task);
    if (totalCores(spec) > this.state.workers.freeCores || this.wouldTakeReservedCores(spec)) {
      return false;
    }
    return this.placer.hasWorkersFor(task, spec);
  }

  hasRoomFor(need: Resources): boolean {
    return this.state.workers.everyone.nextWithRoom(need, need.cores, 0) !== NONE;
  }

  watchWorkersWith(features: readonly string[], wake: () => void): void {
    this.state.workers.indexFor(features).watch(wake);
  }

  mostSpaceFor(task: TaskId): Space {
    return mostSpace(this.state.workers, this.state.tasks.spec(task), undefined);
  }

  mostUnreservedSpaceFor(task: TaskId): Space {
    const spec = this.state.tasks.spec(task);
    const { reservations } = this;
    if (reservations.lacksCoresFor(spec)) {
      return NO_SPACE;
    }
    return mostSpace(this.state.workers, spec, reservations.mayMove ? undefined : reservations.byWorker);
  }

  reserve(task: TaskId): number {
    assert(this.state.ready.holds(task), 'the queue asked to reserve for a task that is not in it');
    const spec = this.state.tasks.spec(task);
    const startUs = this.reservations.reserve(spec, this.placer.workersToAvoid(task, spec));
    this.hasReserved = true;
    this.search.plan = this.reservations.byWorker;
    return startUs;
  }

  mayReserveBefore(task: TaskId, timeUs: number): boolean {
    this.hasReserved = true;
    return this.reservations.mayReserveBefore(this.state.tasks.spec(task), timeUs);
  }

  calendar(): Calendar {
    this.bookings ??= new Bookings(this.state, this.placer, (task, plan) => {
      this.search.plan = plan;
      const outcome = this.tryStart(task);
      this.search.plan = undefined;
      return outcome;
    });
    return this.bookings;
  }

  private wouldTakeReservedCores(spec: TaskSpec): boolean {
    return this.reservations.lacksCoresFor(spec) || this.reservations.lacksOpenCoresFor(spec);
  }

  private dropReservations(): void {
    this.reservations.clear();
    this.hasReserved = false;
    this.search.plan = undefined;
  }

  private readonly startCopy = ({ task, spec, worker }: Attempt): boolean => {
    const { replicas, workers } = this.state;
    if (workers.freeCores === 0 || !spec.inputs.every((input) => exists(replicas.recordOf(input)))) {
      return false;
    }
    const chosen = this.placer.place(
      task,
      spec,
      new Set([worker, ...(this.parts.failedAttempts.avoidedBy(task) ?? [])]),
    );
    if (chosen !== undefined) {
      this.launcher.launch(task, spec, chosen, 'straggler');
    }
    return chosen !== undefined;
  };

  private turnDown(task: TaskId, spec: TaskSpec): StartOutcome {
    const { ready, workers } = this.state;
    if (!workers.couldRun(spec)) {
      ready.dequeued(task);
      ready.holdForWorker(task);
      return 'held';
    }
    const outcome = this.placer.whyNotPlaced(spec);
    if (outcome === 'passed-over' && this.search.wasShortOfDisk) {
      this.shortOfDisk.push(task);
    }
    return outcome;
  }

  /** Takes a task with a lost input out of the queue: to wait for the recomputation, or to fail. */
  private holdForLostInputs(task: TaskId, spec: TaskSpec): boolean {
    const { replicas, ready } = this.state;
    const lost = spec.inputs.filter((input) => !exists(replicas.recordOf(input)));
    if (lost[0] === undefined) {
      return false;
    }
    ready.dequeued(task);
    if (lost.every((input) => this.parts.recovery.recover(input))) {
      ready.holdForFile(task, lost[0].id);
    } else {
      this.parts.lifecycle.end(task, TaskState.FAILED, 'input-lost');
    }
    return true;
  }

  /** With nothing under way that could free any disk, tasks that lack it would wait for ever. */
  private failIfHopeless(refused: readonly TaskId[]): boolean {
    const { attempts, outbox, ready } = this.state;
    if (attempts.size > 0 || outbox.pendingTimers > 0 || this.parts.transfers.activeCount > 0) {
      return false;
    }
    for (const task of refused) {
      if (ready.holds(task)) {
        this.parts.lifecycle.end(task, TaskState.FAILED, 'no-disk-space');
      }
    }
    return true;
  }
}
