const NO_SLOT = -1;

const DIGIT_BITS = 5;
const DIGIT_VALUES = 32;
/** Bitwise operators take 32 bits, so a time is split in two halves of six digits. */
const DIGITS_PER_HALF = 6;
const HALF_RANGE = 0x40000000;
const FIRST_CAPACITY = 64;
const PLACES = 12;
/** Later times, which no run reaches, share this one's bucket. */
const LAST_FILED_US = 0x100000000000000;

/** An event is three numbers in a row. */
enum Field {
  TimeUs,
  Sequence,
  NextInBucket,
  Count,
}

/** The bucket for the highest digit in which two halves differ. */
function bucketInHalf(half: number, floorHalf: number): number {
  const highestBit = 31 - Math.clz32((half ^ floorHalf) | 1);
  const place = (highestBit / DIGIT_BITS) | 0;
  return place * DIGIT_VALUES + ((half >> (place * DIGIT_BITS)) & (DIGIT_VALUES - 1));
}

function highHalf(timeUs: number): number {
  return (timeUs / HALF_RANGE) | 0;
}

function lowHalf(timeUs: number): number {
  return timeUs & (HALF_RANGE - 1);
}

/**
 * Orders event slots by time, and then by when they were pushed. It is a radix heap, whose cost does not grow with the
 * number of events.
 *
 * No event is earlier than the floor, which follows the clock. Write both times in base 32: an event lies in the bucket
 * for the highest place in which it differs from the floor, and for its digit there. So buckets are in order of time,
 * and far events share wide ones. When the floor enters a bucket, its events are spread over narrower ones.
 */
export class EventQueue {
  size: number = 0;
  /** `NO_SLOT` when the queue is empty. */
  firstSlot: number = NO_SLOT;
  firstTimeUs: number = Infinity;
  private floorUs: number = 0;
  /** By slot. */
  private events: Float64Array = new Float64Array(FIRST_CAPACITY * Field.Count);
  // By bucket. Each is a list of slots, in the order in which they came.
  private readonly heads: Int32Array = new Int32Array(PLACES * DIGIT_VALUES);
  private readonly tails: Int32Array = new Int32Array(PLACES * DIGIT_VALUES);
  private readonly earliest: Int32Array = new Int32Array(PLACES * DIGIT_VALUES);
  /** For each place, a bit for each digit whose bucket holds an event. */
  private readonly occupied: Int32Array = new Int32Array(PLACES);

  get firstSequence(): number {
    return this.events[this.firstSlot * Field.Count + Field.Sequence] as number;
  }

  /** `sequence` is higher than any in the queue, so the new event loses every tie. */
  readonly push = (timeUs: number, sequence: number, slot: number): void => {
    if (timeUs < this.floorUs) {
      this.refileAll(timeUs, () => true);
    }
    const row = slot * Field.Count;
    if (row >= this.events.length) {
      this.growToHold(row);
    }
    this.events[row + Field.TimeUs] = timeUs;
    this.events[row + Field.Sequence] = sequence;
    this.file(slot, timeUs);
    if (this.size++ === 0 || timeUs < this.firstTimeUs) {
      this.firstSlot = slot;
      this.firstTimeUs = timeUs;
    }
  };

  readonly removeFirst = (): void => {
    const { firstSlot, firstTimeUs } = this;
    const bucket = this.firstBucket();
    const head = this.heads[bucket] as number;
    const second = this.nextAfter(head);
    this.size -= 1;
    if (head === firstSlot && second !== NO_SLOT && this.timeUsOf(second) === firstTimeUs) {
      this.heads[bucket] = second;
      this.earliest[bucket] = second;
      this.firstSlot = second;
      return;
    }
    this.floorUs = Math.min(firstTimeUs, LAST_FILED_US);
    this.vacate(bucket);
    for (let slot = head; slot !== NO_SLOT; ) {
      const next = this.nextAfter(slot);
      if (slot !== firstSlot) {
        this.file(slot, this.timeUsOf(slot));
      }
      slot = next;
    }
    this.findFirst();
  };

  /** Drops the events whose slots fail the test. */
  retain(keep: (slot: number) => boolean): void {
    this.refileAll(this.floorUs, keep);
  }

  private file(slot: number, timeUs: number): void {
    const bucket = this.bucketFor(timeUs);
    const place = bucket >> DIGIT_BITS;
    const digitBit = 1 << (bucket & (DIGIT_VALUES - 1));
    const digitBits = this.occupied[place] as number;
    if ((digitBits & digitBit) === 0) {
      this.occupied[place] = digitBits | digitBit;
      this.heads[bucket] = slot;
      this.earliest[bucket] = slot;
    } else {
      this.link(this.tails[bucket] as number, slot);
      if (timeUs < this.timeUsOf(this.earliest[bucket] as number)) {
        this.earliest[bucket] = slot;
      }
    }
    this.tails[bucket] = slot;
    this.link(slot, NO_SLOT);
  }

  private bucketFor(timeUs: number): number {
    const filedUs = Math.min(timeUs, LAST_FILED_US);
    const high = highHalf(filedUs);
    const floorHigh = highHalf(this.floorUs);
    if (high === floorHigh) {
      return bucketInHalf(lowHalf(filedUs), lowHalf(this.floorUs));
    }
    return DIGITS_PER_HALF * DIGIT_VALUES + bucketInHalf(high, floorHigh);
  }

  /** The queue must not be empty. */
  private firstBucket(): number {
    let place = 0;
    while (this.occupied[place] === 0) {
      place += 1;
    }
    const digitBits = this.occupied[place] as number;
    const lowestBit = digitBits & ~(digitBits - 1);
    return place * DIGIT_VALUES + 31 - Math.clz32(lowestBit);
  }

  private vacate(bucket: number): void {
    const place = bucket >> DIGIT_BITS;
    this.occupied[place] = (this.occupied[place] as number) & ~(1 << (bucket & (DIGIT_VALUES - 1)));
  }

  private findFirst(): void {
    this.firstSlot = this.size === 0 ? NO_SLOT : (this.earliest[this.firstBucket()] as number);
    this.firstTimeUs = this.size === 0 ? Infinity : this.timeUsOf(this.firstSlot);
  }

  private timeUsOf(slot: number): number {
    return this.events[slot * Field.Count + Field.TimeUs] as number;
  }

  private nextAfter(slot: number): number {
    return (this.events[slot * Field.Count + Field.NextInBucket] as number) | 0;
  }

  private link(slot: number, next: number): void {
    this.events[slot * Field.Count + Field.NextInBucket] = next;
  }

  private growToHold(row: number): void {
    const grown = new Float64Array(2 * row);
    grown.set(this.events);
    this.events = grown;
  }

  private refileAll(floorUs: number, keep: (slot: number) => boolean): void {
    const slots: number[] = [];
    while (slots.length < this.size) {
      const bucket = this.firstBucket();
      for (let slot = this.heads[bucket] as number; slot !== NO_SLOT; slot = this.nextAfter(slot)) {
        slots.push(slot);
      }
      this.vacate(bucket);
    }
    const kept = slots.filter(keep);
    this.floorUs = floorUs;
    this.size = kept.length;
    for (const slot of kept) {
      this.file(slot, this.timeUsOf(slot));
    }
    this.findFirst();
  }
}
