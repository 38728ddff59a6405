import { counted, formatCount, formatNumber } from '../../input/text/quantities.js';
import { table, wrap } from '../../input/text/text-layout.js';
import { type Axis, labelOf } from './axis.js';
import type { SweepComparison } from './comparison.js';
import { describePoint, pointCount, seedCount, valuesAt } from './grid.js';
import type { SweepReport } from './report.js';
import { describeShard } from './shard.js';
import type { Estimate } from './statistics.js';
import type { PointSummary } from './summary.js';
import { describeBaseline } from './tables.js';
import { besideVerdict, describeNotDone } from './task-tally.js';

const MOST_ROWS = 60;
const MOST_DIFFERING = 20;
const LONGEST_LABEL = 40;

export function describeEstimate(estimate: Estimate | null | undefined, isSigned: boolean): string {
  if (estimate === null || estimate === undefined) {
    return '-';
  }
  const { mean, high } = estimate;
  const text = `${isSigned && mean > 0 ? '+' : ''}${formatNumber(mean)}`;
  return high === null ? text : `${text} ± ${formatNumber(high - mean)}`;
}

function describeVerdicts(verdicts: Readonly<Record<string, number>>): string {
  return Object.entries(verdicts)
    .map(([verdict, count]) => `${formatCount(count)} ${verdict}`)
    .join(', ');
}

/** It names the seed, since `--seeds 30` is easily taken for thirty of them. */
export function describeOneSeed(seed: number): string {
  return `Seed ${seed} alone gives no intervals. If anything is random, give a range: --seeds 1..30.`;
}

