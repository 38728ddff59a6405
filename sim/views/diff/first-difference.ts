import type { TraceEntry, TraceLine, TraceLines } from '../../trace/trace-entry.js';

const RECORDS_BEFORE = 5;
const RECORDS_AFTER = 3;

export interface Branch {
  /** Of the record that differs. Null if this trace has ended. */
  readonly line: number | null;
  /** The record that differs, and the next few. */
  readonly records: readonly TraceEntry[];
}

export interface Parting {
  /** The keys in which the two records differ. */
  readonly keys: readonly string[];
  /** The last records that the two have in common. */
  readonly before: readonly TraceEntry[];
  readonly a: Branch;
  readonly b: Branch;
}

export interface TraceComparison {
  readonly equalRecords: number;
  readonly parting: Parting | null;
}

function nextLine({ lines }: TraceLines): TraceLine | undefined {
  return lines.next().value;
}

function differingKeys(a: object = {}, b: object = {}): string[] {
  const [first, second] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  return [...new Set([...first.keys(), ...second.keys()])].filter((key) => first.get(key) !== second.get(key));
}

function branchFrom(first: TraceLine | undefined, trace: TraceLines): Branch {
  const records: TraceEntry[] = [];
  for (let line = first; line !== undefined && records.length <= RECORDS_AFTER; line = nextLine(trace)) {
    records.push(trace.parse(line));
  }
  return { line: first?.lineNumber ?? null, records };
}

function without(kinds: RegExp, trace: TraceLines): TraceLines {
  function* lines(): Generator<TraceLine> {
    for (let line = nextLine(trace); line !== undefined; line = nextLine(trace)) {
      if (!kinds.test(line.text)) {
        yield line;
      }
    }
  }
  return { lines: lines(), parse: (line) => trace.parse(line) };
}

/** A gauge changes nothing in a run, and one that only one run reports would hide where they really part. */
export function withoutGauges(trace: TraceLines): TraceLines {
  return without(/"kind":"gauge"/, trace);
}

/** Only what happens and what is believed, and none of the scheduler's measures of itself. */
export function withoutMeasures(trace: TraceLines): TraceLines {
  return without(/"kind":"(?:gauge|size|work|work-time|sample)"/, trace);
}

/** Reads two traces side by side, no further than it must, and keeps only a few records. */
export function firstDifference(a: TraceLines, b: TraceLines): TraceComparison {
  const recent: TraceLine[] = [];
  for (let equalRecords = 0; ; equalRecords++) {
    const [lineA, lineB] = [nextLine(a), nextLine(b)];
    if (lineA === undefined && lineB === undefined) {
      return { equalRecords, parting: null };
    }
    const keys = lineA?.text === lineB?.text ? [] : differingKeys(lineA && a.parse(lineA), lineB && b.parse(lineB));
    if (keys.length > 0) {
      const before = recent.map((line) => a.parse(line));
      return { equalRecords, parting: { keys, before, a: branchFrom(lineA, a), b: branchFrom(lineB, b) } };
    }
    if (recent.push(lineA as TraceLine) > RECORDS_BEFORE) {
      recent.shift();
    }
  }
}
