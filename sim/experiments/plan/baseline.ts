import type { WaitMetrics } from '../../verdict/result.js';
import { type RunRow, recordedName, WAIT_METRICS } from '../sweep/row.js';
import { type Goal, meets } from './goal.js';
import { splitGroupMetric } from './group.js';
import type { LogReplay } from './own-machine.js';
import type { PointRuns } from './point-runs.js';
import { estimateOf } from './point-runs.js';
import type { RecordedSchedule } from './recorded-schedule.js';
import type { BaselineFigure, BaselineReplay } from './report.js';

/** A figure is off if it differs from the record by more than this share of the record. */
const TOLERATED_ERROR = 0.2;
/** That matters only if it is also more than this share of the goal's bound: 1 s for 3 s is nothing beside an hour. */
const NEGLIGIBLE_SHARE_OF_BOUND = 0.1;

/** The same work on the same machine: these grow with the time that it takes, and the others shrink. */
const GROWS_WITH_TIME: readonly string[] = ['workerHours', 'cost'];
const SHRINKS_WITH_TIME: readonly string[] = ['utilization', 'memoryUtilization', 'gpuUtilization', 'tasksPerSecond'];

function isWaitMetric(metric: string): metric is keyof WaitMetrics {
  return (WAIT_METRICS as readonly string[]).includes(metric);
}

/** Null if the log neither records nor implies it. */
function recordedFigure(metric: string, schedule: RecordedSchedule, runs: PointRuns, row: RunRow): number | null {
  if (isWaitMetric(metric)) {
    return runs.figure(row, recordedName(metric));
  }
  if (splitGroupMetric(metric) !== undefined) {
    return schedule.groupFigures[metric] ?? null;
  }
  if (metric === 'makespanSeconds' || metric === 'meanQueueLength' || metric === 'peakQueueLength') {
    return schedule[metric];
  }
  const { makespanSeconds, warmUpSeconds } = schedule;
  const recordedSpan = (makespanSeconds ?? 0) - warmUpSeconds;
  const simulatedSpan = (runs.figure(row, 'makespanSeconds') ?? 0) - warmUpSeconds;
  const simulated = runs.figure(row, metric);
  if (simulated === null || recordedSpan <= 0 || simulatedSpan <= 0) {
    return null;
  }
  if (GROWS_WITH_TIME.includes(metric)) {
    return (simulated * recordedSpan) / simulatedSpan;
  }
  return SHRINKS_WITH_TIME.includes(metric) ? (simulated * simulatedSpan) / recordedSpan : null;
}

function problemOf(runs: PointRuns, row: RunRow): string | null {
  if (row.digest === null || runs.figure(row, 'tasksUnfinished') !== 0) {
    return row.verdict === 'unfit' ? row.reason : `${row.verdict}: ${row.reason}`;
  }
  const hasWaits = runs.figure(row, recordedName('meanWaitSeconds')) !== null;
  return hasWaits ? null : 'no job that has a recorded wait was submitted after the warm-up';
}

/** Sets the runs of a replay beside the record, in the figure of each goal and in the mean wait. */
export function judgeReplay(
  { logs, machine, schedule, unmodelled }: Omit<LogReplay, 'document'>,
  runs: PointRuns,
  goals: readonly Goal[],
  answerCores: number,
): BaselineReplay {
  const problem = runs.rows.map((row) => problemOf(runs, row)).find((each) => each !== null) ?? null;
  const metrics = problem === null ? new Set([...goals.map(({ metric }) => metric), 'meanWaitSeconds']) : [];
  const figures = [...metrics].flatMap((metric): BaselineFigure[] => {
    const estimate = estimateOf(
      runs.rows.map(
        (row) => (isWaitMetric(metric) ? row.ofRecordedTasks?.[metric] : undefined) ?? runs.figure(row, metric),
      ),
    );
    const recorded = estimateOf(runs.rows.map((row) => recordedFigure(metric, schedule, runs, row)))?.mean;
    if (estimate === null || recorded === undefined) {
      return [];
    }
    const { mean: simulated, high } = estimate;
    const gap = Math.abs(simulated - recorded);
    // What is not modelled may matter under any option, however loose the goals.
    const matters =
      unmodelled.length > 0 ||
      goals.some((goal) => goal.metric === metric && gap > NEGLIGIBLE_SHARE_OF_BOUND * goal.value);
    // However close the figures are, the record shows that this machine did not do.
    const isRefuted =
      answerCores <= machine.cores &&
      goals.some((goal) => goal.metric === metric && meets(goal, simulated) && !meets(goal, recorded));
    const contradicts = isRefuted || (matters && gap > TOLERATED_ERROR * recorded);
    const error = recorded === 0 ? null : simulated / recorded - 1;
    return [{ metric, simulated, margin: high === null ? null : high - simulated, recorded, error, contradicts }];
  });
  const reproduced = problem === null && !figures.some(({ contradicts }) => contradicts);
  return { logs, machine, reproduced, unmodelled, problem, figures };
}
