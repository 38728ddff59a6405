import { totalCores } from '../protocol/capacity.js';
import { NONE, type TaskId } from '../protocol/ids.js';
import type { TaskSpec } from '../protocol/task.js';
import type { Offer, Queue } from '../seams/queue.js';
import type { Ordering } from './lane.js';
import { Lanes, singleLine } from './lanes.js';

/** EASY backfilling: the first task that does not fit gets a reservation, and any that leaves it intact may start. */
export class EasyQueue implements Queue {
  /** Every task is in both: the line finds the first, and the lanes find those that may fill a gap. */
  private readonly line: Lanes = singleLine();
  private readonly lanes: Lanes;

  /** `backfillOrder` is the order in which the tasks behind the first are tried. */
  constructor(backfillOrder: Ordering = 'submission') {
    this.lanes = new Lanes(backfillOrder);
  }

  add(task: TaskId, spec: TaskSpec, order: number): void {
    this.line.add(task, spec, order);
    this.lanes.add(task, spec, order);
  }

  remove(_task: TaskId, spec: TaskSpec, order: number): void {
    this.line.remove(spec, order);
    this.lanes.remove(spec, order);
  }

  schedule(offer: Offer): void {
    const { line, lanes } = this;
    line.rewind();
    while (offer.freeCores > 0 && line.task !== NONE) {
      const outcome = offer.tryStart(line.task);
      if (outcome === 'started' || outcome === 'held') {
        lanes.remove(line.spec, line.order);
        line.advance(outcome);
      } else if (this.backfillBehind(line.task, offer)) {
        return;
      } else {
        line.advance('passed-over', outcome === 'passed-over' ? offer : undefined);
      }
    }
  }

  /** Returns false if the task waits for something that a reservation cannot give it. */
  private backfillBehind(first: TaskId, offer: Offer): boolean {
    const { line, lanes } = this;
    lanes.rewind(offer.freeCores);
    if (lanes.task === NONE) {
      return true;
    }
    const reservedUs = offer.reserve(first);
    if (reservedUs === NONE) {
      return false;
    }
    while (offer.freeCores > 0 && lanes.task !== NONE) {
      const outcome = totalCores(lanes.spec) > offer.freeCores ? 'no-room' : offer.tryStart(lanes.task);
      if (outcome === 'started' || outcome === 'held') {
        line.remove(lanes.spec, lanes.order);
      }
      lanes.advance(outcome, offer, reservedUs - offer.nowUs);
    }
    return true;
  }
}
