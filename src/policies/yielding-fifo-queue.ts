import { NONE, type TaskId } from '../protocol/ids.js';
import type { TaskSpec } from '../protocol/task.js';
import type { Offer, Queue } from '../seams/queue.js';
import type { Ordering } from './lane.js';
import { type Lanes, singleLine } from './lanes.js';

/** The rest of an array that has gone to the back. */
interface Rest {
  readonly array: TaskId;
  readonly lane: Lanes;
  readonly priority: number;
  /** Among those of its priority, it stands just ahead of the task with this place in the order of submission. */
  readonly aheadOfOrder: number;
}

function arrayOf(spec: TaskSpec): TaskId {
  return spec.array?.first ?? NONE;
}

/** As `FifoQueue`, but when a task of an array starts and the next does not fit, the rest go behind their equals. */
export class YieldingFifoQueue implements Queue {
  private readonly line: Lanes;
  /** By array, in the order in which they went to the back. */
  private readonly rests: Map<TaskId, Rest> = new Map();
  /** Until a rest has one, they need no sorting. */
  private hasPriorities: boolean = false;

  constructor(private readonly ordering: Ordering = 'submission') {
    this.line = singleLine(ordering);
  }

  add(task: TaskId, spec: TaskSpec, order: number): void {
    (this.rests.get(arrayOf(spec))?.lane ?? this.line).add(task, spec, order);
  }

  remove(_task: TaskId, spec: TaskSpec, order: number): void {
    const lane = this.rests.get(arrayOf(spec))?.lane;
    (lane?.holds(spec, order) ? lane : this.line).remove(spec, order);
  }

  schedule(offer: Offer): void {
    let hasYielded = true;
    while (hasYielded) {
      hasYielded = this.startUntilBlocked(offer);
    }
  }

  /** Returns whether it ended by sending an array to the back. */
  private startUntilBlocked(offer: Offer): boolean {
    const rests = this.inOrder();
    let rest = this.nextRest(rests);
    let startedArray = NONE;
    this.line.rewind();
    while (rest !== undefined || this.line.task !== NONE) {
      const isLineFirst = this.line.task !== NONE && (rest === undefined || this.isLineAheadOf(rest));
      const lane = isLineFirst ? this.line : (rest as Rest).lane;
      const array = arrayOf(lane.spec);
      const outcome = offer.freeCores > 0 ? offer.tryStart(lane.task) : 'no-room';
      if (outcome === 'no-room') {
        const yields = array !== NONE && array === startedArray;
        if (yields) {
          this.sendToBack(array, lane, offer.nextOrder);
        }
        return yields;
      }
      startedArray = outcome === 'started' ? array : NONE;
      lane.advance(outcome, offer);
      if (!isLineFirst && lane.task === NONE) {
        rest = this.nextRest(rests);
      }
    }
    return false;
  }

  private inOrder(): Iterator<Rest, undefined> {
    const rests = this.rests.values();
    return this.hasPriorities ? [...rests].sort((left, right) => right.priority - left.priority).values() : rests;
  }

  private isLineAheadOf({ priority, aheadOfOrder }: Rest): boolean {
    const own = this.priorityOf(this.line.spec);
    return own === priority ? this.line.order < aheadOfOrder : own > priority;
  }

  private priorityOf(spec: TaskSpec): number {
    return this.ordering === 'priority' ? spec.priority : 0;
  }

  private nextRest(rests: Iterator<Rest, undefined>): Rest | undefined {
    let rest = rests.next().value;
    while (rest?.lane.isEmpty) {
      this.rests.delete(rest.array);
      rest = rests.next().value;
    }
    rest?.lane.rewind();
    return rest;
  }

  private sendToBack(array: TaskId, from: Lanes, aheadOfOrder: number): void {
    const priority = this.priorityOf(from.spec);
    this.hasPriorities ||= priority !== 0;
    const lane = this.rests.get(array)?.lane ?? singleLine();
    while (from !== lane && from.task !== NONE && arrayOf(from.spec) === array) {
      lane.add(from.task, from.spec, from.order);
      from.advance('started');
    }
    this.rests.delete(array);
    this.rests.set(array, { array, lane, priority, aheadOfOrder });
  }
}
