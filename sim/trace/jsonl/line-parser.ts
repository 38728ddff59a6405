import { NONE } from '../../../src/protocol/ids.js';
import { type FieldLayout, type FieldType, RECORD_LAYOUTS, SLOTS } from '../layout.js';
import { RecordKind } from '../record.js';
import type { Trace } from '../trace.js';
import { NameIndex } from './name-index.js';

type NameType = Exclude<FieldType, 'number' | readonly string[]>;

/** Where the parser finds the numbers of one type of name. */
interface Numbering {
  readonly index: NameIndex;
  /** For a name that the index lacks. */
  numberFor(name: string): number;
}

interface FieldPlan {
  readonly layout: FieldLayout;
  /** An index into `SLOTS`. */
  readonly slot: number;
  /** All that comes before its value. */
  readonly opening: Uint8Array;
  /** Undefined for a number. */
  readonly index: NameIndex | undefined;
}

const [CODE, REASON] = [SLOTS.indexOf('code'), SLOTS.indexOf('reason')];
const BYTE = { newline: 0x0a, space: 0x20, quote: 0x22, zero: 0x30, nine: 0x39, backslash: 0x5c, brace: 0x7d } as const;
const MOST_EXACT_DIGITS = 15;

const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);
const LINE_START = bytesOf('{"timeUs":');
const KIND_START = bytesOf(',"kind":"');

/** Turns the lines of `trace.jsonl` back into records, and commits them to a trace. */
export class TraceLineParser {
  private readonly kinds: NameIndex = new NameIndex(Object.values(RECORD_LAYOUTS).map(({ name }) => name));
  private readonly sides: Uint8Array[] = Object.values(RECORD_LAYOUTS).map(({ side }) => bytesOf(`,"side":"${side}"`));
  private readonly plans: FieldPlan[][];
  private readonly numbers: Float64Array = new Float64Array(SLOTS.length);
  private position: number = 0;

  constructor(
    private readonly trace: Trace,
    private readonly clock: { nowUs: number },
    private readonly numberings: Readonly<Record<NameType, Numbering>>,
  ) {
    this.plans = Object.values(RECORD_LAYOUTS).map(({ fields }) => fields.map((field) => this.plan(field)));
  }

  /**
   * Takes a line that is just as the writer makes it and has no new name, several times faster than `JSON.parse`.
   * Returns where the next line starts, or `NONE` if this one is for `addEntry`. It must end in a newline.
   */
  addBytes(bytes: Uint8Array, start: number): number {
    this.position = start;
    const timeUs = this.skip(bytes, LINE_START) ? this.readWhole(bytes) : NONE;
    const kind = timeUs !== NONE && this.skip(bytes, KIND_START) ? this.readName(bytes, this.kinds) : NONE;
    if (kind === NONE || !this.skip(bytes, this.sides[kind] as Uint8Array)) {
      return NONE;
    }
    this.clear();
    for (const { opening, index, slot } of this.plans[kind] as FieldPlan[]) {
      if (this.skip(bytes, opening)) {
        const value = index === undefined ? this.readWhole(bytes) : this.readName(bytes, index);
        if (value === NONE) {
          return NONE;
        }
        this.numbers[slot] = value;
      }
    }
    const end = this.position;
    return bytes[end] === BYTE.brace && bytes[end + 1] === BYTE.newline && this.commit(kind, timeUs) ? end + 2 : NONE;
  }

  /** Takes a line that was parsed as JSON and has values of the right types. Returns whether it is a record. */
  addEntry(entry: { readonly timeUs: number; readonly kind: string }): boolean {
    const kind = this.kinds.numberOf(entry.kind);
    this.clear();
    for (const { layout, slot, index } of this.plans[kind] ?? []) {
      const { key, type } = layout;
      const value = (entry as Readonly<Record<string, unknown>>)[key];
      if (typeof value === 'string') {
        const isOpen = typeof type === 'string' && type !== 'number';
        this.numbers[slot] = isOpen ? this.numberings[type].numberFor(value) : (index?.numberOf(value) ?? NONE);
        if (this.numbers[slot] === NONE) {
          return false;
        }
      } else if (typeof value === 'number') {
        this.numbers[slot] = value;
      }
    }
    const isSound = Number.isSafeInteger(entry.timeUs) && entry.timeUs >= 0 && this.numbers.every(Number.isFinite);
    return kind !== NONE && isSound && this.commit(kind, entry.timeUs);
  }

  private plan(layout: FieldLayout): FieldPlan {
    const { key, type } = layout;
    const slot = SLOTS.indexOf(layout.slot);
    if (type === 'number') {
      return { layout, slot, opening: bytesOf(`,"${key}":`), index: undefined };
    }
    const index = typeof type === 'string' ? this.numberings[type].index : new NameIndex(type);
    return { layout, slot, opening: bytesOf(`,"${key}":"`), index };
  }

  private clear(): void {
    for (let slot = 0; slot < SLOTS.length; slot++) {
      this.numbers[slot] = slot === REASON ? 0 : NONE;
    }
  }

  private commit(kind: RecordKind, timeUs: number): boolean {
    const numbers = this.numbers;
    const lacksCode = (kind === RecordKind.Move || kind === RecordKind.Message) && numbers[CODE] === NONE;
    if (lacksCode || timeUs < this.clock.nowUs) {
      return false;
    }
    this.clock.nowUs = timeUs;
    const record = this.trace.draft(kind);
    record.task = (numbers[0] as number) | 0;
    record.id = (numbers[1] as number) | 0;
    record.host = (numbers[2] as number) | 0;
    record.peer = (numbers[3] as number) | 0;
    record.file = (numbers[4] as number) | 0;
    record.code = (numbers[5] as number) | 0;
    record.detail = (numbers[6] as number) | 0;
    record.reason = (numbers[7] as number) | 0;
    record.value = numbers[8] as number;
    this.trace.commit(record);
    return true;
  }

  private skip(bytes: Uint8Array, expected: Uint8Array): boolean {
    const start = this.position;
    for (let offset = 0; offset < expected.length; offset++) {
      if (bytes[start + offset] !== expected[offset]) {
        return false;
      }
    }
    this.position = start + expected.length;
    return true;
  }

  private readWhole(bytes: Uint8Array): number {
    const start = this.position;
    let end = start;
    let value = 0;
    for (let byte = bytes[end] as number; byte >= BYTE.zero && byte <= BYTE.nine; byte = bytes[++end] as number) {
      value = 10 * value + (byte - BYTE.zero);
    }
    this.position = end;
    return end === start || end - start > MOST_EXACT_DIGITS ? NONE : value;
  }

  /** From after its opening quote to after its closing one. */
  private readName(bytes: Uint8Array, index: NameIndex): number {
    const start = this.position;
    let end = start;
    for (let byte = bytes[end] as number; byte !== BYTE.quote; byte = bytes[++end] as number) {
      if (byte < BYTE.space || (byte === BYTE.backslash && (bytes[++end] as number) < BYTE.space)) {
        return NONE;
      }
    }
    this.position = end + 1;
    return index.find(bytes, start, end);
  }
}
