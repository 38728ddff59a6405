import type { Demands } from '../protocol/capacity.js';
import { NONE, type TaskId } from '../protocol/ids.js';
import { ANY_WORKERS, plannedUs, type TaskSpec } from '../protocol/task.js';
import type { Obstacle, Offer, StartOutcome } from '../seams/queue.js';
import { getOrCreate } from '../support/maps.js';
import { Lane, type Ordering } from './lane.js';
import { precedes } from './run-tree.js';

class ShapeLane extends Lane {
  /** Whether this walk has left a task in it for another reason than a lack of room. */
  hasPassedOver: boolean = false;
  /** None of its tasks had room, and the workers with its features are still as they were. */
  isAsleep: boolean = false;
  isListedAsAwake: boolean = false;

  constructor(
    ordering: Ordering,
    readonly key: number | string,
    /** Its first task's, which stands for the rest but for memory and disk. */
    readonly shape: TaskSpec,
    private readonly awake: ShapeLane[],
  ) {
    super(ordering);
  }

  readonly wake = (): void => {
    this.isAsleep = false;
    if (!this.isListedAsAwake) {
      this.isListedAsAwake = true;
      this.awake.push(this);
    }
  };
}

function shapeKey(spec: TaskSpec): number | string {
  const isPlain = spec.gpus === 0 && spec.features.length === 0;
  if (isPlain && spec.workers === 1) {
    return spec.cores;
  }
  return isPlain && spec.workers === ANY_WORKERS
    ? -spec.cores
    : JSON.stringify([spec.cores, spec.workers, spec.gpus, spec.features]);
}

/**
 * Small tasks leave a deep queue first, from its front, so those that remain get ever smaller towards its back. Each
 * refusal alone would then rule out only a few, which is why the offer is also asked how much space there is.
 */
function passOver(lane: Lane, outcome: 'no-room' | 'reserved', offer: Offer | undefined, gapUs: number): void {
  const tried = lane.task;
  if (outcome === 'no-room') {
    lane.skipAllAsLarge();
    if (offer !== undefined && lane.task !== NONE) {
      lane.skipAllBeyond(offer.mostSpaceFor(tried));
    }
  } else {
    lane.skipAllLongerThan(gapUs);
    if (offer !== undefined && lane.task !== NONE && plannedUs(lane.spec) > gapUs) {
      lane.skipAllLongBeyond(offer.mostUnreservedSpaceFor(tried));
    }
  }
}

/**
 * Ready tasks, sorted into lanes by all their demands but memory and disk. A walk merges the lanes in order,
 * so one task that does not fit rules out its like at once, however deep the queue. A task that meets an obstacle
 * moves to a lane for that obstacle, which lets later walks rule out its like too. A lane that waits for room on
 * workers with certain features sleeps until one of those changes, since room elsewhere is of no use to it.
 */
export class Lanes {
  private readonly byShape: Map<number | string, ShapeLane> = new Map();
  private readonly byObstacle: Map<number | string, ShapeLane> = new Map();
  /** Also those that have fallen asleep since the walk began. */
  private readonly awake: ShapeLane[] = [];
  /** The lane with the walk's next task. */
  private leading: ShapeLane | undefined = undefined;
  /** The other lanes still in the walk, the one with the earliest task last. */
  private readonly following: ShapeLane[] = [];
  /** Like tasks come in a row. */
  private lastAdded: { readonly spec: TaskSpec; readonly lane: ShapeLane } | undefined = undefined;

  constructor(
    private readonly ordering: Ordering = 'submission',
    private readonly keyOf: (spec: TaskSpec) => number | string = shapeKey,
  ) {}

  get isEmpty(): boolean {
    return this.all.every((lane) => lane.isEmpty);
  }

  /** For each lane that has tasks, demands that none of them is below. */
  get leastDemands(): Demands[] {
    return this.all
      .filter((lane) => !lane.isEmpty)
      .map(({ shape: { cores, workers, gpus, features }, leastSpace }) => ({
        cores,
        workers,
        gpus,
        features,
        ...leastSpace,
      }));
  }

  private get all(): ShapeLane[] {
    return [...this.byShape.values(), ...this.byObstacle.values()];
  }

  add(task: TaskId, spec: TaskSpec, order: number): void {
    if (spec !== this.lastAdded?.spec) {
      this.lastAdded = { spec, lane: this.laneFor(this.byShape, this.keyOf(spec), spec) };
    }
    this.lastAdded.lane.add(task, spec, order);
    this.lastAdded.lane.wake();
  }

  holds(spec: TaskSpec, order: number): boolean {
    return this.all.some((lane) => lane.holds(spec, order));
  }

