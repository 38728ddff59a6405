import { formatCount, formatNumber, US_PER_SECOND } from '../../../input/text/quantities.js';
import { capitalized } from '../../../input/text/words.js';
import { describeError } from '../../../run/output/import-report.js';
import type { GroupMetrics, WaitMetrics } from '../../../verdict/result.js';
import { formatDate } from '../../charts/dates.js';
import { inUnit, lengthUnitFor, timeUnitFor } from '../../charts/time-axis.js';
import { type Html, html, htmlTable } from '../html.js';
import { typicalWaitUsOf } from '../job-load.js';
import type { ReportedRun } from '../reported-run.js';

const MOST_GROUPS = 1000;
const STATISTICS = { mean: 'Mean', median: 'Median', p95: '95th percentile', p99: '99th', max: 'Longest' } as const;
const MEASURES = { WaitSeconds: 'Wait', ResponseSeconds: 'Response', BoundedSlowdown: 'Slowdown' } as const;

type Group = readonly [name: string, metrics: GroupMetrics];

/** Each run's figures, and then the record, which runs of one log share. */
function sourcesOf(runs: readonly ReportedRun[]): (readonly [suffix: string, metrics: WaitMetrics])[] {
  const records = new Map(runs.map((run) => [run.result.recorded?.meanWaitSeconds, run]));
  return [
    ...runs
      .filter(({ data }) => data.waits.measured > 0)
      .map(({ result, data }) => [runs.length > 1 ? `, ${data.label}` : '', result.metrics] as const),
    ...[...records.values()].flatMap(({ result: { recorded }, data }) =>
      recorded === null ? [] : [[`${records.size > 1 ? `, ${data.label}` : ''}, recorded`, recorded] as const],
    ),
  ];
}

/** Waits, response times and slowdowns. The rows of one measure share a unit. */
export function statisticsTable(runs: readonly ReportedRun[]): Html | false {
  const sources = sourcesOf(runs);
  const rows = Object.entries(MEASURES).flatMap(([measure, title]) => {
    const figureOf = (metrics: WaitMetrics, statistic: string): number | undefined =>
      metrics[`${statistic}${measure}` as keyof WaitMetrics];
    // An earlier version stored no response times.
    const known = sources.filter(([, metrics]) => figureOf(metrics, 'mean') !== undefined);
    const typicalUs = Math.max(0, ...known.map(([, metrics]) => figureOf(metrics, 'mean') ?? 0)) * US_PER_SECOND;
    const unit = measure === 'BoundedSlowdown' ? undefined : lengthUnitFor(typicalUs);
    const cell = (figure: number): string => (unit ? inUnit(figure * US_PER_SECOND, unit) : formatNumber(figure));
    return known.map(([suffix, metrics]) => [
      `${title}${suffix}${unit ? ` (${unit.name})` : ''}`,
      ...Object.keys(STATISTICS)
        .map((statistic) => figureOf(metrics, statistic))
        .map((figure) => (figure === undefined ? '' : cell(figure))),
    ]);
  });
  return (
    rows.length > 0 &&
    html`<div class="figures" id="statistics">${htmlTable('Waits', ['Measure', ...Object.values(STATISTICS)], rows)}</div>`
  );
}

/** A single group would only repeat the figures of the whole. */
function groupTable(title: string, heading: string, groups: readonly Group[], typicalUs: number): Html | false {
  const unit = lengthUnitFor(typicalUs);
  const hasRecord = groups.some(([, group]) => group.recordedMeanWaitSeconds !== null);
  const rows = groups.slice(0, MOST_GROUPS).map(([name, group]) => {
    const { tasks, meanWaitSeconds: simulated, recordedMeanWaitSeconds: recorded } = group;
    // Means over different tasks have no error.
    const error = recorded && group.recordedTasks === tasks ? describeError(simulated, recorded) : '';
    const record = [recorded === null ? '' : inUnit(recorded * US_PER_SECOND, unit), error];
    const wait = inUnit(simulated * US_PER_SECOND, unit);
    return [
      name,
      formatCount(tasks),
      formatNumber(group.coreHours),
      wait,
      ...(hasRecord ? record : []),
      formatNumber(group.meanBoundedSlowdown),
    ];
  });
  const record = hasRecord ? [`Recorded (${unit.name})`, 'Error'] : [];
  const header = [heading, 'Jobs', 'Core-hours', `Mean wait (${unit.name})`, ...record, 'Mean slowdown'];
  const count =
    groups.length > rows.length
      ? `the busiest ${formatCount(rows.length)} of ${formatCount(groups.length)}`
      : formatCount(rows.length);
  return (
    groups.length > 1 &&
    html`<details class="figures"><summary>${title} (${count})</summary>${htmlTable(title, header, rows)}</details>`
  );
}

/** A result that an earlier version stored has only users and queues. */
export function groupTables({ result, data }: ReportedRun, isOneOfSeveral: boolean): Html {
  const { users, queues, accounts = {}, sizes = {}, periods = [] } = result;
  const { calendar } = data;
  const typicalUs = typicalWaitUsOf(result);
  const table = (by: string, heading: string, groups: readonly Group[]): Html | false =>
    groupTable(`Table of waits by ${by}${isOneOfSeveral ? `: ${data.label}` : ''}`, heading, groups, typicalUs);
  const byName = Object.entries({ user: users, partition: queues, account: accounts }).map(([noun, groups]) =>
    table(
      noun,
      capitalized(noun),
      Object.entries(groups).sort(([, a], [, b]) => b.coreHours - a.coreHours),
    ),
  );
  const unit = timeUnitFor(data.endUs);
  const overTime = periods.map((period): Group => {
    const fromUs = period.fromSeconds * US_PER_SECOND;
    return [calendar === undefined ? `${inUnit(fromUs, unit)} ${unit.name}` : formatDate(calendar, fromUs), period];
  });
  return html`${byName}${table('size', 'Cores', Object.entries(sizes))}${table('time of submission', 'From', overTime)}`;
}
