import {
  counted,
  formatBytes,
  formatCount,
  formatDuration,
  formatNumber,
  listSome,
} from '../../input/text/quantities.js';
import { table, wrap } from '../../input/text/text-layout.js';
import type { Fault } from '../../scenario/faults/fault.js';
import type { ProgramError } from '../../scenario/part-error.js';
import type { ManagerCpu } from '../../scenario/system.js';
import type { StopReason } from '../../trace/record.js';
import type { Finding, Metrics, RunResult, WaitMetrics } from '../../verdict/result.js';
import { faultLines, fetchFailureLines } from './fault-report.js';
import { importLines, waitErrorRows } from './import-report.js';
import { describeVerdict } from './verdict-text.js';
import { waitTables } from './wait-tables.js';

const MAX_BATCHES_SHOWN = 24;
const MAX_PROBLEMS_SHOWN = 20;

const STOP_PHRASES: Readonly<Record<StopReason, string>> = {
  finished: 'every task had ended',
  drained: 'nothing was left to happen',
  'no-progress': 'no task was getting any further',
  'scheduler-threw': 'the scheduler threw an error',
  'time-limit': 'it reached the limit on virtual time',
  'event-limit': 'it reached the limit on events',
  'instant-limit': 'it reached the limit on events at one instant',
  'log-ended': 'the log ends before the run does',
};

export function formatSeconds(seconds: number): string {
  return formatDuration(seconds * 1_000_000);
}

/** "montage (variant bigger, seed 1)". */
export function runTitle({ name, variant, seed }: Pick<RunResult, 'name' | 'variant' | 'seed'>): string {
  return variant === null ? `${name} (seed ${seed})` : `${name} (variant ${variant}, seed ${seed})`;
}

/** "137 of 160 done, 23 unfinished". */
export function describeTasks({ tasks, failureReasons }: RunResult): string {
  const parts = [`${formatCount(tasks.done)} of ${formatCount(tasks.total)} done`];
  if (tasks.failed > 0) {
    const reasons = Object.entries(failureReasons).map(([reason, count]) => `${formatCount(count)} ${reason}`);
    parts.push(`${formatCount(tasks.failed)} failed (${reasons.join(', ')})`);
  }
  if (tasks.cancelled > 0) {
    parts.push(`${formatCount(tasks.cancelled)} cancelled`);
  }
  if (tasks.unfinished > 0) {
    parts.push(`${formatCount(tasks.unfinished)} unfinished`);
  }
  return parts.join(', ');
}

export function describeBatchRates({ batches }: RunResult): string {
  const rates = batches.map((batch) => formatNumber(batch.tasksPerSecond));
  if (rates.length <= MAX_BATCHES_SHOWN) {
    return `${rates.join(' ')} tasks/s`;
  }
  const half = MAX_BATCHES_SHOWN / 2;
  const gap = `(${formatCount(rates.length - MAX_BATCHES_SHOWN)} more)`;
  return `${[...rates.slice(0, half), gap, ...rates.slice(-half)].join(' ')} tasks/s`;
}

function describeWaits(waits: WaitMetrics): string {
  return [
    `mean ${formatSeconds(waits.meanWaitSeconds)}`,
    `median ${formatSeconds(waits.medianWaitSeconds)}`,
    `95th percentile ${formatSeconds(waits.p95WaitSeconds)}`,
    `99th ${formatSeconds(waits.p99WaitSeconds)}`,
    `longest ${formatSeconds(waits.maxWaitSeconds)}`,
  ].join(', ');
}

function describeSlowdowns(waits: WaitMetrics): string {
  return [
    `mean ${formatNumber(waits.meanBoundedSlowdown)}`,
    `median ${formatNumber(waits.medianBoundedSlowdown)}`,
    `95th percentile ${formatNumber(waits.p95BoundedSlowdown)}`,
    `99th ${formatNumber(waits.p99BoundedSlowdown)}`,
  ].join(', ');
}

function describeResponses(waits: WaitMetrics): string {
  return [
    `mean ${formatSeconds(waits.meanResponseSeconds)}`,
    `median ${formatSeconds(waits.medianResponseSeconds)}`,
    `95th percentile ${formatSeconds(waits.p95ResponseSeconds)}`,
    `99th ${formatSeconds(waits.p99ResponseSeconds)}`,
  ].join(', ');
}

/** A row for the simulated figures and, if the log has them, one below it for the recorded. */
function waitRows(
  { metrics, recorded }: RunResult,
  title: string,
  describe: (waits: WaitMetrics) => string,
): string[][] {
  const simulatedRow = [title, describe(metrics)];
  return recorded === null ? [simulatedRow] : [simulatedRow, ['- recorded', describe(recorded)]];
}

function describeUse({ utilization, coreHours, lostCoreHours }: Metrics): string {
  const use = `${formatNumber(utilization * 100)}% of cores, ${formatNumber(coreHours)} core-hours`;
  return lostCoreHours === 0
    ? use
    : `${use}, of which ${formatNumber(lostCoreHours)} went to attempts that got no task done`;
}

function describeManagerCpu({ seconds, msPerTaskByQuarter }: ManagerCpu): string {
  const quarters = `; ${msPerTaskByQuarter.map(formatNumber).join(', ')} ms a task, by quarter`;
  return `${formatSeconds(seconds)} in the manager${msPerTaskByQuarter.length === 0 ? '' : quarters}`;
}

