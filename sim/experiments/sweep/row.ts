import { capitalized } from '../../input/text/words.js';
import { METRIC_KEYS } from '../../scenario/expect/schema.js';
import type { Verdict } from '../../scenario/verdicts.js';
import type { RunResult, WaitMetrics } from '../../verdict/result.js';

/** Why a run has no result. `unfit`: some task fits no worker. `refused`: the scenario is not valid with this seed. */
const FAILURES = ['unfit', 'refused', 'timeout', 'out-of-memory', 'error'] as const;
type Failure = (typeof FAILURES)[number];

/** What one run of a sweep came to. */
export interface RunRow {
  readonly run: number;
  readonly verdict: Verdict | Failure;
  /** Whether it went as the scenario's `expect` says. */
  readonly expected: boolean;
  /** Empty for a run that is `ok` and as expected. */
  readonly reason: string;
  /** Null for a run with no result. */
  readonly digest: string | null;
  /** In the order of the sweep's `metrics`. Empty for a run with no result. */
  readonly figures: readonly (number | null)[];
  readonly busiestLink?: string;
  /** The simulated waits of the tasks that have a recorded one, if others have none. */
  readonly ofRecordedTasks?: WaitMetrics;
  /** Of a log's jobs, by name, in the order of `WAIT_METRICS`. */
  readonly queues?: GroupFigures;
  readonly accounts?: GroupFigures;
}

type GroupFigures = Readonly<Record<string, readonly number[]>>;

export type RowSource = (run: number) => RunRow;

/** The waits, slowdowns and response times, which a log may record too. */
export const WAIT_METRICS = METRIC_KEYS.filter((key): key is keyof WaitMetrics =>
  /(WaitSeconds|Slowdown|ResponseSeconds)$/.test(key),
);

/** `p95WaitSeconds` gives `recordedP95WaitSeconds`. */
export function recordedName(metric: string): string {
  return `recorded${capitalized(metric)}`;
}

type ReadFigure = (result: RunResult) => unknown;

const FIGURES: ReadonlyMap<string, ReadFigure> = new Map<string, ReadFigure>([
  ['makespanSeconds', ({ makespanSeconds }): number => makespanSeconds],
  ['tasksTotal', ({ tasks }): number => tasks.total],
  ['tasksDone', ({ tasks }): number => tasks.done],
  ['tasksFailed', ({ tasks }): number => tasks.failed],
  ['tasksCancelled', ({ tasks }): number => tasks.cancelled],
  ['tasksUnfinished', ({ tasks }): number => tasks.unfinished],
  ...METRIC_KEYS.map((key): [string, ReadFigure] => [key, ({ metrics }): unknown => metrics[key]]),
  ['droppedRecords', ({ imports }): number => imports.reduce((sum, { read, kept }) => sum + read - kept, 0)],
  ...WAIT_METRICS.map((key): [string, ReadFigure] => [recordedName(key), ({ recorded }): unknown => recorded?.[key]]),
]);

export const METRIC_NAMES: readonly string[] = [...FIGURES.keys()];

const OF_MEASURED_TASKS: ReadonlySet<string> = new Set(WAIT_METRICS);

/** Null if the run gave none, or if an earlier version made the sweep without this metric. */
export function figureOf(
  { metrics }: { readonly metrics: readonly string[] },
  row: RunRow,
  metric: string,
): number | null {
  return row.figures[metrics.indexOf(metric)] ?? null;
}

function groupFigures(groups: RunResult['queues']): GroupFigures | undefined {
  const entries = Object.entries(groups).map(([name, group]) => [name, WAIT_METRICS.map((key) => group[key])]);
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}

export function rowOf(run: number, result: RunResult): RunRow {
  const { verdict, digest, findings, expectation } = result;
  // The result has 0 for the wait of no tasks, which would flatter a mean over the seeds.
  const figures = [...FIGURES]
    .map(([name, read]) => (result.metrics.measuredTasks === 0 && OF_MEASURED_TASKS.has(name) ? null : read(result)))
    .map((figure) => (Number.isFinite(figure) ? (figure as number) : null));
  const reason = findings[0]?.message ?? expectation.problems[0] ?? '';
  return {
    run,
    verdict,
    expected: expectation.met,
    reason,
    digest,
    figures,
    busiestLink: result.busiestLink ?? undefined,
    ofRecordedTasks: result.recorded?.simulated,
    queues: groupFigures(result.queues),
    accounts: groupFigures(result.accounts),
  };
}

export function failedRow(run: number, verdict: Failure, reason: string): RunRow {
  return { run, verdict, expected: false, reason, digest: null, figures: [] };
}

/** Whether another try, with more time or memory, could end otherwise. */
export function isWorthRetrying({ verdict }: RunRow): boolean {
  return verdict === 'timeout' || verdict === 'out-of-memory' || verdict === 'error';
}

/** What the manifest keeps of a run, and `replay` compares. */
export function fingerprintOf({ digest, verdict }: RunRow): string {
  return digest ?? verdict;
}
