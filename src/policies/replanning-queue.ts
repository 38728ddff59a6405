import { NONE, type TaskId } from '../protocol/ids.js';
import { plannedUs, type TaskSpec } from '../protocol/task.js';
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
      reserved = this.reserveAheadOfNext(waiting, reserved, offer);
      const outcome = offer.tryStart(line.task);
      if (outcome === 'started' || outcome === 'held') {
        line.take();
      } else {
        waiting.push(line.task);
        line.skip();
      }
    }
  }

  /**
   * Reservations are costly, so each is put off until a task comes that the earlier ones do not stop, and that it or a
   * later one might. Returns how many of the waiting tasks then have had their turn.
   */
  private reserveAheadOfNext(waiting: readonly TaskId[], reservedSoFar: number, offer: Offer): number {
    const { task, spec } = this.line;
    const endUs = offer.nowUs + plannedUs(spec);
    let reserved = reservedSoFar;
    let mayCollide = waiting.length;
    while (reserved < mayCollide && offer.couldStart(task)) {
      while (reserved < mayCollide && offer.mayReserveBefore?.(waiting[mayCollide - 1] as TaskId, endUs) === false) {
        mayCollide -= 1;
      }
      if (reserved < mayCollide) {
        offer.reserve(waiting[reserved++] as TaskId);
      }
    }
    return reserved;
  }
}