export function shortLabel(value: unknown): string {
  const label = labelOf(value);
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL)}...` : label;
}

/** What stands beside a point's figures, so that they are not taken for those of all the work. */
function remarkOn({ undoneTasks, comparable }: PointSummary, of: 'metrics' | 'differences'): string {
  if (of === 'differences' && !comparable) {
    return 'unlike work done';
  }
  return undoneTasks === 0 ? '' : `* ${formatCount(undoneTasks)} undone`;
}

/** Explains the mark of `remarkOn`. Undefined if no point has it. */
export function describeUndonePoints({ points }: SweepReport): string | undefined {
  const marked = points.filter(({ undoneTasks }) => undoneTasks > 0).length;
  return marked === 0
    ? undefined
    : `* ${counted(marked, 'point leaves', 'points leave')} tasks undone that another point finishes, which can flatter every figure.`;
}

export function pointRows(
  { axes, view, points, verdicts, runs, tasks }: SweepReport,
  of: 'metrics' | 'differences',
  mostRows: number,
): { header: string[]; rows: string[][]; leftOut: number } {
  const shown = points.filter((summary) => summary[of] !== null);
  const showsTasks = of === 'metrics' && describeNotDone(tasks) !== '';
  const showsVerdicts = showsTasks || (of === 'metrics' && verdicts.ok !== runs);
  const showsRemarks = shown.some((summary) => remarkOn(summary, of) !== '');
  const cells = (summary: PointSummary): string[] => [
    ...valuesAt(axes, summary.point).map(shortLabel),
    ...view.metrics.map((metric) => describeEstimate(summary[of]?.[metric], of === 'differences')),
    ...(showsVerdicts ? [describeVerdicts(summary.verdicts)] : []),
    ...(showsTasks ? [summary.tasks === null ? '-' : describeNotDone(summary.tasks) || 'all done'] : []),
    ...(showsRemarks ? [remarkOn(summary, of)] : []),
  ];
  const header = [
    ...axes.map(({ path }) => path),
    ...view.metrics,
    ...(showsVerdicts ? ['runs'] : []),
    ...(showsTasks ? ['tasks'] : []),
    ...(showsRemarks ? ['work'] : []),
  ];
  return { header, rows: shown.slice(0, mostRows).map(cells), leftOut: Math.max(0, shown.length - mostRows) };
}

function pointTable(report: SweepReport, of: 'metrics' | 'differences'): string[] {
  const { header, rows, leftOut } = pointRows(report, of, MOST_ROWS);
  // The last column of a table wraps, so it is left empty.
  const padded = [header, ...rows].map((row) => [...row, '']);
  return [...table(padded, '  '), ...(leftOut > 0 ? [`  and ${counted(leftOut, 'more point')}`] : [])];
}

export function describeRun(
  axes: readonly Axis[],
  { run, point, seed }: Record<'run' | 'point' | 'seed', number>,
): string {
  return `run ${run} (${[describePoint(axes, point), `seed ${seed}`].filter(Boolean).join(', ')})`;
}

function figureLines(report: SweepReport): string[] {
  if (report.points.length === 0) {
    return [];
  }
  const hasOneSeed = seedCount(report) === 1;
  const method = hasOneSeed ? describeOneSeed(report.seeds.first) : 'Means over the seeds, with 95% intervals:';
  const undone = describeUndonePoints(report);
  const lines = ['', method, ...pointTable(report, 'metrics'), ...(undone === undefined ? [] : wrap(undone, '  '))];
  const { baseline } = report.view;
  if (baseline === null || hasOneSeed) {
    return lines;
  }
  const heading = `Differences from ${describeBaseline(report, baseline)}, paired by seed:`;
  return [...lines, '', heading, ...pointTable(report, 'differences')];
}

function unexpectedLines({ axes, unexpected, unexpectedRuns }: SweepReport): string[] {
  if (unexpectedRuns === 0) {
    return [];
  }
  const rest = unexpectedRuns - unexpected.length;
  return [
    '',
    `${counted(unexpectedRuns, 'run was', 'runs were')} not as expected:`,
    ...unexpected.flatMap((run) => [
      `  ${describeRun(axes, run)}: ${run.verdict}${besideVerdict(run.tasks)}`,
      ...wrap(run.reason, '    '),
    ]),
    ...(rest > 0 ? [`  and ${formatCount(rest)} more`] : []),
  ];
}

function unmeasuredLines({ unmeasuredRuns }: SweepReport): string[] {
  const warning = `In ${counted(unmeasuredRuns, 'run')}, no task that was submitted after the warm-up started, so there are no waits to count.`;
  return unmeasuredRuns === 0 ? [] : ['', ...wrap(warning, 'Warning: ')];
}

export function sweepHeadline(report: SweepReport): string {
  const { name, axes, shard, runs, verdicts } = report;
  const size = `${counted(pointCount(axes), 'point')} with ${counted(seedCount(report), 'seed')}`;
  const part = shard.count === 1 ? '' : `, shard ${describeShard(shard)}`;
  const outcome = runs === 0 ? 'no runs' : `${counted(runs, 'run')} (${describeVerdicts(verdicts)})`;
  return `${name}, ${size}${part}: ${outcome}${besideVerdict(report.tasks)}`;
}

export function sweepReportLines(report: SweepReport): string[] {
  return [sweepHeadline(report), ...figureLines(report), ...unexpectedLines(report), ...unmeasuredLines(report)];
}

export function sweepReplayLines(comparison: SweepComparison): string[] {
  const { same, sameVersion, recorded, replayed, axes, runs, differingRuns, differing } = comparison;
  const versions = `clustersim ${recorded.version} made the folder, and this is ${replayed.version}.`;
  const rest = differingRuns - MOST_DIFFERING;
  return [
    same
      ? `The replay is the same in ${runs === 1 ? 'its' : 'all'} ${counted(runs, 'run')}.`
      : `The replay differs in ${formatCount(differingRuns)} of ${counted(runs, 'run')}.`,
    ...(sameVersion ? [] : wrap(`The versions differ: ${versions} A digest holds for one version only.`)),
    ...differing
      .slice(0, MOST_DIFFERING)
      .map((run) => `  ${describeRun(axes, run)}: recorded ${run.recorded}, replayed ${run.replayed}`),
    ...(rest > 0 ? [`  and ${formatCount(rest)} more`] : []),
  ];
}
