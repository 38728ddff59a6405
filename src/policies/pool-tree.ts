import type { PoolSettings } from '../settings.js';
import { Heap, NOT_IN_HEAP } from '../support/heap.js';
import { Lanes } from './lanes.js';

/** A pool or a task set, as its parent sees it. */
type Contender = Pool | TaskSet;

/** No one number orders siblings, so they all tie, and the pool's mode decides. */
export const SAME_KEY = 0;

function fairShare({ running, minShare, weight }: Contender): number {
  return running < minShare ? running / minShare : running / weight;
}

function precedesInFifo(left: Contender, right: Contender): boolean {
  return left.rank < right.rank;
}

function precedesInFair(left: Contender, right: Contender): boolean {
  const isLeftNeedy = left.running < left.minShare;
  const isRightNeedy = right.running < right.minShare;
  if (isLeftNeedy !== isRightNeedy) {
    return isLeftNeedy;
  }
  const lead = fairShare(right) - fairShare(left);
  return lead === 0 ? left.name < right.name : lead > 0;
}

/** The tasks of one stage in one pool. */
export class TaskSet {
  readonly name: string;
  readonly minShare: number = 0;
  readonly weight: number = 1;
  readonly lanes: Lanes = new Lanes();
  queued: number = 0;
  running: number = 0;
  heapIndex: number = NOT_IN_HEAP;
  /** The offer for which the walk over its lanes was begun. */
  lastOffer: number = 0;

  constructor(
    readonly parent: Pool,
    readonly stage: number,
    /** Its place under a FIFO parent. */
    public rank: number,
  ) {
    // Spark's own name for it, since ties go by name.
    this.name = `TaskSet_${stage}.0`;
  }
}

export class Pool {
  readonly name: string;
  readonly minShare: number;
  readonly weight: number;
  /** The children that have a task to try. The rest are in no list, and so cost nothing. */
  readonly contenders: Heap<Contender>;
  /** By stage. */
  readonly taskSets: Map<number, TaskSet> = new Map();
  /** Running tasks, its children's included. */
  running: number = 0;
  heapIndex: number = NOT_IN_HEAP;

  constructor(
    readonly parent: Pool | undefined,
    settings: Omit<PoolSettings, 'pools'>,
    readonly rank: number,
    readonly isOnDemand: boolean,
  ) {
    this.name = settings.name;
    this.minShare = settings.minShare;
    this.weight = settings.weight;
    this.contenders = new Heap(settings.mode === 'fair' ? precedesInFair : precedesInFifo);
  }
}

/** Enters a task set in the contest, with each pool above it that was out. */
export function enter(taskSet: TaskSet): void {
  let node: Contender = taskSet;
  while (node.parent !== undefined && node.heapIndex === NOT_IN_HEAP) {
    node.parent.contenders.add(node, SAME_KEY);
    node = node.parent;
  }
}

/** Takes a task set out of the contest, with each pool that this leaves with nothing to try. */
export function withdraw(taskSet: TaskSet): void {
  let node: Contender = taskSet;
  while (node.parent !== undefined) {
    node.parent.contenders.remove(node);
    if (node.parent.contenders.first !== undefined) {
      return;
    }
    node = node.parent;
  }
}

export function addRunning(taskSet: TaskSet, change: number): void {
  for (let node: Contender = taskSet; node.parent !== undefined; node = node.parent) {
    node.running += change;
    node.parent.contenders.update(node, SAME_KEY);
  }
}
