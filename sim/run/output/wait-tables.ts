import { escapeControls } from '../../input/quote.js';
import { formatCount, formatDuration, formatNumber, US_PER_SECOND } from '../../input/text/quantities.js';
import type { GroupMetrics, RunResult } from '../../verdict/result.js';
import { describeError } from './import-report.js';

const MOST_NAMES_SHOWN = 5;
const MOST_QUEUES_SHOWN = 12;
const LONGEST_NAME_SHOWN = 24;

type Group = readonly [label: string, metrics: GroupMetrics];

/** A log's waits, broken down in one way. The first row is the header. */
export interface WaitTable {
  readonly title: string;
  readonly rows: readonly (readonly string[])[];
}

function formatWait(seconds: number): string {
  return formatDuration(seconds * US_PER_SECOND);
}

function groupRow([label, group]: Group, hasRecorded: boolean): string[] {
  const { meanWaitSeconds: simulated, recordedMeanWaitSeconds: recorded } = group;
  // Means over different tasks have no error.
  const isComparable = recorded !== null && recorded > 0 && group.recordedTasks === group.tasks;
  const beside = [
    recorded === null ? '-' : formatWait(recorded),
    isComparable ? describeError(simulated, recorded) : '-',
  ];
  return [
    escapeControls(label.length > LONGEST_NAME_SHOWN ? `${label.slice(0, LONGEST_NAME_SHOWN)}...` : label),
    formatCount(group.tasks),
    formatNumber(group.coreHours),
    formatWait(simulated),
    ...(hasRecorded ? beside : []),
    formatNumber(group.meanBoundedSlowdown),
  ];
}

/** A single group would only repeat the figures of the whole. */
function tableOf(title: string, heading: string, groups: readonly Group[]): WaitTable[] {
  const hasRecorded = groups.some(([, group]) => group.recordedMeanWaitSeconds !== null);
  const header = [
    heading,
    'tasks',
    'core-hours',
    'mean wait',
    ...(hasRecorded ? ['recorded', 'error'] : []),
    'mean slowdown',
  ];
  return groups.length < 2 ? [] : [{ title, rows: [header, ...groups.map((group) => groupRow(group, hasRecorded))] }];
}

function tableOfBusiest(noun: string, groups: RunResult['users'], most: number): WaitTable[] {
  const busiestFirst = Object.entries(groups).sort(([, left], [, right]) => right.coreHours - left.coreHours);
  const cut = `, the ${most} busiest of ${formatCount(busiestFirst.length)} (--json lists all)`;
  return tableOf(`By ${noun}${busiestFirst.length > most ? cut : ''}`, noun, busiestFirst.slice(0, most));
}

/** A result that an earlier version stored has only users and queues. */
export function waitTables({
  users,
  queues,
  accounts = {},
  sizes = {},
  periods = [],
  recorded,
}: RunResult): WaitTable[] {
  const byName = [
    ...tableOfBusiest('queue', queues, MOST_QUEUES_SHOWN),
    ...tableOfBusiest('account', accounts, MOST_NAMES_SHOWN),
    ...tableOfBusiest('user', users, MOST_NAMES_SHOWN),
  ];
  if (recorded === null) {
    return byName;
  }
  const overTime = periods.map((period): Group => [formatWait(period.fromSeconds), period]);
  return [
    ...byName,
    ...tableOf('By size', 'cores', Object.entries(sizes)),
    ...tableOf('By time of submission', 'from', overTime),
  ];
}
