import { NONE, type TaskId } from '../protocol/ids.js';
import type { TaskSpec } from '../protocol/task.js';
import type { Offer, Queue } from '../seams/queue.js';
import type { Ordering } from './lane.js';
import { Lanes } from './lanes.js';

/** Goes in order, and passes over tasks that cannot start now. */
export class GreedyQueue implements Queue {
  private readonly lanes: Lanes;

  constructor(ordering: Ordering = 'submission') {
    this.lanes = new Lanes(ordering);
  }

  add(task: TaskId, spec: TaskSpec, order: number): void {
    this.lanes.add(task, spec, order);
  }

  remove(_task: TaskId, spec: TaskSpec, order: number): void {
    this.lanes.remove(spec, order);
  }

  schedule(offer: Offer): void {
    const lanes = this.lanes;
    lanes.rewind(offer.freeCores);
    while (offer.freeCores > 0 && lanes.task !== NONE) {
      lanes.advance(offer.tryStart(lanes.task), offer);
    }
  }
}
