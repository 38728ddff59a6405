import { describeComparison, describeFigure, type Figure, holds } from '../input/comparison.js';
import type { DataPath } from '../input/data-document.js';
import { formatPath, valueAt } from '../input/data-document.js';
import { formatDuration } from '../input/text/quantities.js';
import { BOUNDED_KEYS } from '../scenario/expect/schema.js';
import type { Fault } from '../scenario/faults/fault.js';
import type { ImportReport } from '../scenario/readers/job-log.js';
import type { Bound, Expectation } from '../scenario/scenario.js';
import type {
  BatchRate,
  FetchFailures,
  GroupMetrics,
  Metrics,
  RecordedMetrics,
  RunResult,
  TaskCounts,
} from './result.js';

type Outcome = Omit<RunResult, 'expectation'>;

/** These list only what happened, so what they leave out happened 0 times. */
const KEYED_TABLES: readonly unknown[] = ['failureReasons', 'work', 'peakSizes'];

const WAIT_METRIC = /WaitSeconds$|BoundedSlowdown$/;
const USE_METRIC = /[uU]tilization$|QueueLength$|Hours$|^cost$|^tasksPerSecond$/;

/** Why a figure stands for nothing, if it does. It is then 0 or 1, which most bounds would take for a good value. */
function emptiness([table, key]: DataPath, { metrics, recorded, makespanSeconds }: Outcome): string | undefined {
  const tasks = table === 'recorded' ? recorded?.tasks : metrics.measuredTasks;
  if (tasks === 0 && WAIT_METRIC.test(String(key))) {
    return 'covers no tasks';
  }
  const isAllWarmUp = metrics.workerHours === 0 && metrics.attempts > 0 && makespanSeconds > 0;
  return table === 'metrics' && isAllWarmUp && USE_METRIC.test(String(key)) ? 'covers no time' : undefined;
}

function unmetBound({ path, comparison }: Bound, result: Outcome): string[] {
  const unmet = (fact: string): string[] => [
    `The result's ${formatPath(path)} ${fact}, but ${describeComparison(comparison)} was expected.`,
  ];
  const empty = emptiness(path, result);
  if (empty !== undefined) {
    return unmet(empty);
  }
  const isImportReason = path[0] === 'imports' && typeof valueAt(result, path.slice(0, 3)) === 'object';
  const absent = KEYED_TABLES.includes(path[0]) || isImportReason || path.at(-1) === 'count' ? 0 : undefined;
  const found = valueAt(result, path) as Figure | undefined;
  const figure = found === undefined ? absent : found;
  if (figure !== undefined && holds(comparison, figure)) {
    return [];
  }
  return unmet(`is ${figure === undefined ? 'absent' : describeFigure(figure)}`);
}

function describeTiming({ timing }: Fault): string {
  switch (timing.kind) {
    case 'at':
      return timing.atUs === 0 ? 'from the start' : `at ${formatDuration(timing.atUs)}`;
    case 'event':
      return `on ${timing.event}`;
    case 'random':
      return `with an mtbf of ${formatDuration(timing.meanUpUs)}`;
  }
}

/** Such as `drop of result from the start`. */
export function describeFault(fault: Fault): string {
  const { effect } = fault;
  const types = 'types' in effect && effect.types !== undefined ? ` of ${[...effect.types].join(', ')}` : '';
  return `${effect.kind}${types} ${describeTiming(fault)}`;
}

function unfiredFaults(faults: readonly Fault[], result: Outcome): string[] {
  return faults.flatMap((fault, position) =>
    fault.isOptional || (result.faults[position]?.fired ?? 0) > 0
      ? []
      : [`The fault faults.${position} (${describeFault(fault)}) never fired. Fix it, or mark it "optional: true".`],
  );
}

/** How a run differs from what its scenario expects, a sentence for each way. */
export function unmetExpectations(expect: Expectation, faults: readonly Fault[], result: Outcome): string[] {
  const { verdict, findings } = result;
  const missingKinds = expect.findings.filter((wanted) => !findings.some(({ kind }) => kind === wanted));
  return [
    ...(verdict === expect.verdict ? [] : [`The verdict is ${verdict}, but ${expect.verdict} was expected.`]),
    ...missingKinds.map((kind) => `A finding of the kind ${kind} was expected, but there is none.`),
    ...expect.bounds.flatMap((bound) => unmetBound(bound, result)),
    ...unfiredFaults(faults, result),
  ];
}

/** Keys of the result that describe the run, and are no figures of it. */
type Unbounded =
  | 'formatVersion'
  | 'version'
  | 'name'
  | 'variant'
  | 'seed'
  | 'live'
  | 'system'
  | 'managerCpu'
  | 'waived'
  | 'site'
  | 'verdict'
  | 'findings'
  | 'expectation';

// Has the compiler check that a scenario can bound every figure of a result.
BOUNDED_KEYS satisfies {
  figures: Record<Exclude<keyof RunResult, Unbounded>, unknown>;
  tasks: Record<keyof TaskCounts, unknown>;
  metrics: Record<keyof Metrics, unknown>;
  recorded: Record<Exclude<keyof RecordedMetrics, 'simulated'>, unknown>;
  group: Record<keyof GroupMetrics, unknown>;
  importReport: Record<keyof ImportReport, unknown>;
  fetchFailures: Record<keyof FetchFailures, unknown>;
  batch: Record<keyof BatchRate, unknown>;
};
