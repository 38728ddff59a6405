import { getOrCreate } from '../../../../src/support/maps.js';
import type { EventWriter, Lane } from './event-writer.js';

export const MANAGER_NAME = 'manager';

/** From the top of a process down. */
const LANE_KINDS = ['event', 'fault', 'attempt', 'transfer'] as const;
export type LaneKind = (typeof LANE_KINDS)[number];
const SORT_INDEXES_PER_KIND = 100_000_000;

/** Slices on one lane may not overlap, so each takes a lane for as long as it is open. */
export class LanePool {
  private readonly free: Lane[] = [];
  /** Their slices had no length. One that began on them at the same time would be read as the parent. */
  private readonly resting: Lane[] = [];
  private restingAtUs = 0;
  private laneCount = 0;

  constructor(private readonly addLane: (index: number) => Lane) {}

  take(nowUs: number): Lane {
    this.wake(nowUs);
    return this.free.pop() ?? this.addLane(this.laneCount++);
  }

  giveBack(lane: Lane, takenUs: number, nowUs: number): void {
    this.wake(nowUs);
    (takenUs === nowUs ? this.resting : this.free).push(lane);
  }

  private wake(nowUs: number): void {
    if (nowUs > this.restingAtUs) {
      for (const lane of this.resting.splice(0)) {
        this.free.push(lane);
      }
      this.restingAtUs = nowUs;
    }
  }
}

/** Gives each host a process, and lanes in it, when they are first needed. */
export class Hosts {
  private readonly pids: Map<string, number> = new Map();
  private readonly pools: Map<string, LanePool> = new Map();
  private readonly eventLanes: Map<string, Lane> = new Map();

  constructor(private readonly writer: EventWriter) {}

  pid(host: string): number {
    return getOrCreate(this.pids, host, () => this.writer.addProcess(host));
  }

  pool(host: string, kind: LaneKind): LanePool {
    const firstSortIndex = LANE_KINDS.indexOf(kind) * SORT_INDEXES_PER_KIND;
    const addLane = (index: number): Lane =>
      this.writer.addLane(this.pid(host), `${kind}s ${index + 1}`, firstSortIndex + index);
    return getOrCreate(this.pools, `${kind} ${host}`, () => new LanePool(addLane));
  }

  /** For instants, which need no room. */
  eventLane(host: string): Lane {
    return getOrCreate(this.eventLanes, host, () => this.writer.addLane(this.pid(host), 'events', 0));
  }
}
