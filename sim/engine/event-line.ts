export type Handler<Payload> = (payload: Payload) => void;

/** One place in the line's ring. It is reused, so that an event allocates nothing. */
class Place {
  timeUs: number = Infinity;
  sequence: number = 0;
  handler: Handler<never> | undefined = undefined;
  payload: unknown = undefined;
  next: Place = this;
}

/** Events that arrive in order of time, in a ring. It spares the queue the events that all wait equally long. */
export class EventLine {
  size: number = 0;
  private first: Place = new Place();
  /** The place after the last event. It is always empty. */
  private open: Place = this.first;
  private lastUs: number = 0;

  /** Infinity when the line is empty. */
  get firstTimeUs(): number {
    return this.first.timeUs;
  }

  get firstSequence(): number {
    return this.first.sequence;
  }

  /** Whether an event at this time would keep the line in order. */
  accepts(timeUs: number): boolean {
    return this.size === 0 || this.lastUs <= timeUs;
  }

  push<Payload>(timeUs: number, sequence: number, handler: Handler<Payload>, payload: Payload): void {
    const place = this.open;
    place.timeUs = timeUs;
    place.sequence = sequence;
    place.handler = handler;
    place.payload = payload;
    if (place.next === this.first) {
      place.next = new Place();
      place.next.next = this.first;
    }
    this.open = place.next;
    this.lastUs = timeUs;
    this.size += 1;
  }

  runFirst(): void {
    const place = this.first;
    const { handler, payload } = place;
    place.timeUs = Infinity;
    place.payload = undefined;
    this.size -= 1;
    if (this.size === 0) {
      // Starting again from the same place keeps a short line in the cache, however long the ring once grew.
      this.open = place;
    } else {
      this.first = place.next;
    }
    (handler as Handler<unknown>)(payload);
  }
}
