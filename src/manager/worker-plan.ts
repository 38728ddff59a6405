import { leastShare, totalCores } from '../protocol/capacity.js';
import { NONE } from '../protocol/ids.js';
import {
  ANY_WORKERS,
  fitsWithin,
  hasFeatures,
  needsOnlyCores,
  plannedUs,
  type Resources,
  type TaskSpec,
} from '../protocol/task.js';
import type { Space } from '../seams/queue.js';
import { NodeSet } from '../support/node-set.js';
import { countUpTo, insertAt, Timeline } from '../support/timeline.js';
import { Closures } from './closures.js';
import type { Attempt } from './records.js';
import type { RoomIndex } from './room-index.js';
import type { ManagerState } from './state.js';
import { expectedEndUs, type Timetable } from './timetable.js';
import type { WorkerRecord } from './worker-record.js';

type Resource = keyof Resources;
type Timelines = Record<Resource, Timeline | undefined> & { readonly cores: Timeline };

const BESIDE_CORES: readonly Resource[] = ['memoryBytes', 'diskBytes', 'gpus'];
const RESOURCES: readonly Resource[] = ['cores', ...BESIDE_CORES];

/** The cores that a reservation has on one worker. */
export interface Share {
  readonly worker: WorkerRecord;
  readonly cores: number;
}

function isWholeWorker({ worker, cores }: Share): boolean {
  return cores === worker.capacity.cores;
}

function heldBy(part: Attempt, resource: Resource): number {
  return resource === 'cores' ? part.cores : part.spec[resource];
}

/** What a reservation gives back at its end. */
export interface Release {
  readonly shares: readonly Share[];
  /** Present if it is among the closures, and so in no worker's timeline. */
  readonly closed: NodeSet | undefined;
  /** The positions of the workers whose timelines rise. */
  readonly gainers: readonly number[];
  /** What it took from the total. */
  readonly cores: number;
}

const NO_WORKERS: readonly number[] = [];

/** Adding up this many attempts is quicker than drawing their timeline. */
const MOST_ADDED_UP = 32;

function freeAt(timeUs: number, worker: WorkerRecord, resource: Resource, nowUs: number): number {
  let free = resource === 'cores' ? worker.freeCores : worker.freeBesideCores[resource];
  for (let part = worker.attempts.newest; part !== undefined; part = part.older) {
    free += expectedEndUs(part, nowUs) <= timeUs ? heldBy(part, resource) : 0;
  }
  return free;
}

/**
 * What each worker will have free from now on, for one offer. A worker's timeline has its attempts and the bookings
 * on it, and is drawn only once it is needed. Reservations of whole workers are kept apart, as closures, which only
 * `coresNow`, `spaceNow` and a `SlotSearch` take into account.
 */
export class WorkerPlan {
  readonly nowUs: number;
  readonly closures: Closures;
  /** The ends of the reservations in ascending order, and what each gives back. */
  readonly releaseTimesUs: number[] = [];
  readonly releases: Release[] = [];
  /** Whether any worker's timeline has had a booking, and so may fall as well as rise. */
  hasBookings: boolean = false;
  /** By the worker's position. */
  private timelines: (Timelines | undefined)[] | undefined = undefined;
  private drawnTotal: Timeline | undefined = undefined;
  /** What reservations take from `totalFree`, until that is drawn. */
  private readonly undrawnTakes: [cores: number, fromUs: number, untilUs: number][] = [];
  /** Room only shrinks during an offer, so these serve any task that needs as much. */
  private lastWithRoom: { index: RoomIndex; need: Resources; workers: NodeSet } | undefined = undefined;

  constructor(private readonly state: ManagerState) {
    this.nowUs = state.outbox.nowUs;
    this.closures = new Closures(this.nowUs, state.workers);
  }

  get workers(): readonly WorkerRecord[] {
    return this.state.workers.all;
  }

  get timetable(): Timetable {
    return this.state.attempts.byExpectedEnd();
  }

  /** At least the cores that are free on all workers together. */
  get totalFree(): Timeline {
    this.drawnTotal ??= this.drawTotalFree();
    return this.drawnTotal;
  }

  /** The task cannot start between `fromUs` and this time, since all the workers together lack the cores. */
  firstChanceUs(spec: TaskSpec, fromUs: number): number {
    // A lone search that stops at one of the first ends is quicker than drawing them all.
    const isFirstSearch = this.drawnTotal === undefined && this.undrawnTakes.length === 0;
    return isFirstSearch ? fromUs : this.totalFree.firstSpanFrom(fromUs, totalCores(spec), plannedUs(spec));
  }

  /** Adds the suitable workers that have room at this moment, reserved or not, and perhaps some that have none. */
  addWorkersWithRoom(spec: TaskSpec, found: NodeSet): void {
    const need = leastShare(spec);
    const index = this.state.workers.indexFor(spec.features);
    if (this.lastWithRoom?.index !== index || !fitsWithin(this.lastWithRoom.need, need)) {
      const workers = new NodeSet(this.workers.length);
      for (
        let at = index.nextWithRoom(need, need.cores, 0);
        at !== NONE;
        at = index.nextWithRoom(need, need.cores, at + 1)
      ) {
        workers.add((index.members[at] as WorkerRecord).position);
      }
      this.lastWithRoom = { index, need, workers };
    }
    found.addAll(this.lastWithRoom.workers);
  }

