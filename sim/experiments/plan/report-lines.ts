import { escapeControls } from '../../input/quote.js';
import { counted, formatNumber, listSome } from '../../input/text/quantities.js';
import { table, wrap } from '../../input/text/text-layout.js';
import { seedCount } from '../sweep/grid.js';
import { describeEstimate, describeOneSeed, shortLabel } from '../sweep/report-lines.js';
import { besideVerdict } from '../sweep/task-tally.js';
import { baselineRows, leftOutRows } from './baseline-lines.js';
import { unitOf } from './goal.js';
import { isScarce } from './limit.js';
import {
  type Certainty,
  comparesOptions,
  lacksWork,
  type PlanReport,
  type Resource,
  type WrongTurn,
  withholdsAnswer,
} from './report.js';
import { describeCost, planTables, RESOURCE_NAMES } from './tables.js';
import { isKnownSmallest } from './warnings.js';

const MOST_LISTED = 8;
const MOST_PROBLEMS = 5;

function labelOrNone(value: unknown): string {
  return value === null ? 'no value here' : shortLabel(value);
}

function listValues(values: readonly unknown[]): string {
  return listSome(values.slice(0, MOST_LISTED).map(shortLabel), MOST_LISTED, values.length);
}

function describeCertainty({ optimistic, safe, everySeed }: Certainty, report: PlanReport): string {
  const seedsMet = report.points.find(({ met }) => met)?.seedsMet;
  const atAnswer =
    seedsMet === undefined ? '' : `The answer meets the goals in ${seedsMet} of ${seedCount(report)} seeds. `;
  const always = everySeed === null ? '' : ` In every seed, ${shortLabel(everySeed)} meets them.`;
  const byIntervals = `By the 95% intervals, ${labelOrNone(safe)} is safe, and of the values that met the goals in any seed, ${labelOrNone(optimistic)} may do.`;
  return `${atAnswer}${byIntervals}${always}`;
}

function describeLimit(limit: NonNullable<PlanReport['limit']>): string {
  const { at, resource, link, utilizations, isBinding } = limit;
  const shares = Object.entries(utilizations)
    .filter(([, share]) => share > 0)
    .map(([name, share]) => `${RESOURCE_NAMES[name as Resource]} ${formatNumber(100 * share)}%`);
  const name = link === null ? `The ${RESOURCE_NAMES[resource]}` : `The link "${link}"`;
  const otherwise = isBinding
    ? 'Unclear, since tasks queue though all resources are mostly idle (as in a burst, or while workers start)'
    : 'The workload itself, since no task queues';
  const verdict = isScarce(limit) ? name : otherwise;
  return `${verdict}, at ${shortLabel(at)}. In use: ${shares.join(', ') || 'nothing'}.`;
}

function describeTurn({ metric, from, to, fromMean, toMean }: WrongTurn): string {
  const unit = unitOf(metric) === 'seconds' ? ' s' : '';
  return `${shortLabel(to)} (${formatNumber(toMean)}${unit}) is worse than ${shortLabel(from)} (${formatNumber(fromMean)}${unit})`;
}

function turnRows({ wrongTurns }: PlanReport): string[][] {
  return [...new Set(wrongTurns.map(({ metric }) => metric))].map((metric) => {
    const turns = wrongTurns.filter((turn) => turn.metric === metric);
    const real = turns.filter(({ mayBeNoise }) => !mayBeNoise);
    const noisy = turns.filter(({ mayBeNoise }) => mayBeNoise).map(({ to }) => to);
    const sentences = [
      ...(real.length === 0 ? [] : [listSome(real.map(describeTurn), MOST_LISTED)]),
      ...(noisy.length === 0 ? [] : [`it gets worse at ${listValues(noisy)}, but within the noise of the seeds`]),
    ];
    return ['Wrong way', `In ${metric}, ${sentences.join('; ')}.`];
  });
}

