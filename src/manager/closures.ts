import { NodeSet } from '../support/node-set.js';
import type { SlidingUnion } from '../support/sliding-union.js';
import { countUpTo, insertAt, Timeline } from '../support/timeline.js';
import type { Attempt } from './records.js';
import type { WorkerPool } from './worker-pool.js';
import type { WorkerRecord } from './worker-record.js';

/**
 * The spans for which reservations close workers to all other tasks. Each has a set of workers, by position, so a wide
 * reservation costs a later search no more than a narrow one.
 */
export class Closures {
  /** The workers that are closed from each time until the next. */
  private readonly timesUs: number[] = [];
  private readonly sets: NodeSet[] = [];
  /** When each worker is first closed. Only those that have a core free are listed, since no task can start on others. */
  private readonly firstClosedUs: Map<WorkerRecord, number> = new Map();
  /** Of the cores that are free now, those whose workers have not yet been closed. */
  private readonly openCores: Timeline = new Timeline();

  constructor(
    private readonly nowUs: number,
    private readonly workers: WorkerPool,
  ) {
    this.openCores.restart(nowUs, workers.freeCores);
  }

  get isEmpty(): boolean {
    return this.sets.length === 0;
  }

  /** Returns the workers as a set. */
  add(shares: readonly { readonly worker: WorkerRecord }[], startUs: number, endUs: number): NodeSet {
    const closed = new NodeSet(this.workers.all.length);
    if (this.isEmpty) {
      this.timesUs.push(this.nowUs);
      this.sets.push(new NodeSet(this.workers.all.length));
    }
    for (const { worker } of shares) {
      closed.add(worker.position);
      if (worker.freeCores > 0 && startUs < this.openUntilUs(worker)) {
        this.openCores.take(worker.freeCores, startUs, this.openUntilUs(worker));
        this.firstClosedUs.set(worker, startUs);
      }
    }
    const first = this.splitAt(startUs);
    const end = this.splitAt(endUs);
    for (let step = first; step < end; step++) {
      (this.sets[step] as NodeSet).addAll(closed);
    }
    return closed;
  }

  started({ worker, cores }: Attempt): void {
    this.openCores.take(cores, this.nowUs, this.openUntilUs(worker));
  }

  /** Of a worker that has had a core free. */
  openUntilUs(worker: WorkerRecord): number {
    return this.firstClosedUs.get(worker) ?? Infinity;
  }

  /** The most cores that a task could have from now until then. */
  coresOpenUntil(untilUs: number): number {
    return this.openCores.leastBetween(this.nowUs, untilUs);
  }

  /** Makes `closed` the workers that are closed at any time in the span. One of no length counts as its first moment. */
  collect(fromUs: number, lengthUs: number, window: SlidingUnion, closed: NodeSet): void {
    const lastUs = fromUs + Math.max(0, lengthUs - 1);
    window.moveTo(this.sets, countUpTo(this.timesUs, fromUs) - 1, countUpTo(this.timesUs, lastUs), closed);
  }

  /** Returns the step that begins at this time, after making one if need be. */
  private splitAt(timeUs: number): number {
    const holder = countUpTo(this.timesUs, timeUs) - 1;
    if (this.timesUs[holder] === timeUs) {
      return holder;
    }
    const copy = new NodeSet(this.workers.all.length);
    copy.addAll(this.sets[holder] as NodeSet);
    insertAt(this.timesUs, holder + 1, timeUs);
    insertAt(this.sets, holder + 1, copy);
    return holder + 1;
  }
}
