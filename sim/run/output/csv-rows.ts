import { NONE } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { US_PER_SECOND } from '../../input/text/quantities.js';
import type { TraceNames } from '../../trace/record.js';
import type { ObservedRun } from '../observed-run.js';
import type { ThroughputBin } from './throughput.js';
import type { TransferRow } from './transfer-log.js';

/** A time is written as `exactSeconds` gives it. */
export type CsvCell = string | number | { readonly timeUs: number };
export type CsvRow = readonly CsvCell[];

/** Worked out in integers, since ten years of microseconds leave a double no digits to spare. */
export function exactSeconds(timeUs: number): string {
  const fraction = timeUs % US_PER_SECOND;
  return `${(timeUs - fraction) / US_PER_SECOND}.${String(fraction).padStart(6, '0')}`;
}

function timeCell(timeUs: number): CsvCell {
  return timeUs === NONE ? '' : { timeUs };
}

function meanCell(value: number): number {
  return Number(value.toPrecision(7));
}

export const TASK_COLUMNS: CsvRow = [
  'task',
  'state',
  'submit_s',
  'start_s',
  'end_s',
  'worker',
  'cores',
  'attempts',
  'eligible_s',
  'reason',
  'recoveries',
];

export function taskRow(run: ObservedRun, task: number): CsvRow {
  const summary = run.taskSummary(task);
  return [
    run.names.task(task),
    TaskState[summary.state],
    timeCell(summary.submitUs),
    timeCell(summary.startUs),
    timeCell(summary.endUs),
    summary.worker === NONE ? '' : run.names.host(summary.worker),
    summary.cores === NONE ? '' : summary.cores,
    summary.attempts,
    timeCell(summary.eligibleUs),
    summary.reason === 'none' ? '' : summary.reason,
    summary.recoveries,
  ];
}

export const TRANSFER_COLUMNS: CsvRow = [
  'transfer',
  'file',
  'source',
  'destination',
  'request_s',
  'start_s',
  'end_s',
  'bytes',
  'outcome',
];

export function transferRow(names: TraceNames, row: TransferRow): CsvRow {
  return [
    row.transfer,
    names.file(row.file),
    row.source === NONE ? '' : names.host(row.source),
    names.host(row.destination),
    timeCell(row.requestUs),
    timeCell(row.startUs),
    timeCell(row.endUs),
    row.bytes === NONE ? '' : row.bytes,
    row.outcome,
  ];
}

export const THROUGHPUT_COLUMNS: CsvRow = [
  'start_s',
  'end_s',
  'tasks_done',
  'tasks_per_s',
  'ready_tasks',
  'running_tasks',
  'busy_cores',
];

export function throughputRow(bin: ThroughputBin): CsvRow {
  return [
    timeCell(bin.startUs),
    timeCell(bin.endUs),
    bin.tasksDone,
    meanCell(bin.tasksPerSecond),
    meanCell(bin.readyTasks),
    meanCell(bin.runningTasks),
    meanCell(bin.busyCores),
  ];
}
