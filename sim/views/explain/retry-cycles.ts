import { counted, formatDuration, listSome } from '../../input/text/quantities.js';
import type { TraceEntry } from '../../trace/trace-entry.js';

/** A cycle with one of these is always told in full. */
const NOTABLE_KINDS: ReadonlySet<string> = new Set(['worker', 'fault', 'recovery', 'threw', 'cancel-requested']);
const MIN_CYCLES_FOLDED = 2;

/** From one dispatch of the task up to the next. */
type RetryCycle = readonly [TraceEntry, ...TraceEntry[]];

interface FoldedCycles {
  readonly timeUs: number;
  readonly laps: number;
  readonly text: string;
}

function splitIntoCycles(entries: readonly TraceEntry[], task: string): RetryCycle[] {
  const cycles: [TraceEntry, ...TraceEntry[]][] = [];
  for (const entry of entries) {
    const current = cycles.at(-1);
    const isDispatch = entry.kind === 'move' && entry.to === 'RUNNING' && entry.from !== 'RUNNING';
    if (current === undefined || (entry.task === task && isDispatch)) {
      cycles.push([entry]);
    } else {
      current.push(entry);
    }
  }
  return cycles;
}

/** What happened to the task in a cycle, apart from when and where. */
function shapeOf(cycle: RetryCycle, task: string): string {
  const steps = cycle
    .filter((entry) => entry.task === task || entry.type === 'fetch-failed')
    .map(({ kind, type, to, reason }) => [kind, kind === 'move' ? to : type, reason].join(' '));
  return [...new Set(steps)].sort().join();
}

function describeGaps(cycles: readonly RetryCycle[], previous: RetryCycle): string {
  let shortestUs = Infinity;
  let longestUs = 0;
  let lastUs = previous[0].timeUs;
  for (const [{ timeUs }] of cycles) {
    shortestUs = Math.min(shortestUs, timeUs - lastUs);
    longestUs = Math.max(longestUs, timeUs - lastUs);
    lastUs = timeUs;
  }
  return [...new Set([formatDuration(shortestUs), formatDuration(longestUs)])].join(' to ');
}

function fold(cycles: readonly RetryCycle[], previous: RetryCycle, task: string): FoldedCycles {
  const previousShape = shapeOf(previous, task);
  const likeness = cycles.every((cycle) => shapeOf(cycle, task) === previousShape) ? 'this' : 'those above';
  const workers = listSome([...new Set(cycles.map(([dispatch]) => dispatch.worker ?? 'a worker'))], 4);
  const gaps = describeGaps(cycles, previous);
  return {
    timeUs: cycles[0]?.[0].timeUs ?? 0,
    laps: cycles.length,
    text: `... ${counted(cycles.length, 'more cycle')} like ${likeness}, ${gaps} apart, on ${workers}`,
  };
}

/** Replaces each stretch of cycles that only repeat earlier ones. The last cycle is always told. */
export function foldCycles(entries: readonly TraceEntry[], task: string): (TraceEntry | FoldedCycles)[] {
  const cycles = splitIntoCycles(entries, task);
  const shapesTold = new Set<string>();
  const parts: (readonly (TraceEntry | FoldedCycles)[])[] = [];
  let repeats: RetryCycle[] = [];
  let lastTold: RetryCycle | undefined;
  for (const cycle of cycles) {
    const shape = shapeOf(cycle, task);
    if (shapesTold.has(shape) && cycle !== cycles.at(-1) && !cycle.some((entry) => NOTABLE_KINDS.has(entry.kind))) {
      repeats.push(cycle);
      continue;
    }
    if (lastTold !== undefined && repeats.length >= MIN_CYCLES_FOLDED) {
      parts.push([fold(repeats, lastTold, task)]);
    } else {
      parts.push(...repeats);
    }
    parts.push(cycle);
    shapesTold.add(shape);
    repeats = [];
    lastTold = cycle;
  }
  return parts.flat();
}
