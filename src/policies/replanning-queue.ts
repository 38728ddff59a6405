import { NONE, type TaskId } from '../protocol/ids.js';
import type { TaskSpec } from '../protocol/task.js';
import type { Offer, Queue } from '../seams/queue.js';
import { Lane } from './lane.js';

/**
 * Slurm's backfilling: by priority, each task starts or gets a reservation, down to a depth. Every pass plans afresh,
 * so a task that moves up may push a later one back.
 */
export class ReplanningQueue implements Queue {
  private readonly line: Lane = new Lane('priority');

  constructor(private readonly depth: number) {}

  add(task: TaskId, spec: TaskSpec, order: number): void {
    this.line.add(task, spec, order);
  }

  remove(_task: TaskId, spec: TaskSpec, order: number): void {
    this.line.remove(spec, order);
  }

  schedule(offer: Offer): void {
    const line = this.line;
    const waiting: TaskId[] = [];
    let reserved = 0;
    line.rewind();
    while (offer.freeCores > 0 && line.task !== NONE && waiting.length < this.depth) {
      // Reservations are costly, so each is put off until a task comes that the earlier ones do not stop.
      while (reserved < waiting.length && offer.couldStart(line.task)) {
        offer.reserve(waiting[reserved++] as TaskId);
      }
      const outcome = offer.tryStart(line.task);
      if (outcome === 'started' || outcome === 'held') {
        line.take();
      } else {
        waiting.push(line.task);
        line.skip();
      }
    }
  }
}
