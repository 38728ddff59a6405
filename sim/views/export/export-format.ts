import { escapeControls } from '../../input/quote.js';
import type { TraceEntry } from '../../trace/trace-entry.js';
import type { RunFacts } from '../../verdict/ledger/facts.js';

/** A finished run, as an export reads it. */
export interface ExportSource {
  /** Streams the trace's entries of these kinds. It may be called again. */
  read(kinds: readonly string[], onEntry: (entry: TraceEntry) => void): void;
  /** What the trace does not say. Undefined if the run's scenario no longer loads. */
  readonly facts: Pick<RunFacts, 'workers' | 'workload'> | undefined;
  warn(note: string): void;
}

/** Writes a run a line at a time, and returns how many tasks it wrote. */
export type ExportFormat = (source: ExportSource, writeLine: (line: string) => void) => number;

/** Numbers the names in their order. Those that are positive whole numbers keep their own. */
export function integerIds(names: readonly string[]): Map<string, number> {
  const isInteger = (name: string): boolean => /^[1-9]\d{0,8}$/.test(name);
  let highest = names.filter(isInteger).reduce((most, name) => Math.max(most, Number(name)), 0);
  return new Map(names.map((name) => [name, isInteger(name) ? Number(name) : ++highest]));
}

/** JSON that stays on one line of a comment. */
export function commentJson(value: unknown): string {
  return escapeControls(JSON.stringify(value));
}