  /** The cores that a worker with room can give the task from now until its limit. */
  coresNow(worker: WorkerRecord, spec: TaskSpec): number {
    if (this.isClosedTo(spec, worker)) {
      return 0;
    }
    return this.timelines?.[worker.position] === undefined
      ? worker.freeCores
      : this.coresFrom(worker, spec, this.nowUs);
  }

  /** The memory or disk that a worker with room can give the task from now until its limit. Zero if cores lack. */
  spaceNow(worker: WorkerRecord, spec: TaskSpec, resource: keyof Space): number {
    if (this.isClosedTo(spec, worker)) {
      return 0;
    }
    const hasCores = this.leastFree(worker, 'cores', spec, this.nowUs) >= leastShare(spec).cores;
    return hasCores ? this.leastFree(worker, resource, spec, this.nowUs) : 0;
  }

  /** The cores that the worker can give the task if it starts then, closures aside. Zero if anything else is lacking. */
  coresFrom(worker: WorkerRecord, spec: TaskSpec, startUs: number): number {
    const cores = worker.takesTasks ? this.leastFree(worker, 'cores', spec, startUs) : 0;
    if (cores <= 0 || (spec.features.length > 0 && !hasFeatures(spec.features, worker.features))) {
      return 0;
    }
    if (needsOnlyCores(spec)) {
      return cores;
    }
    for (const resource of BESIDE_CORES) {
      if (spec[resource] > 0 && this.leastFree(worker, resource, spec, startUs) < spec[resource]) {
        return 0;
      }
    }
    return cores;
  }

  /** Divides the task among as many of these workers as it takes, in their order. Nothing if they are too few. */
  divide(spec: TaskSpec, startUs: number, workers: readonly WorkerRecord[]): Share[] | undefined {
    const gathersCores = spec.workers === ANY_WORKERS;
    const shares: Share[] = [];
    let missing = gathersCores ? spec.cores : spec.workers;
    for (let index = 0; missing > 0 && index < workers.length; index++) {
      const worker = workers[index] as WorkerRecord;
      const cores = Math.min(gathersCores ? missing : spec.cores, this.coresFrom(worker, spec, startUs));
      if (cores >= (gathersCores ? 1 : spec.cores)) {
        shares.push({ worker, cores });
        missing -= gathersCores ? cores : 1;
      }
    }
    return missing > 0 ? undefined : shares;
  }

  /** The first time from `fromUs` on at which the task can have these shares, or Infinity. */
  earliestFor(spec: TaskSpec, shares: readonly Share[], fromUs: number): number {
    let startUs = fromUs;
    for (let triedUs = NONE; startUs !== triedUs; ) {
      triedUs = startUs;
      for (const { worker, cores } of shares) {
        startUs = this.earliestOn(worker, spec, cores, startUs, Infinity);
      }
    }
    return startUs;
  }

  /** The same for one worker. Infinity unless that time is before `beforeUs`. */
  earliestOn(worker: WorkerRecord, spec: TaskSpec, cores: number, fromUs: number, beforeUs: number): number {
    const lengthUs = plannedUs(spec);
    let startUs = worker.takesTasks ? fromUs : Infinity;
    for (let triedUs = NONE; startUs !== triedUs && startUs !== Infinity; ) {
      startUs = this.timelinesOf(worker).cores.firstSpanFrom(startUs, cores, lengthUs, beforeUs);
      triedUs = startUs;
      for (const resource of startUs === Infinity ? [] : BESIDE_CORES) {
        if (spec[resource] > 0) {
          startUs = this.timeline(worker, resource).firstSpanFrom(startUs, spec[resource], lengthUs, beforeUs);
        }
      }
    }
    return startUs;
  }

  /** For the rest of the offer. Unlike a booking, it cannot be taken back. */
  reserve(spec: TaskSpec, startUs: number, shares: readonly Share[]): void {
    const endUs = startUs + plannedUs(spec);
    if (endUs === startUs || !(this.state.settings.backfill.wholeWorkers || shares.every(isWholeWorker))) {
      this.book(spec, startUs, shares);
      return;
    }
    const cores = this.coresLostTo(spec, startUs, shares);
    const closed = this.closures.add(shares, startUs, endUs);
    this.addRelease(startUs, endUs, { shares, cores, closed, gainers: NO_WORKERS });
  }

  book(spec: TaskSpec, startUs: number, shares: readonly Share[]): void {
    const cores = this.coresLostTo(spec, startUs, shares);
    const gainers = shares.map(({ worker }) => worker.position);
    this.hasBookings = true;
    this.take(spec, startUs, shares, 1);
    this.addRelease(startUs, startUs + plannedUs(spec), { shares, cores, closed: undefined, gainers });
  }

