/** An amount that changes in steps, from now on. Spans include their start and not their end. */
export class Timeline {
  private readonly timesUs: number[] = [];
  private readonly amounts: number[] = [];
  /** The arrays never shrink, so that a timeline can be redrawn in every pass without allocating. */
  private stepCount: number = 0;

  get size(): number {
    return this.stepCount;
  }

  restart(nowUs: number, amount: number): void {
    this.timesUs[0] = nowUs;
    this.amounts[0] = amount;
    this.stepCount = 1;
  }

  /** Adds to the amount for good, at a time that is not before the last step. */
  rise(atUs: number, by: number): void {
    const last = this.stepCount - 1;
    const step = this.timesUs[last] === atUs ? last : this.stepCount++;
    this.timesUs[step] = atUs;
    this.amounts[step] = (this.amounts[last] as number) + by;
  }

  leastBetween(fromUs: number, untilUs: number): number {
    let least = Infinity;
    for (let step = this.stepAt(fromUs); step < this.stepCount && (this.timesUs[step] as number) < untilUs; step++) {
      least = Math.min(least, this.amounts[step] as number);
    }
    return least;
  }

  /** The start of the first span of this length that has the amount throughout, or Infinity. */
  firstSpanWith(amount: number, lengthUs: number): number {
    return this.firstSpanFrom(this.timesUs[0] as number, amount, lengthUs);
  }

  /** As `firstSpanWith`, for a span that starts at `fromUs` or later, and before `beforeUs`. */
  firstSpanFrom(fromUs: number, amount: number, lengthUs: number, beforeUs: number = Infinity): number {
    return fromUs < beforeUs ? this.findSpan(fromUs, beforeUs, Infinity, amount, lengthUs) : Infinity;
  }

  /** As `firstSpanWith`, for one who has taken the amount from `takenUs` on already. It is at most that time. */
  firstSpanBefore(takenUs: number, amount: number, lengthUs: number): number {
    return Math.min(takenUs, this.findSpan(this.timesUs[0] as number, takenUs, takenUs, amount, lengthUs));
  }

  take(amount: number, fromUs: number, untilUs: number): void {
    const first = this.splitAt(fromUs);
    const end = untilUs === Infinity ? this.stepCount : this.splitAt(untilUs);
    for (let step = first; step < end; step++) {
      this.amounts[step] = (this.amounts[step] as number) - amount;
    }
  }

  /** A span that reaches `enoughUs` counts as long enough. */
  private findSpan(fromUs: number, beforeUs: number, enoughUs: number, amount: number, lengthUs: number): number {
    const { timesUs, amounts, stepCount } = this;
    let startUs = Infinity;
    let stopUs = beforeUs;
    for (let step = this.stepAt(fromUs); step < stepCount && (timesUs[step] as number) < stopUs; step++) {
      if ((amounts[step] as number) < amount) {
        startUs = Infinity;
        stopUs = beforeUs;
      } else if (startUs === Infinity) {
        startUs = Math.max(fromUs, timesUs[step] as number);
        stopUs = Math.min(enoughUs, startUs + lengthUs);
      }
    }
    return startUs;
  }

  private stepAt(timeUs: number): number {
    return countUpTo(this.timesUs, timeUs, this.stepCount) - 1;
  }

  /** Returns the step that begins at this time, after making one if need be. */
  private splitAt(timeUs: number): number {
    const { timesUs, amounts } = this;
    const holder = this.stepAt(timeUs);
    if (timesUs[holder] === timeUs) {
      return holder;
    }
    for (let step = this.stepCount++; step > holder; step--) {
      timesUs[step] = timesUs[step - 1] as number;
      amounts[step] = amounts[step - 1] as number;
    }
    timesUs[holder + 1] = timeUs;
    return holder + 1;
  }
}

/** How many of the first `length` numbers, which ascend, are at most `bound`. */
export function countUpTo(ascending: readonly number[], bound: number, length: number = ascending.length): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ascending[middle] as number) <= bound) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/** Unlike `splice`, it makes no list of what it removed. */
export function insertAt<Item>(items: Item[], position: number, item: Item): void {
  for (let to = items.length; to > position; to--) {
    items[to] = items[to - 1] as Item;
  }
  items[position] = item;
}
