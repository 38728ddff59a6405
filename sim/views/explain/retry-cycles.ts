import { counted, formatDuration, listSome } from '../../input/text/quantities.js';
import type { TraceEntry } from '../../trace/trace-entry.js';

/** A lap with one of these is always told in full. */
const NOTABLE_KINDS: ReadonlySet<string> = new Set(['worker', 'fault', 'recovery', 'threw', 'cancel-requested']);
const MIN_LAPS_FOLDED = 2;

/** From one dispatch of the task up to the next. */
type Lap = readonly [TraceEntry, ...TraceEntry[]];

interface FoldedLaps {
  readonly timeUs: number;
  readonly laps: number;
  readonly text: string;
}

function splitIntoLaps(entries: readonly TraceEntry[], task: string): Lap[] {
  const laps: [TraceEntry, ...TraceEntry[]][] = [];
  for (const entry of entries) {
    const current = laps.at(-1);
    const isDispatch = entry.kind === 'move' && entry.to === 'RUNNING' && entry.from !== 'RUNNING';
    if (current === undefined || (entry.task === task && isDispatch)) {
      laps.push([entry]);
    } else {
      current.push(entry);
    }
  }
  return laps;
}

/** What happened to the task in a lap, apart from when and where. */
function shapeOf(lap: Lap, task: string): string {
  const steps = lap
    .filter((entry) => entry.task === task || entry.type === 'fetch-failed')
    .map(({ kind, type, to, reason }) => [kind, kind === 'move' ? to : type, reason].join(' '));
  return [...new Set(steps)].sort().join();
}

function describeGaps(laps: readonly Lap[], previous: Lap): string {
  let shortestUs = Infinity;
  let longestUs = 0;
  let lastUs = previous[0].timeUs;
  for (const [{ timeUs }] of laps) {
    shortestUs = Math.min(shortestUs, timeUs - lastUs);
    longestUs = Math.max(longestUs, timeUs - lastUs);
    lastUs = timeUs;
  }
  return [...new Set([formatDuration(shortestUs), formatDuration(longestUs)])].join(' to ');
}

function fold(laps: readonly Lap[], previous: Lap, task: string): FoldedLaps {
  const previousShape = shapeOf(previous, task);
  const likeness = laps.every((lap) => shapeOf(lap, task) === previousShape) ? 'this' : 'those above';
  const workers = listSome([...new Set(laps.map(([dispatch]) => dispatch.worker ?? 'a worker'))], 4);
  const gaps = describeGaps(laps, previous);
  return {
    timeUs: laps[0]?.[0].timeUs ?? 0,
    laps: laps.length,
    text: `... ${counted(laps.length, 'more lap')} like ${likeness}, ${gaps} apart, on ${workers}`,
  };
}

/** Replaces each stretch of laps that only repeat earlier ones. The last lap is always told. */
export function foldLaps(entries: readonly TraceEntry[], task: string): (TraceEntry | FoldedLaps)[] {
  const laps = splitIntoLaps(entries, task);
  const shapesTold = new Set<string>();
  const parts: (readonly (TraceEntry | FoldedLaps)[])[] = [];
  let repeats: Lap[] = [];
  let lastTold: Lap | undefined;
  for (const lap of laps) {
    const shape = shapeOf(lap, task);
    if (shapesTold.has(shape) && lap !== laps.at(-1) && !lap.some((entry) => NOTABLE_KINDS.has(entry.kind))) {
      repeats.push(lap);
      continue;
    }
    if (lastTold !== undefined && repeats.length >= MIN_LAPS_FOLDED) {
      parts.push([fold(repeats, lastTold, task)]);
    } else {
      parts.push(...repeats);
    }
    parts.push(lap);
    shapesTold.add(shape);
    repeats = [];
    lastTold = lap;
  }
  return parts.flat();
}
