import { NONE } from '../../../src/protocol/ids.js';
import { IntColumn } from '../../../src/support/columns.js';

const encoder = new TextEncoder();

function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let position = start; position < end; position++) {
    hash = Math.imul(hash ^ (bytes[position] as number), 0x01000193);
  }
  return hash ^ (hash >>> 15);
}

/** Finds a name's number from the bytes between its quotes in a line of JSON, without making a string of them. */
export class NameIndex {
  /** Each is the position of an entry, or `NONE`. At most half are in use. */
  private slots: Int32Array = new Int32Array(64).fill(NONE);
  private pool: Uint8Array = new Uint8Array(1024);
  /** Entry n has the bytes of the pool from start n to start n + 1. */
  private readonly starts: IntColumn = new IntColumn();
  private readonly numbers: IntColumn = new IntColumn();
  private count: number = 0;

  constructor(names: readonly string[] = []) {
    for (const [number, name] of names.entries()) {
      this.define(name, number);
    }
  }

  /** `NONE` for a name that it does not have. */
  find(bytes: Uint8Array, start: number, end: number): number {
    const entry = this.slots[this.slotFor(bytes, start, end)] as number;
    return entry === NONE ? NONE : this.numbers.get(entry);
  }

  numberOf(name: string): number {
    const end = this.spell(name);
    return this.find(this.pool, this.starts.get(this.count), end);
  }

  /** A name keeps the first number that it is given. */
  define(name: string, number: number): void {
    const end = this.spell(name);
    const slot = this.slotFor(this.pool, this.starts.get(this.count), end);
    if (this.slots[slot] === NONE) {
      this.slots[slot] = this.count;
      this.numbers.set(this.count, number);
      this.starts.set(++this.count, end);
    }
    if (2 * this.count > this.slots.length) {
      this.slots = new Int32Array(4 * this.slots.length).fill(NONE);
      for (let entry = 0; entry < this.count; entry++) {
        this.slots[this.slotFor(this.pool, this.starts.get(entry), this.starts.get(entry + 1))] = entry;
      }
    }
  }

  /** Writes the name after the pool's last entry, and returns where it ends. */
  private spell(name: string): number {
    const text = JSON.stringify(name).slice(1, -1);
    const start = this.starts.get(this.count);
    const mostBytes = start + 3 * text.length;
    if (mostBytes > this.pool.length) {
      const larger = new Uint8Array(2 * mostBytes);
      larger.set(this.pool);
      this.pool = larger;
    }
    return start + encoder.encodeInto(text, this.pool.subarray(start)).written;
  }

  /** The slot that has the name, or the empty one where it belongs. */
  private slotFor(bytes: Uint8Array, start: number, end: number): number {
    const mask = this.slots.length - 1;
    let slot = hashOf(bytes, start, end) & mask;
    while (this.slots[slot] !== NONE && !this.matches(this.slots[slot] as number, bytes, start, end)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private matches(entry: number, bytes: Uint8Array, start: number, end: number): boolean {
    const offset = this.starts.get(entry) - start;
    if (this.starts.get(entry + 1) !== end + offset) {
      return false;
    }
    for (let position = start; position < end; position++) {
      if (this.pool[position + offset] !== bytes[position]) {
        return false;
      }
    }
    return true;
  }
}
