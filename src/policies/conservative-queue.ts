import { NONE, type TaskId } from '../protocol/ids.js';
import { ANY_WORKERS, fitsWithin, hasFeatures, needsOnlyCores, type TaskSpec } from '../protocol/task.js';
import type { Booking, Calendar, Offer, Queue } from '../seams/queue.js';
import { type Lanes, singleLine } from './lanes.js';

/** Whether each fits wherever the other has ended, and leaves no gap. */
function areInterchangeable(left: TaskSpec, right: TaskSpec): boolean {
  return (
    left.workers === right.workers &&
    (left.workers === 1 || (left.workers === ANY_WORKERS && needsOnlyCores(left))) &&
    fitsWithin(left, right) &&
    fitsWithin(right, left) &&
    hasFeatures(left.features, right.features) &&
    hasFeatures(right.features, left.features)
  );
}

/**
 * Conservative backfilling. A task that arrives is booked for the earliest time that delays no other. When room comes
 * free, the bookings move up one by one in order of arrival, so none ever moves back.
 */
export class ConservativeQueue implements Queue {
  /** In order of arrival. */
  private readonly bookings: Map<TaskId, Booking> = new Map();
  private mayMoveUp: boolean = false;
  /** The tasks that have no booking yet. Interchangeable ones need none, since they would start in order anyway. */
  private readonly line: Lanes = singleLine();
  private readonly placesInLine: Map<TaskId, number> = new Map();
  private arrivals: number = 0;
  /** What all in the line are interchangeable with, if there is such a task. */
  private commonSpec: TaskSpec | undefined = undefined;

  add(task: TaskId, spec: TaskSpec): void {
    const common = this.placesInLine.size === 0 ? spec : this.commonSpec;
    this.commonSpec = common !== undefined && areInterchangeable(common, spec) ? common : undefined;
    this.placesInLine.set(task, this.arrivals);
    this.line.add(task, spec, this.arrivals++);
  }

  remove(task: TaskId, spec: TaskSpec): void {
    if (this.bookings.delete(task)) {
      this.mayMoveUp = true;
    } else {
      this.line.remove(spec, this.placesInLine.get(task) as number);
      this.placesInLine.delete(task);
    }
  }

  schedule(offer: Offer): void {
    if (this.bookings.size === 0 && this.commonSpec !== undefined) {
      this.startInOrder(offer);
      return;
    }
    const calendar = offer.calendar();
    for (this.line.rewind(); this.line.task !== NONE; this.line.advance('started')) {
      this.bookings.set(this.line.task, calendar.open(this.line.task));
    }
    this.placesInLine.clear();
    let waiting = [...this.bookings.values()];
    this.mayMoveUp = calendar.restore(waiting) || this.mayMoveUp;
    do {
      waiting = this.moveUpAndStart(waiting, calendar);
    } while (this.mayMoveUp);
  }

  private startInOrder(offer: Offer): void {
    const line = this.line;
    line.rewind();
    while (offer.freeCores > 0 && line.task !== NONE) {
      const outcome = offer.tryStart(line.task);
      if (outcome === 'no-room') {
        return;
      }
      if (outcome !== 'passed-over') {
        this.placesInLine.delete(line.task);
      }
      line.advance(outcome, offer);
    }
  }

  /** Returns those that still wait for their time. */
  private moveUpAndStart(waiting: readonly Booking[], calendar: Calendar): Booking[] {
    const hasRoomComeFree = this.mayMoveUp;
    this.mayMoveUp = false;
    return waiting.filter((booking) => {
      const hadRoom = booking.startUs !== Infinity;
      if (hasRoomComeFree || !hadRoom) {
        calendar.moveUp(booking);
      }
      const outcome = calendar.startIfDue(booking);
      if (outcome === 'started' || outcome === 'held') {
        this.bookings.delete(booking.task);
      }
      this.mayMoveUp ||= hadRoom && (outcome === 'held' || outcome === 'passed-over');
      return outcome === 'reserved';
    });
  }
}
