import { NONE } from '../../src/protocol/ids.js';
import { type FieldType, RECORD_LAYOUTS } from './layout.js';
import type { TraceNames, TraceRecord } from './record.js';
import type { TraceEntry } from './trace-entry.js';

function decodeField(value: number, type: FieldType, names: TraceNames): string | number {
  if (typeof type !== 'string') {
    return type[value] ?? value;
  }
  return type === 'number' ? value : names[type](value);
}

/** A record as its line in `trace.jsonl` has it. */
export function decodeRecord(record: TraceRecord, names: TraceNames): TraceEntry {
  const { name, side, fields } = RECORD_LAYOUTS[record.kind];
  const entry: TraceEntry & Record<string, unknown> = { timeUs: record.timeUs, kind: name, side };
  for (const { key, slot, type } of fields) {
    if (record[slot] !== (slot === 'reason' ? 0 : NONE)) {
      entry[key] = decodeField(record[slot], type, names);
    }
  }
  return entry;
}
