import { NONE, type TaskId } from '../protocol/ids.js';
import type { TaskSpec } from '../protocol/task.js';
import type { Offer, Queue } from '../seams/queue.js';
import type { Ordering } from './lane.js';
import { type Lanes, singleLine } from './lanes.js';

/** Goes in order, and stops at the first task for which there is no room. */
export class FifoQueue implements Queue {
  private readonly line: Lanes;

  constructor(ordering: Ordering = 'submission') {
    this.line = singleLine(ordering);
  }

  add(task: TaskId, spec: TaskSpec, order: number): void {
    this.line.add(task, spec, order);
  }

  remove(_task: TaskId, spec: TaskSpec, order: number): void {
    this.line.remove(spec, order);
  }

  schedule(offer: Offer): void {
    const line = this.line;
    line.rewind();
    while (offer.freeCores > 0 && line.task !== NONE) {
      const outcome = offer.tryStart(line.task);
      if (outcome === 'no-room') {
        return;
      }
      line.advance(outcome, offer);
    }
  }
}