/** A real system logs only the transfers that complete. */
function describeTransfers({ transfers, failedTransfers, transferredBytes }: Metrics, isFromLog: boolean): string {
  const [completed, moved] = [`${formatCount(transfers)} completed`, `${formatBytes(transferredBytes)} moved`];
  return isFromLog
    ? `${completed}, ${moved}; the log does not record failures`
    : `${completed}, ${formatCount(failedTransfers)} failed, ${moved}`;
}

export function metricRows(result: RunResult, isFromLog: boolean = false): string[][] {
  const { metrics } = result;
  const rows = [
    ['Tasks', describeTasks(result)],
    ['Makespan', `${formatSeconds(result.makespanSeconds)}, at ${formatNumber(metrics.tasksPerSecond)} tasks/s`],
    ...waitRows(result, 'Wait', describeWaits),
    ...waitErrorRows(result),
    ...waitRows(result, 'Slowdown', describeSlowdowns),
    // An earlier version stored no response times.
    ...('meanResponseSeconds' in metrics ? waitRows(result, 'Response', describeResponses) : []),
    ['Queue', `mean ${formatNumber(metrics.meanQueueLength)}, peak ${counted(metrics.peakQueueLength, 'task')}`],
    ['Utilization', describeUse(metrics)],
  ];
  if (result.system !== undefined) {
    const { name, version } = result.system;
    const waived = result.waived?.map(({ rule }) => rule) ?? [];
    rows.unshift(
      ['System', `${name === 'custom' ? 'your own' : `the real ${name}`} ${version}`.trimEnd()],
      ...(waived.length === 0 ? [] : [['Not checked', waived.join(', ')]]),
    );
  }
  if (metrics.cost > 0) {
    rows.push(['Cost', `${formatNumber(metrics.cost)}, for ${formatNumber(metrics.workerHours)} worker-hours`]);
  }
  if (metrics.energyKwh > 0) {
    rows.push(['Energy', `${formatNumber(metrics.energyKwh)} kWh`]);
  }
  if (metrics.measuredTasks < result.tasks.done) {
    rows.push(['Measured', `the waits cover ${counted(metrics.measuredTasks, 'task')}`]);
  }
  if (metrics.repeatedAttempts + metrics.forsakenAttempts > 0) {
    rows.push(['Attempts', `${formatCount(metrics.attempts)}, ${formatCount(metrics.forsakenAttempts)} forsaken`]);
  }
  if (metrics.excludedWorkerSeconds > 0) {
    rows.push(['Exclusions', `${formatSeconds(metrics.excludedWorkerSeconds)} of worker time got no work`]);
  }
  if (metrics.recoveryTasks > 0) {
    rows.push(['Recoveries', `${counted(metrics.recoveryTasks, 'task')} submitted to recompute lost files`]);
  }
  if (metrics.transfers + metrics.failedTransfers > 0) {
    rows.push(['Transfers', describeTransfers(metrics, isFromLog)]);
  }
  if (metrics.managerBusySeconds > 0) {
    rows.push(['Manager', `busy for ${formatSeconds(metrics.managerBusySeconds)}`]);
  }
  if (result.managerCpu !== undefined) {
    rows.push(['Real CPU', describeManagerCpu(result.managerCpu)]);
  }
  if (result.batches.length > 0) {
    rows.push(['Batches', describeBatchRates(result)]);
  }
  if (result.stoppedBy !== 'finished') {
    rows.push(['Stopped', STOP_PHRASES[result.stoppedBy]]);
  }
  rows.push(['Digest', result.digest]);
  return rows;
}

export function findingLines(finding: Finding): string[] {
  const lines = wrap(`${finding.kind}: ${finding.message}`);
  const traceback = (finding.details.error as ProgramError | undefined)?.traceback;
  for (const fact of finding.evidence) {
    lines.push(...(Array.isArray(traceback) && traceback.includes(fact) ? [`    ${fact}`] : wrap(fact, '  - ')));
  }
  if (finding.tasks.length > 1) {
    lines.push(...wrap(listSome(finding.tasks, 8), '  Tasks: '));
  }
  return lines;
}

function problemLines(problems: readonly string[]): string[] {
  const shown = problems.slice(0, MAX_PROBLEMS_SHOWN);
  if (problems.length > shown.length) {
    shown.push(`There are ${formatCount(problems.length - shown.length)} more, which --json lists.`);
  }
  return shown.flatMap((problem) => wrap(problem, '  - '));
}

function bodyLines(result: RunResult, faults: readonly Fault[], isFromLog: boolean): string[] {
  return [
    ...table(metricRows(result, isFromLog), '  '),
    ...waitTables(result).flatMap(({ title, rows }) => ['', `${title}:`, ...table(rows, '  ')]),
    ...importLines(result.imports),
    ...faultLines(result, faults),
    ...fetchFailureLines(result),
    ...result.findings.flatMap((finding) => ['', ...findingLines(finding)]),
  ];
}

/** A log has no seed to name, and no expectation to miss. */
export function logReport(result: RunResult): string[] {
  return [`${result.name}: ${describeVerdict(result)}`, '', ...bodyLines(result, [], true)];
}

/** The result of a run for a person to read. */
export function runReport(result: RunResult, faults: readonly Fault[]): string[] {
  const { met, problems } = result.expectation;
  const expected = met && result.verdict !== 'ok' ? ', as the scenario expects' : '';
  const lines = [`${runTitle(result)}: ${describeVerdict(result)}${expected}`, '', ...bodyLines(result, faults, false)];
  if (!met) {
    lines.push('', 'Not as expected:', ...problemLines(problems));
  }
  return lines;
}
