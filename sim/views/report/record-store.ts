import { IntColumn, NumberColumn } from '../../../src/support/columns.js';
import type { TraceRecord } from '../../trace/record.js';

const INTEGER_SLOTS = ['kind', 'task', 'id', 'host', 'peer', 'file', 'code', 'detail', 'reason'] as const;

/** Copies of records, at about 50 bytes each. */
export class RecordStore {
  count: number = 0;
  private readonly integers: IntColumn = new IntColumn();
  private readonly timesUs: NumberColumn = new NumberColumn();
  private readonly values: NumberColumn = new NumberColumn();

  /** Returns its position. */
  add(record: TraceRecord): number {
    const position = this.count++;
    for (const [offset, slot] of INTEGER_SLOTS.entries()) {
      this.integers.set(position * INTEGER_SLOTS.length + offset, record[slot]);
    }
    this.timesUs.set(position, record.timeUs);
    this.values.set(position, record.value);
    return position;
  }

  get(position: number): TraceRecord {
    const record: Partial<Record<keyof TraceRecord, number>> = {
      timeUs: this.timesUs.get(position),
      value: this.values.get(position),
    };
    for (const [offset, slot] of INTEGER_SLOTS.entries()) {
      record[slot] = this.integers.get(position * INTEGER_SLOTS.length + offset);
    }
    return record as TraceRecord;
  }
}
