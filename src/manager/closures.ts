import { NodeSet } from '../support/node-set.js';
import { countUpTo, insertAt, Timeline } from '../support/timeline.js';
import type { Attempt } from './records.js';
import type { WorkerPool } from './worker-pool.js';
import type { WorkerRecord } from './worker-record.js';

/**
 * The spans for which reservations close workers to all other tasks. Each has a set of workers, by position, so a wide
 * reservation costs a later search no more than a narrow one.
 */
export class Closures {
  /** These three are in order of end. */
  private readonly endsUs: number[] = [];
  private readonly startsUs: number[] = [];
  private readonly sets: NodeSet[] = [];
  private longestUs: number = 0;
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
    this.longestUs = Math.max(this.longestUs, endUs - startUs);
    for (const { worker } of shares) {
      closed.add(worker.position);
      if (worker.freeCores > 0 && startUs < this.openUntilUs(worker)) {
        this.openCores.take(worker.freeCores, startUs, this.openUntilUs(worker));
        this.firstClosedUs.set(worker, startUs);
      }
    }
    const position = countUpTo(this.endsUs, endUs);
    insertAt(this.endsUs, position, endUs);
    insertAt(this.startsUs, position, startUs);
    insertAt(this.sets, position, closed);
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

  /** Makes `closed` the workers that are closed at any time in the span. */
  collect(fromUs: number, untilUs: number, closed: NodeSet): void {
    const { startsUs, endsUs, sets } = this;
    const lastEndUs = untilUs + this.longestUs;
    closed.clear();
    for (
      let index = countUpTo(endsUs, fromUs);
      index < sets.length && (endsUs[index] as number) <= lastEndUs;
      index++
    ) {
      if ((startsUs[index] as number) < untilUs) {
        closed.addAll(sets[index] as NodeSet);
      }
    }
  }
}
