import { toSeconds } from '../../input/text/quantities.js';
import type { Scenario } from '../../scenario/scenario.js';
import type { Workload } from '../../scenario/workload/workload.js';
import { WaitSample } from '../../verdict/metrics/waits.js';
import type { WaitMetrics } from '../../verdict/result.js';
import type { Goal } from './goal.js';
import { splitGroupMetric } from './group.js';

/** What follows from a log's submit times, waits and run times, with no simulation. */
export interface RecordedSchedule {
  /** The most that were in use at once. */
  readonly peakCores: number;
  readonly warmUpSeconds: number;
  /** Null if tasks depend on others, since their waits then count from a time that is not kept. */
  readonly makespanSeconds: number | null;
  /** After the warm-up. Null also if some task has no recorded wait. */
  readonly meanQueueLength: number | null;
  readonly peakQueueLength: number | null;
  /** Of the goals on a partition or an account, by metric. */
  readonly groupFigures: Readonly<Record<string, number>>;
}

/** An amount that rises and falls over time. */
class Level {
  private readonly changes: Map<number, number> = new Map();
  areaUs: number = 0;

  add(fromUs: number, toUs: number, amount: number): void {
    if (fromUs < toUs) {
      this.changes.set(fromUs, (this.changes.get(fromUs) ?? 0) + amount);
      this.changes.set(toUs, (this.changes.get(toUs) ?? 0) - amount);
      this.areaUs += (toUs - fromUs) * amount;
    }
  }

  peak(): number {
    let [level, peak] = [0, 0];
    for (const timeUs of Float64Array.from(this.changes.keys()).sort()) {
      level += this.changes.get(timeUs) as number;
      peak = Math.max(peak, level);
    }
    return peak;
  }
}

function groupFigure(workload: Workload, fromUs: number, metric: string): [string, number][] {
  const split = splitGroupMetric(metric);
  if (split === undefined) {
    return [];
  }
  const { group, key } = split;
  const sample = new WaitSample();
  for (const { first, recordedWaitsUs, ...names } of workload.histories) {
    for (const [index, waitUs] of recordedWaitsUs.entries()) {
      const task = first + index;
      if (names[group.kind]?.[index] === group.name && !Number.isNaN(waitUs) && workload.submitUs(task) >= fromUs) {
        sample.add(waitUs, Math.min(workload.durationUs(task), workload.spec(task).limitUs));
      }
    }
  }
  return sample.count === 0 ? [] : [[metric, sample.metrics()[key as keyof WaitMetrics]]];
}

/** For a scenario whose tasks all come from logs. */
export function recordedSchedule(
  { workload, warmUpUs }: Pick<Scenario, 'workload' | 'warmUpUs'>,
  goals: readonly Goal[],
): RecordedSchedule {
  const [busyCores, queue] = [new Level(), new Level()];
  let [firstUs, lastUs, widest] = [Infinity, 0, 1];
  let [hasDependencies, lacksWaits] = [false, false];
  for (let task = 0; task < workload.taskCount; task++) {
    firstUs = Math.min(firstUs, workload.submitUs(task));
  }
  for (const { first, recordedWaitsUs } of workload.histories) {
    for (const [index, waitUs] of recordedWaitsUs.entries()) {
      const task = first + index;
      const spec = workload.spec(task);
      const cores = spec.cores * Math.max(1, spec.workers);
      const startUs = workload.submitUs(task) + (waitUs || 0);
      const endUs = startUs + Math.min(workload.durationUs(task), spec.limitUs);
      busyCores.add(startUs, Number.isNaN(waitUs) ? startUs : endUs, cores);
      queue.add(Math.max(workload.submitUs(task), firstUs + warmUpUs), startUs, 1);
      lastUs = Math.max(lastUs, endUs);
      widest = Math.max(widest, cores);
      hasDependencies ||= spec.after.length > 0;
      lacksWaits ||= Number.isNaN(waitUs);
    }
  }
  const knowsQueue = !hasDependencies && !lacksWaits;
  return {
    peakCores: Math.max(widest, busyCores.peak()),
    warmUpSeconds: toSeconds(warmUpUs),
    makespanSeconds: hasDependencies ? null : toSeconds(lastUs - firstUs),
    meanQueueLength: knowsQueue ? queue.areaUs / Math.max(1, lastUs - firstUs - warmUpUs) : null,
    peakQueueLength: knowsQueue ? queue.peak() : null,
    groupFigures: Object.fromEntries(goals.flatMap(({ metric }) => groupFigure(workload, firstUs + warmUpUs, metric))),
  };
}