  remove(spec: TaskSpec, order: number): void {
    const own = this.byShape.get(this.keyOf(spec));
    const isInOwn = this.byObstacle.size === 0 || own?.holds(spec, order);
    const holder = isInOwn ? own : [...this.byObstacle.values()].find((lane) => lane.holds(spec, order));
    holder?.remove(spec, order);
  }

  /** Starts a walk over the tasks that need at most this many cores. */
  rewind(maxCores: number = Infinity): void {
    const { awake } = this;
    this.leading = undefined;
    while (this.following.length > 0) {
      this.following.pop();
    }
    for (let index = awake.length - 1; index >= 0; index--) {
      const lane = awake[index] as ShapeLane;
      if (lane.isEmpty || lane.isAsleep) {
        this.unlist(lane, index);
      } else if (lane.shape.cores <= maxCores) {
        lane.hasPassedOver = false;
        lane.rewind();
        this.rejoinWalk(lane);
      }
    }
  }

  /** The next task of the walk, or `NONE`. */
  get task(): TaskId {
    return this.leading === undefined ? NONE : this.leading.task;
  }

  /** Of the walk's next task, which must exist. */
  get spec(): TaskSpec {
    return (this.leading as Lane).spec;
  }

  /** Of the walk's next task, which must exist. */
  get order(): number {
    return (this.leading as Lane).order;
  }

  /** Moves the walk on, given what an offer made of its present task, and the time until the first reservation. */
  advance(outcome: StartOutcome, offer?: Offer, gapUs: number = Infinity): void {
    const lane = this.leading as ShapeLane;
    if (outcome === 'started' || outcome === 'held') {
      lane.take();
    } else if (outcome === 'passed-over') {
      lane.hasPassedOver = true;
      this.passObstacle(lane, offer?.obstacle?.());
    } else {
      lane.hasPassedOver ||= outcome === 'reserved';
      passOver(lane, outcome, offer, gapUs);
      this.sleepIfHopeless(lane, offer);
    }
    if (lane.task === NONE || this.following.length > 0) {
      this.leading = this.following.pop();
      this.rejoinWalk(lane);
    }
  }

  private passObstacle(lane: Lane, obstacle: Obstacle | undefined): void {
    if (obstacle === undefined) {
      lane.skip();
      return;
    }
    const { task, spec, order } = lane;
    const laneOfLike = this.laneFor(this.byObstacle, `${shapeKey(spec)} ${obstacle.group}`, spec);
    if (laneOfLike === lane) {
      lane.skipAllWithout(obstacle.mostRoom());
    } else {
      laneOfLike.add(task, spec, order, obstacle.footprintBytes);
      laneOfLike.hasPassedOver = true;
      laneOfLike.wake();
      lane.take();
    }
  }

  private sleepIfHopeless(lane: ShapeLane, offer: Offer | undefined): void {
    const { features } = lane.shape;
    const isHopeless = lane.task === NONE && !lane.hasPassedOver;
    if (isHopeless && features.length > 0 && this.keyOf === shapeKey && offer?.watchWorkersWith !== undefined) {
      lane.isAsleep = true;
      offer.watchWorkersWith(features, lane.wake);
    }
  }

  private laneFor(lanes: Map<number | string, ShapeLane>, key: number | string, spec: TaskSpec): ShapeLane {
    return getOrCreate(lanes, key, () => new ShapeLane(this.ordering, key, spec, this.awake));
  }

  private rejoinWalk(lane: ShapeLane): void {
    if (lane.task === NONE) {
      return;
    }
    const leading = this.leading;
    if (leading === undefined) {
      this.leading = lane;
    } else if (precedes(leading, lane)) {
      this.follow(lane);
    } else {
      this.following.push(leading);
      this.leading = lane;
    }
  }

  private follow(lane: ShapeLane): void {
    const following = this.following;
    let index = following.push(lane) - 1;
    while (index > 0 && precedes(following[index - 1] as Lane, lane)) {
      following[index] = following[index - 1] as ShapeLane;
      index -= 1;
    }
    following[index] = lane;
  }

  private unlist(lane: ShapeLane, index: number): void {
    this.awake.splice(index, 1);
    lane.isListedAsAwake = false;
    const owner = this.byShape.get(lane.key) === lane ? this.byShape : this.byObstacle;
    // An offer may still wake a lane that was dropped earlier.
    if (lane.isEmpty && owner.get(lane.key) === lane) {
      this.lastAdded = undefined;
      owner.delete(lane.key);
    }
  }
}

/** For walks that visit tasks of every size, and so gain nothing by sorting them. Rewind it with no bound. */
export function singleLine(ordering: Ordering = 'submission'): Lanes {
  return new Lanes(ordering, () => 0);
}
