import { TaskState } from '../../../../src/protocol/task-state.js';
import { formatCount } from '../../../input/text/quantities.js';
import { describeTime, inUnit, lengthUnitFor } from '../../charts/time-axis.js';
import { waitUsIn } from '../../explain/task-facts.js';
import { reasonPhrase } from '../../explain/wording.js';
import { type Html, html, htmlTable } from '../html.js';
import type { RunData } from '../run-data.js';
import { NOTABLE_KINDS, type NotableKind, type TaskRow } from '../task-watch.js';
import { taskButton } from './buttons.js';

/** A column in which no task has a value is left out. */
type Column = readonly [heading: string, cell: (row: TaskRow) => string | undefined];

const TITLES: Readonly<Record<NotableKind, string>> = {
  failed: 'Failed',
  killed: 'Killed or lost',
  retried: 'Retried',
  waited: 'Waited longest',
};

const USER: Column = ['User', ({ user }): string | undefined => user];
const ATTEMPTS: Column = ['Attempts', ({ attempts }): string => formatCount(attempts)];
const STATE: Column = ['At the end', ({ state }): string => TaskState[state]];

function waitColumns(rows: readonly TaskRow[], { calendar }: RunData): Column[] {
  const unit = lengthUnitFor(Math.max(...rows.map((row) => waitUsIn(row) ?? 0)));
  const length = (lengthUs: number | undefined): string | undefined =>
    lengthUs === undefined ? undefined : inUnit(lengthUs, unit);
  return [
    [`Wait (${unit.name})`, (row): string => length(waitUsIn(row)) ?? 'never started'],
    [`Recorded (${unit.name})`, ({ recordedWaitUs }): string | undefined => length(recordedWaitUs)],
    ['Cores', ({ cores }): string => formatCount(cores)],
    USER,
    ['Partition', ({ partition }): string | undefined => partition],
    ['Submitted', ({ submitUs }): string | undefined => calendar && describeTime(submitUs, calendar)],
  ];
}

function columnsOf(kind: NotableKind, rows: readonly TaskRow[], data: RunData): Column[] {
  const columns: Record<NotableKind, Column[]> = {
    failed: [['Why', ({ reason }): string => reasonPhrase(reason)], ATTEMPTS, USER],
    killed: [['Why', ({ killedBy }): string => reasonPhrase(killedBy)], STATE, USER],
    retried: [ATTEMPTS, ['Last because', ({ reason }): string => reasonPhrase(reason)], STATE, USER],
    waited: waitColumns(rows, data),
  };
  return columns[kind].filter(([, cell]) => rows.some((row) => cell(row) !== undefined));
}

function listOf(kind: NotableKind, data: RunData): Html | false {
  const { total, tasks } = data.notable[kind];
  if (tasks.length === 0) {
    return false;
  }
  const columns = columnsOf(kind, tasks, data);
  const rows = tasks.map((row) => [taskButton(row.name), ...columns.map(([, cell]) => cell(row) ?? '')]);
  const count = total > tasks.length ? `${tasks.length} of ${formatCount(total)}` : formatCount(total);
  const header = [data.jobs === undefined ? 'Task' : 'Job', ...columns.map(([heading]) => heading)];
  return html`<div class="notable" data-list="${kind}"><h3>${TITLES[kind]} <span class="lead">(${count})</span></h3>${htmlTable(TITLES[kind], header, rows)}</div>`;
}

export function notableSection(data: RunData, isOneOfSeveral: boolean): Html | false {
  const lists = NOTABLE_KINDS.map((kind) => listOf(kind, data)).filter(Boolean);
  return (
    lists.length > 0 &&
    html`<section><h2>${data.jobs === undefined ? 'Tasks' : 'Jobs'} to look at${isOneOfSeveral && `: ${data.label}`}</h2><div class="columns">${lists}</div></section>`
  );
}
