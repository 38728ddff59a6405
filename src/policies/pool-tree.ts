import type { PoolSettings } from '../settings.js';
import { Contest, Entrant } from './contest.js';
import { Lanes } from './lanes.js';
import { type LeastDemand, NO_DEMAND } from './least-demand.js';

/** A pool or a task set, as its parent sees it. */
export type Contender = Pool | TaskSet;

function fairShare({ running, minShare, weight }: Contender): number {
  return running < minShare ? running / minShare : running / weight;
}

function compareInFifo(left: Contender, right: Contender): number {
  return left.rank - right.rank;
}

function compareNames(left: string, right: string): number {
  if (left === right) {
    return 0;
  }
  return left < right ? -1 : 1;
}

function compareInFair(left: Contender, right: Contender): number {
  const isLeftNeedy = left.running < left.minShare;
  const isRightNeedy = right.running < right.minShare;
  if (isLeftNeedy !== isRightNeedy) {
    return isLeftNeedy ? -1 : 1;
  }
  return fairShare(left) - fairShare(right) || compareNames(left.name, right.name);
}

/** The tasks of one stage in one pool. */
export class TaskSet extends Entrant<Contender> {
  readonly name: string;
  readonly minShare: number = 0;
  readonly weight: number = 1;
  readonly lanes: Lanes = new Lanes();
  /** It may be too low, since it is raised only when an offer has tried all the tasks. */
  demand: LeastDemand = NO_DEMAND;
  /** Since `demand` was last raised. */
  hasLostTasks: boolean = false;
  queued: number = 0;
  running: number = 0;
  /** The offers in which the walk over its lanes was last begun, and last ended. */
  begunInOffer: number = 0;
  endedInOffer: number = 0;

  constructor(
    readonly parent: Pool,
    readonly stage: number,
    /** Its place under a FIFO parent. */
    public rank: number,
  ) {
    super();
    // Spark's own name for it, since ties go by name.
    this.name = `TaskSet_${stage}.0`;
  }

  get hasQueued(): boolean {
    return this.queued > 0;
  }
}

export class Pool extends Entrant<Contender> {
  readonly name: string;
  readonly minShare: number;
  readonly weight: number;
  readonly mode: PoolSettings['mode'];
  /** The children that have a task to try. The rest are in no list, and so cost nothing. */
  readonly contenders: Contest<Contender>;
  /** By stage. */
  readonly taskSets: Map<number, TaskSet> = new Map();
  /** Running tasks, its children's included. */
  running: number = 0;
  /** How many pools are above it. */
  readonly depth: number;

  constructor(
    readonly parent: Pool | undefined,
    settings: Omit<PoolSettings, 'pools'>,
    readonly rank: number,
    readonly isOnDemand: boolean,
  ) {
    super();
    this.name = settings.name;
    this.minShare = settings.minShare;
    this.weight = settings.weight;
    this.mode = settings.mode;
    this.depth = parent === undefined ? 0 : parent.depth + 1;
    this.contenders = new Contest(settings.mode === 'fair' ? compareInFair : compareInFifo);
  }

  get hasQueued(): boolean {
    return this.contenders.size > 0;
  }

  get demand(): LeastDemand {
    return this.contenders.demand;
  }
}

/** After a change to a task set's tasks or demand, puts it and the pools above it where they now belong. */
export function reseat(taskSet: TaskSet): void {
  for (let node: Contender = taskSet; node.parent !== undefined; node = node.parent) {
    node.parent.contenders.withdraw(node);
    if (node.hasQueued) {
      node.parent.contenders.enter(node);
    }
  }
}

export function addRunning(taskSet: TaskSet, change: number): void {
  for (let node: Contender = taskSet; node.parent !== undefined; node = node.parent) {
    const { contenders, mode } = node.parent;
    const mayMove = node.isEntered && mode === 'fair' && contenders.size > 1;
    if (mayMove) {
      contenders.withdraw(node);
    }
    node.running += change;
    if (mayMove) {
      contenders.enter(node);
    }
  }
}