function problemRows({ points }: PlanReport): string[][] {
  // The values nearest to those that work say most.
  const troubled = points.filter(({ problem }) => problem !== null);
  const shown = troubled.slice(-MOST_PROBLEMS).map(({ value, problem }) => [`At ${shortLabel(value)}`, `${problem}`]);
  const more = troubled.length - shown.length;
  return more === 0 ? shown : [...shown, ['', `--json says why ${counted(more, 'smaller value')} cannot count.`]];
}

export function findingRows(report: PlanReport): string[][] {
  const { missesAgain, holdsFrom, cheapest, certainty, limit, points } = report;
  const rows = [...leftOutRows(report), ...baselineRows(report)];
  if (withholdsAnswer(report)) {
    return [...rows, ...problemRows(report)];
  }
  if (missesAgain.length > 0) {
    const rest = holdsFrom === null ? '' : ` Every value from ${shortLabel(holdsFrom)} up meets the goals.`;
    rows.push(['Misses again', `At ${listValues(missesAgain)}.${rest}`]);
  }
  const oneSeed = describeOneSeed(report.seeds.first);
  rows.push(['Certainty', certainty === null ? oneSeed : describeCertainty(certainty, report)]);
  if (cheapest !== null && !comparesOptions(report)) {
    const cost = points.find(({ value }) => value === cheapest)?.cost;
    rows.push(['Cheapest', `${shortLabel(cheapest)}, at a cost of ${cost ? describeEstimate(cost, false) : 0}.`]);
  }
  if (limit !== null) {
    rows.push(['Limit', describeLimit(limit)]);
  }
  return [...rows, ...turnRows(report), ...problemRows(report)];
}

function describeChoice({ points }: PlanReport, wanted: string): string {
  const met = points.find((point) => point.met);
  if (met === undefined) {
    return `no option meets ${wanted}`;
  }
  const doubt = points.slice(0, points.indexOf(met)).some(({ cutShort }) => cutShort)
    ? ', of those that gave a result'
    : '';
  const choice = `${shortLabel(met.value)} is the cheapest option that meets ${wanted}${doubt}`;
  return `${choice}, at a cost of ${describeCost(met)}${besideVerdict(met.tasks)}`;
}

function describeSmallest({ path, points }: PlanReport, wanted: string): string {
  const met = points.find((point) => point.met);
  const doubt = isKnownSmallest(points) ? '' : ', of the values that gave a result';
  return met === undefined
    ? `no value of ${path} that was tried meets ${wanted}`
    : `${path} = ${shortLabel(met.value)} is the smallest that meets ${wanted}${doubt}${besideVerdict(met.tasks)}`;
}

export function planHeadline(report: PlanReport): string {
  const { name, goals, baseline } = report;
  const wanted = escapeControls(goals.map(({ text }) => text).join(' and '));
  const inModel = (comparesOptions(report) ? describeChoice : describeSmallest)(report, wanted);
  if (withholdsAnswer(report)) {
    const cause = lacksWork(report)
      ? 'the import left out too much of the work'
      : 'the model does not reproduce the log';
    return `${name}: no answer, since ${cause}. In the model alone, ${inModel}`;
  }
  return `${name}: ${baseline?.reproduced === false ? 'in a model that does not reproduce the log, ' : ''}${inModel}`;
}

/** A plan for a person to read. */
export function planReportLines(report: PlanReport): string[] {
  const headline = planHeadline(report);
  const warnings = report.warnings.flatMap((warning) => ['', ...wrap(warning, 'Warning: ')]);
  // The last column of a table wraps, so it is left empty.
  const tables = planTables(report).flatMap(({ title, rows, rest }, position) => [
    ...(position === 0 ? [] : [`${title}:`]),
    ...table(
      rows.map((row) => [...row, '']),
      '  ',
    ),
    ...(rest === undefined ? [] : [`  ${rest}`]),
    '',
  ]);
  return [...wrap(headline), '', ...tables, ...table(findingRows(report), '  '), ...warnings];
}
