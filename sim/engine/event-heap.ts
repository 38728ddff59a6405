/** An event is three numbers in a row. */
enum Field {
  TimeUs,
  Sequence,
  Slot,
  Count,
}

/** Four children to a node make a shallower heap than two, and they lie side by side. */
const ARITY = 4;
const FIRST_CAPACITY = 64;

function precedes(events: Float64Array, one: number, other: number): boolean {
  const oneUs = events[one] as number;
  const otherUs = events[other] as number;
  if (oneUs !== otherUs) {
    return oneUs < otherUs;
  }
  return (events[one + Field.Sequence] as number) < (events[other + Field.Sequence] as number);
}

function copyEvent(events: Float64Array, from: number, to: number): void {
  events[to] = events[from] as number;
  events[to + Field.Sequence] = events[from + Field.Sequence] as number;
  events[to + Field.Slot] = events[from + Field.Slot] as number;
}

/** Orders event slots by time, and then by when they were pushed. */
export class EventHeap {
  size: number = 0;
  /** Past the last event, every time and sequence is Infinity, and there is room for a node's children. */
  private events: Float64Array = new Float64Array(FIRST_CAPACITY * Field.Count).fill(Infinity);

  /** Infinity when the heap is empty. */
  get firstTimeUs(): number {
    return this.events[Field.TimeUs] as number;
  }

  get firstSequence(): number {
    return this.events[Field.Sequence] as number;
  }

  get firstSlot(): number {
    return (this.events[Field.Slot] as number) | 0;
  }

  /** `sequence` is higher than any in the heap, so the new event loses every tie. */
  push(timeUs: number, sequence: number, slot: number): void {
    if ((this.size + ARITY) * Field.Count >= this.events.length) {
      this.grow();
    }
    const events = this.events;
    let index = this.size++;
    while (index > 0) {
      const parent = (index - 1) >> 2;
      if ((events[parent * Field.Count] as number) <= timeUs) {
        break;
      }
      copyEvent(events, parent * Field.Count, index * Field.Count);
      index = parent;
    }
    const place = index * Field.Count;
    events[place + Field.TimeUs] = timeUs;
    events[place + Field.Sequence] = sequence;
    events[place + Field.Slot] = slot;
  }

  removeFirst(): void {
    const events = this.events;
    const last = --this.size * Field.Count;
    let hole = 0;
    for (let first = Field.Count; first < last; first = hole * ARITY + Field.Count) {
      const second = first + Field.Count;
      const third = second + Field.Count;
      const fourth = third + Field.Count;
      const left = precedes(events, second, first) ? second : first;
      const right = precedes(events, fourth, third) ? fourth : third;
      const least = precedes(events, right, left) ? right : left;
      if (!precedes(events, least, last)) {
        break;
      }
      copyEvent(events, least, hole);
      hole = least;
    }
    copyEvent(events, last, hole);
    events[last + Field.TimeUs] = Infinity;
    events[last + Field.Sequence] = Infinity;
  }

  /** Drops the events whose slots fail the test. */
  retain(keep: (slot: number) => boolean): void {
    const events = this.events;
    const kept: { timeUs: number; sequence: number; slot: number }[] = [];
    for (let place = 0; place < this.size * Field.Count; place += Field.Count) {
      const slot = (events[place + Field.Slot] as number) | 0;
      if (keep(slot)) {
        kept.push({ timeUs: events[place] as number, sequence: events[place + Field.Sequence] as number, slot });
      }
    }
    events.fill(Infinity, 0, this.size * Field.Count);
    this.size = 0;
    for (const { timeUs, sequence, slot } of kept.sort((a, b) => a.sequence - b.sequence)) {
      this.push(timeUs, sequence, slot);
    }
  }

  private grow(): void {
    const grown = new Float64Array(this.events.length * 2).fill(Infinity);
    grown.set(this.events);
    this.events = grown;
  }
}
