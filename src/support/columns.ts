const FIRST_CAPACITY = 16;

type Values = Uint8Array | Int32Array | Float64Array;

/**
 * One value for each dense id. Millions of tasks cost too much as objects, so tables keep columns. Each kind of column
 * has its own `get` and `set`, so that each stays specialised to its own array type.
 */
abstract class Column<OwnValues extends Values> {
  protected values: OwnValues;

  constructor(
    protected readonly unset: number = 0,
    protected capacity: number = FIRST_CAPACITY,
  ) {
    this.values = this.allocateUnset(capacity);
  }

  protected abstract allocate(capacity: number): OwnValues;

  protected growToHold(index: number): void {
    this.capacity = Math.max(index + 1, this.capacity * 2);
    const grown = this.allocateUnset(this.capacity);
    grown.set(this.values);
    this.values = grown;
  }

  private allocateUnset(capacity: number): OwnValues {
    const values = this.allocate(capacity);
    // Zeros that are never written take no memory.
    if (this.unset !== 0) {
      values.fill(this.unset);
    }
    return values;
  }
}

/** A state, a code or a flag, from 0 to 255. */
export class ByteColumn extends Column<Uint8Array> {
  get(index: number): number {
    return index < this.capacity ? (this.values[index] as number) : this.unset;
  }

  set(index: number, value: number): void {
    if (index >= this.capacity) {
      this.growToHold(index);
    }
    this.values[index] = value;
  }

  protected allocate(capacity: number): Uint8Array {
    return new Uint8Array(capacity);
  }
}

/** An id or a count, in 32 bits. */
export class IntColumn extends Column<Int32Array> {
  get(index: number): number {
    return index < this.capacity ? (this.values[index] as number) : this.unset;
  }

  set(index: number, value: number): void {
    if (index >= this.capacity) {
      this.growToHold(index);
    }
    this.values[index] = value;
  }

  /** Returns the sum. */
  add(index: number, amount: number): number {
    const sum = this.get(index) + amount;
    this.set(index, sum);
    return sum;
  }

  protected allocate(capacity: number): Int32Array {
    return new Int32Array(capacity);
  }
}

/** A time or a size, which may not fit in 32 bits. */
export class NumberColumn extends Column<Float64Array> {
  get(index: number): number {
    return index < this.capacity ? (this.values[index] as number) : this.unset;
  }

  set(index: number, value: number): void {
    if (index >= this.capacity) {
      this.growToHold(index);
    }
    this.values[index] = value;
  }

  protected allocate(capacity: number): Float64Array {
    return new Float64Array(capacity);
  }
}
