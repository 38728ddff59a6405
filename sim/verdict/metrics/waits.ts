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

/** The waits and bounded slowdowns of some tasks. */
export class WaitSample {
  count: number = 0;
  private waitsUs: Float64Array;
  private slowdowns: Float64Array;
  private waitSumUs: number = 0;
  private slowdownSum: number = 0;

  constructor(expectedCount: number = 0) {
    this.waitsUs = new Float64Array(expectedCount);
    this.slowdowns = new Float64Array(expectedCount);
  }

  add(waitUs: number, ranUs: number): void {
    if (this.count === this.waitsUs.length) {
      this.waitsUs = doubled(this.waitsUs);
      this.slowdowns = doubled(this.slowdowns);
    }
    const slowdown = Math.max(1, (waitUs + ranUs) / Math.max(SLOWDOWN_FLOOR_US, ranUs));
    this.waitsUs[this.count] = waitUs;
    this.slowdowns[this.count] = slowdown;
    this.waitSumUs += waitUs;
    this.slowdownSum += slowdown;
    this.count += 1;
  }

  metrics(): WaitMetrics {
    const { count } = this;
    const [medianUs = 0, p95Us = 0, p99Us = 0, maxUs = 0] = percentiles(this.waitsUs.subarray(0, count), PERCENTS);
    const [median = 1, p95 = 1, p99 = 1] = percentiles(this.slowdowns.subarray(0, count), PERCENTS);
    return {
      meanWaitSeconds: toSeconds(this.waitSumUs / Math.max(1, count)),
      medianWaitSeconds: toSeconds(medianUs),
      p95WaitSeconds: toSeconds(p95Us),
      p99WaitSeconds: toSeconds(p99Us),
      maxWaitSeconds: toSeconds(maxUs),
      meanBoundedSlowdown: count === 0 ? 1 : this.slowdownSum / count,
      medianBoundedSlowdown: median,
      p95BoundedSlowdown: p95,
      p99BoundedSlowdown: p99,
    };
  }
}

/** Whether it started, and was not submitted during the warm-up. */
export function isMeasured(tasks: TaskLedger, task: TaskId): boolean {
  return (
    tasks.firstStartUs.get(task) !== NONE && (tasks.warmUpEndUs === 0 || tasks.submitUs.get(task) >= tasks.warmUpEndUs)
  );
}

/** From when a task was first eligible to its first start. */
export function waitUsOf(tasks: TaskLedger, task: TaskId): number {
  return tasks.firstStartUs.get(task) - Math.max(tasks.eligibleUs.get(task), tasks.submitUs.get(task));
}

export function measuredWaits(tasks: TaskLedger): WaitSample {
  const sample = new WaitSample(tasks.count);
  for (let task = 0; task < tasks.count; task++) {
    if (isMeasured(tasks, task)) {
      sample.add(waitUsOf(tasks, task), tasks.ranUs.get(task));
    }
  }
  return sample;
}
