import { escapeControls } from '../../input/quote.js';
import { counted, formatCount, formatNumber } from '../../input/text/quantities.js';
import { seedCount } from '../sweep/grid.js';
import { describeEstimate, shortLabel } from '../sweep/report-lines.js';
import type { Estimate } from '../sweep/statistics.js';
import { describeNotDone } from '../sweep/task-tally.js';
import { isScarce } from './limit.js';
import { TODAY } from './options.js';
import type { PlanPoint, PlanReport, Resource } from './report.js';
import { comparesOptions, withholdsAnswer } from './report.js';

const MOST_ROWS = 60;
const MOST_QUEUES = 5;
export const RESOURCE_NAMES: Readonly<Record<Resource, string>> = {
  cores: 'cores',
  memory: 'memory',
  gpus: 'GPUs',
  link: 'busiest link',
  manager: 'manager',
};

/** The first row is the header. */
interface PlanTable {
  readonly title: string;
  readonly rows: readonly (readonly string[])[];
  /** What is left out. */
  readonly rest?: string | undefined;
}

type Column = readonly [heading: string, cell: (point: PlanPoint) => string];

function standingOf(point: PlanPoint, report: PlanReport): string {
  if (point.met) {
    const answer = withholdsAnswer(report) ? "the model's answer" : 'the answer';
    return point.value === report.modelAnswer ? `meets: ${answer}` : 'meets';
  }
  if (point.problem === null) {
    return 'misses';
  }
  return point.undoneTasks > 0 ? 'cannot count: work undone' : 'cannot count';
}

function limitName({ limit }: PlanPoint): string {
  return limit !== null && isScarce(limit) ? (limit.link ?? RESOURCE_NAMES[limit.resource]) : '-';
}

function tableOf(
  title: string,
  report: PlanReport,
  points: readonly PlanPoint[],
  figures: readonly Column[],
): PlanTable {
  const columns: Column[] = [[report.path, ({ value }): string => shortLabel(value)], ...figures];
  return {
    title,
    rows: [columns.map(([heading]) => heading), ...points.map((point) => columns.map(([, cell]) => cell(point)))],
  };
}

function estimateColumn(
  heading: string,
  of: (point: PlanPoint) => Estimate | null | undefined,
  isSigned: boolean = false,
): Column {
  return [escapeControls(heading), (point): string => describeEstimate(of(point), isSigned)];
}

/** An option's price alone is the same in every seed. */
export function describeCost({ cost, price }: PlanPoint): string {
  return cost !== null && cost.max === price ? formatNumber(price) : describeEstimate(cost, false);
}

function mainColumns(report: PlanReport): Column[] {
  const { goals, points } = report;
  const seeds = seedCount(report);
  const isBesideGoals = (key: 'cost' | 'energyKwh'): boolean =>
    points.some((point) => point[key] !== null) && !goals.some(({ metric }) => metric === key);
  const optional: [isShown: boolean, Column][] = [
    [
      points.some(({ price, cost }) => price !== null && cost !== null && cost.max !== price),
      ['price', ({ price }): string => formatNumber(price ?? 0)],
    ],
    [isBesideGoals('cost'), ['cost', describeCost]],
    [isBesideGoals('energyKwh'), estimateColumn('energyKwh', ({ energyKwh }) => energyKwh)],
    [seeds > 1, ['seeds', ({ seedsMet }): string => `${formatCount(seedsMet)}/${formatCount(seeds)}`]],
    [
      points.some(({ tasks }) => describeNotDone(tasks) !== ''),
      ['tasks', ({ tasks }): string => (tasks === null ? '-' : describeNotDone(tasks) || 'all done')],
    ],
    [!comparesOptions(report), ['limit', limitName]],
  ];
  return [
    ...goals.map(({ metric }, position) => estimateColumn(metric, (point) => point.goals[position]?.estimate)),
    ...optional.filter(([isShown]) => isShown).map(([, column]) => column),
    ['', (point): string => standingOf(point, report)],
  ];
}

/** An option that helps one partition may harm another, which no goal names. */
function queueTables(report: PlanReport, points: readonly PlanPoint[]): PlanTable[] {
  const names = [...new Set(points.flatMap(({ queueWaitsSeconds }) => Object.keys(queueWaitsSeconds)))];
  const waitIn = (name: string, { queueWaitsSeconds }: PlanPoint): Estimate | null =>
    Object.hasOwn(queueWaitsSeconds, name) ? (queueWaitsSeconds[name] ?? null) : null;
  const spreadOf = (name: string): number => {
    const means = points.flatMap((point) => waitIn(name, point)?.mean ?? []);
    return Math.max(...means) - Math.min(...means);
  };
  const shown = names
    .toSorted((a, b) => spreadOf(b) - spreadOf(a))
    .slice(0, MOST_QUEUES)
    .sort();
  const columns = shown.map((name) => estimateColumn(name, (point) => waitIn(name, point)));
  const rest =
    names.length > shown.length ? `These differ most. --json has all ${formatCount(names.length)}.` : undefined;
  return names.length < 2 ? [] : [{ ...tableOf('Mean wait by partition, in seconds', report, points, columns), rest }];
}

/** A long curve is cut down to the rows around the answer. */
export function planTables(report: PlanReport): PlanTable[] {
  const { goals, points } = report;
  const centre = report.modelAnswer === null ? points.length : points.findIndex(({ met }) => met);
  const first = Math.max(0, Math.min(centre - MOST_ROWS / 2, points.length - MOST_ROWS));
  const shown = points.slice(first, first + MOST_ROWS);
  const rest =
    points.length > MOST_ROWS
      ? `and ${counted(points.length - MOST_ROWS, 'more value')}, which --json lists`
      : undefined;
  const main = { ...tableOf('Against the goals', report, shown, mainColumns(report)), rest };
  if (!comparesOptions(report)) {
    return [main];
  }
  const changes = goals.map(({ metric }, position) =>
    estimateColumn(metric, (point) => point.goals[position]?.change, true),
  );
  const changed = shown.filter(({ value }) => value !== TODAY);
  return [main, tableOf('Change from today, paired by seed', report, changed, changes), ...queueTables(report, shown)];
}