  unbook(spec: TaskSpec, startUs: number, shares: readonly Share[]): void {
    const endUs = startUs + plannedUs(spec);
    let position = countUpTo(this.releaseTimesUs, endUs) - 1;
    while ((this.releases[position] as Release).shares !== shares) {
      position -= 1;
    }
    this.take(spec, startUs, shares, -1);
    this.takeFromTotal(-(this.releases[position] as Release).cores, startUs, endUs);
    this.releaseTimesUs.splice(position, 1);
    this.releases.splice(position, 1);
  }

  /** Timelines that are drawn later will find the attempt on its workers. */
  started(lead: Attempt): void {
    const endUs = expectedEndUs(lead, this.nowUs);
    this.drawnTotal?.take(totalCores(lead.spec), this.nowUs, endUs);
    for (let part: Attempt | undefined = lead; part?.leadId === lead.id; part = part.next) {
      this.closures.started(part);
      const drawn = this.timelines?.[part.worker.position];
      for (const resource of drawn === undefined ? [] : RESOURCES) {
        drawn?.[resource]?.take(heldBy(part, resource), this.nowUs, endUs);
      }
    }
  }

  private isClosedTo(spec: TaskSpec, worker: WorkerRecord): boolean {
    return this.closures.openUntilUs(worker) < this.nowUs + plannedUs(spec);
  }

  /** Even a task that is planned to take no time needs its room at the start. */
  private leastFree(worker: WorkerRecord, resource: Resource, spec: TaskSpec, startUs: number): number {
    const drawn = this.timelines?.[worker.position];
    if (drawn === undefined && worker.attempts.size <= MOST_ADDED_UP) {
      return freeAt(startUs, worker, resource, this.nowUs);
    }
    const timeline = drawn?.[resource] ?? this.timeline(worker, resource);
    return timeline.leastBetween(startUs, startUs + Math.max(1, plannedUs(spec)));
  }

  /** At least this many fewer cores are free throughout the reservation. */
  private coresLostTo(spec: TaskSpec, startUs: number, shares: readonly Share[]): number {
    if (!this.state.settings.backfill.wholeWorkers) {
      return totalCores(spec);
    }
    let cores = 0;
    for (const share of shares) {
      cores += isWholeWorker(share) ? share.cores : this.coresFrom(share.worker, spec, startUs);
    }
    return cores;
  }

  private addRelease(startUs: number, endUs: number, release: Release): void {
    const position = countUpTo(this.releaseTimesUs, endUs);
    insertAt(this.releaseTimesUs, position, endUs);
    insertAt(this.releases, position, release);
    this.takeFromTotal(release.cores, startUs, endUs);
  }

  private takeFromTotal(cores: number, fromUs: number, untilUs: number): void {
    if (this.drawnTotal === undefined) {
      this.undrawnTakes.push([cores, fromUs, untilUs]);
    } else {
      this.drawnTotal.take(cores, fromUs, untilUs);
    }
  }

  private drawTotalFree(): Timeline {
    const timeline = new Timeline();
    timeline.restart(this.nowUs, this.state.workers.freeCores);
    this.timetable.drawReleases(timeline, this.nowUs);
    for (const take of this.undrawnTakes) {
      timeline.take(...take);
    }
    return timeline;
  }

  private take(spec: TaskSpec, startUs: number, shares: readonly Share[], sign: 1 | -1): void {
    const endUs = startUs + plannedUs(spec);
    const takesAll = this.state.settings.backfill.wholeWorkers;
    for (const { worker, cores } of shares) {
      this.timelinesOf(worker).cores.take(sign * (takesAll ? worker.capacity.cores : cores), startUs, endUs);
      for (const resource of BESIDE_CORES) {
        if (spec[resource] > 0) {
          this.timeline(worker, resource).take(sign * spec[resource], startUs, endUs);
        }
      }
    }
  }

  private timelinesOf(worker: WorkerRecord): Timelines {
    this.timelines ??= new Array(this.workers.length);
    let drawn = this.timelines[worker.position];
    if (drawn === undefined) {
      drawn = { cores: this.draw(worker, 'cores'), memoryBytes: undefined, diskBytes: undefined, gpus: undefined };
      this.timelines[worker.position] = drawn;
    }
    return drawn;
  }

  private timeline(worker: WorkerRecord, resource: Resource): Timeline {
    const drawn: Record<Resource, Timeline | undefined> = this.timelinesOf(worker);
    drawn[resource] ??= this.draw(worker, resource);
    return drawn[resource];
  }

  private draw(worker: WorkerRecord, resource: Resource): Timeline {
    const nowUs = this.nowUs;
    const parts = worker.attempts.list();
    parts.sort((left, right) => expectedEndUs(left, nowUs) - expectedEndUs(right, nowUs));
    const timeline = new Timeline();
    timeline.restart(nowUs, resource === 'cores' ? worker.freeCores : worker.freeBesideCores[resource]);
    for (const part of parts) {
      timeline.rise(expectedEndUs(part, nowUs), heldBy(part, resource));
    }
    return timeline;
  }
}
