import { canTakePart, leastShare } from '../protocol/capacity.js';
import { NONE } from '../protocol/ids.js';
import { ANY_WORKERS, needsOnlyCores, plannedUs, type Resources, type TaskSpec } from '../protocol/task.js';
import type { Space } from '../seams/queue.js';
import { countUpTo, Timeline } from '../support/timeline.js';
import type { Attempt } from './records.js';
import type { ManagerState } from './state.js';
import { expectedEndUs } from './timetable.js';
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

function heldBy(part: Attempt, resource: Resource): number {
  return resource === 'cores' ? part.cores : part.spec[resource];
}

/** What each worker will have free from now on, for one offer. A worker is drawn only once it is asked about. */
export class WorkerPlan {
  readonly nowUs: number;
  /** The ends of the reservations in ascending order, and what each gives back. */
  readonly releaseTimesUs: number[] = [];
  readonly releasedShares: (readonly Share[])[] = [];
  /** By the worker's position. */
  private readonly timelines: (Timelines | undefined)[];

  constructor(private readonly state: ManagerState) {
    this.nowUs = state.outbox.nowUs;
    this.timelines = new Array(state.workers.all.length);
  }

  /** The suitable workers that have room at this moment, reserved or not. */
  workersWithRoom(spec: TaskSpec): WorkerRecord[] {
    const index = this.state.workers.indexFor(spec.features);
    const need = leastShare(spec);
    const found: WorkerRecord[] = [];
    let position = index.nextWithRoom(need, need.cores, 0);
    while (position !== NONE) {
      found.push(index.members[position] as WorkerRecord);
      position = index.nextWithRoom(need, need.cores, position + 1);
    }
    return found;
  }

  /** The cores that a worker with room can give the task from now until its limit. */
  coresNow(worker: WorkerRecord, spec: TaskSpec): number {
    return this.timelines[worker.position] === undefined ? worker.freeCores : this.coresFrom(worker, spec, this.nowUs);
  }

  /** The memory or disk that a worker with room can give the task from now until its limit. Zero if cores lack. */
  spaceNow(worker: WorkerRecord, spec: TaskSpec, resource: keyof Space): number {
    const drawn = this.timelines[worker.position];
    if (drawn === undefined) {
      return worker.freeBesideCores[resource];
    }
    const endUs = this.nowUs + plannedUs(spec);
    const hasCores = drawn.cores.leastBetween(this.nowUs, endUs) >= leastShare(spec).cores;
    return hasCores ? this.timeline(worker, resource).leastBetween(this.nowUs, endUs) : 0;
  }

  /** The cores that the worker can give the task if it starts then. Zero if anything else is lacking. */
  coresFrom(worker: WorkerRecord, spec: TaskSpec, startUs: number): number {
    if (!worker.takesTasks) {
      return 0;
    }
    const endUs = startUs + plannedUs(spec);
    const cores = this.timelinesOf(worker).cores.leastBetween(startUs, endUs);
    if (cores <= 0 || !canTakePart(spec, worker)) {
      return 0;
    }
    if (needsOnlyCores(spec)) {
      return cores;
    }
    for (const resource of BESIDE_CORES) {
      if (spec[resource] > 0 && this.timeline(worker, resource).leastBetween(startUs, endUs) < spec[resource]) {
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

  book(spec: TaskSpec, startUs: number, shares: readonly Share[]): void {
    this.take(spec, startUs, shares, 1);
    const endUs = startUs + plannedUs(spec);
    if (endUs !== Infinity) {
      const position = countUpTo(this.releaseTimesUs, endUs);
      this.releaseTimesUs.splice(position, 0, endUs);
      this.releasedShares.splice(position, 0, shares);
    }
  }

  unbook(spec: TaskSpec, startUs: number, shares: readonly Share[]): void {
    this.take(spec, startUs, shares, -1);
    const endUs = startUs + plannedUs(spec);
    if (endUs !== Infinity) {
      const position = this.releasedShares.lastIndexOf(shares, countUpTo(this.releaseTimesUs, endUs));
      this.releaseTimesUs.splice(position, 1);
      this.releasedShares.splice(position, 1);
    }
  }

  /** Timelines that are drawn later will find the attempt on its workers. */
  started(lead: Attempt): void {
    const endUs = expectedEndUs(lead, this.nowUs);
    for (let part: Attempt | undefined = lead; part?.leadId === lead.id; part = part.next) {
      const drawn = this.timelines[part.worker.position];
      for (const resource of RESOURCES) {
        drawn?.[resource]?.take(heldBy(part, resource), this.nowUs, endUs);
      }
    }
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
