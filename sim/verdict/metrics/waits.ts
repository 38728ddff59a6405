import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import { toSeconds } from '../../input/text/quantities.js';
import type { TaskLedger } from '../ledger/task-ledger.js';
import type { WaitMetrics } from '../result.js';
import { percentiles } from './percentile.js';

/** Runs shorter than this count as this long in a slowdown, so that tiny tasks do not swamp the mean. */
const SLOWDOWN_FLOOR_US = 10_000_000;
const PERCENTS: readonly number[] = [50, 95, 99, 100];

function doubled(values: Float64Array): Float64Array {
  const larger = new Float64Array(2 * values.length + 1);
  larger.set(values);
  return larger;
}

/** Values of one kind, with their sum. */
class Values {
  private values: Float64Array;
  count: number = 0;
  private sum: number = 0;

  constructor(expectedCount: number) {
    this.values = new Float64Array(expectedCount);
  }

  add(value: number): void {
    if (this.count === this.values.length) {
      this.values = doubled(this.values);
    }
    this.values[this.count++] = value;
    this.sum += value;
  }

  clear(): void {
    this.count = 0;
    this.sum = 0;
  }

  /** The mean, and then each of `PERCENTS`. Nothing for no values. */
  summary(): number[] {
    const { count } = this;
    return count === 0 ? [] : [this.sum / count, ...percentiles(this.values.subarray(0, count), PERCENTS)];
  }
}

/** The waits, bounded slowdowns and response times of some tasks. */
export class WaitSample {
  count: number = 0;
  private readonly waitsUs: Values;
  private readonly slowdowns: Values;
  private readonly responsesUs: Values;

  constructor(expectedCount: number = 0) {
    this.waitsUs = new Values(expectedCount);
    this.slowdowns = new Values(expectedCount);
    this.responsesUs = new Values(expectedCount);
  }

  add(waitUs: number, ranUs: number, responseUs: number = waitUs + ranUs): void {
    this.waitsUs.add(waitUs);
    this.slowdowns.add(slowdownOf(waitUs, ranUs));
    this.responsesUs.add(responseUs);
    this.count += 1;
  }

  /** The task must have started. */
  addTask(tasks: TaskLedger, task: TaskId): void {
    this.add(waitUsOf(tasks, task), tasks.ranUs.get(task), responseUsOf(tasks, task));
  }

  metrics(): WaitMetrics {
    return metricsFrom(this.waitsUs.summary(), this.slowdowns.summary(), this.responsesUs.summary());
  }
}

/** Of three summaries. */
function metricsFrom(waitsUs: number[], slowdowns: number[], responsesUs: number[]): WaitMetrics {
  const [meanWait = 0, medianWait = 0, p95Wait = 0, p99Wait = 0, maxWait = 0] = waitsUs.map(toSeconds);
  const [meanSlowdown = 1, medianSlowdown = 1, p95Slowdown = 1, p99Slowdown = 1] = slowdowns;
  const [meanResponse = 0, medianResponse = 0, p95Response = 0, p99Response = 0] = responsesUs.map(toSeconds);
  return {
    meanWaitSeconds: meanWait,
    medianWaitSeconds: medianWait,
    p95WaitSeconds: p95Wait,
    p99WaitSeconds: p99Wait,
    maxWaitSeconds: maxWait,
    meanBoundedSlowdown: meanSlowdown,
    medianBoundedSlowdown: medianSlowdown,
    p95BoundedSlowdown: p95Slowdown,
    p99BoundedSlowdown: p99Slowdown,
    meanResponseSeconds: meanResponse,
    medianResponseSeconds: medianResponse,
    p95ResponseSeconds: p95Response,
    p99ResponseSeconds: p99Response,
  };
}

function slowdownOf(waitUs: number, ranUs: number): number {
  return Math.max(1, (waitUs + ranUs) / Math.max(SLOWDOWN_FLOOR_US, ranUs));
}

/** One that has not ended counts up to the run's last progress. */
function responseUsOf(tasks: TaskLedger, task: TaskId): number {
  const endUs = tasks.endUs.get(task) === NONE ? tasks.lastActivityUs : tasks.endUs.get(task);
  return endUs - eligibleUsOf(tasks, task);
}

function eligibleUsOf(tasks: TaskLedger, task: TaskId): number {
  return Math.max(tasks.eligibleUs.get(task), tasks.submitUs.get(task));
}

/** Whether it started, and was not submitted during the warm-up. */
export function isMeasured(tasks: TaskLedger, task: TaskId): boolean {
  return (
    tasks.firstStartUs.get(task) !== NONE && (tasks.warmUpEndUs === 0 || tasks.submitUs.get(task) >= tasks.warmUpEndUs)
  );
}

/** From when a task was first eligible to its first start. */
export function waitUsOf(tasks: TaskLedger, task: TaskId): number {
  return tasks.firstStartUs.get(task) - eligibleUsOf(tasks, task);
}

/** It takes one kind of value at a time, since this is the peak of a large run's memory. */
export function measuredWaits(tasks: TaskLedger): { readonly metrics: WaitMetrics; readonly count: number } {
  const values = new Values(tasks.count);
  const summaryOf = (measure: (task: TaskId) => number): number[] => {
    values.clear();
    for (let task = 0; task < tasks.count; task++) {
      if (isMeasured(tasks, task)) {
        values.add(measure(task));
      }
    }
    return values.summary();
  };
  const metrics = metricsFrom(
    summaryOf((task) => waitUsOf(tasks, task)),
    summaryOf((task) => slowdownOf(waitUsOf(tasks, task), tasks.ranUs.get(task))),
    summaryOf((task) => responseUsOf(tasks, task)),
  );
  return { metrics, count: values.count };
}
