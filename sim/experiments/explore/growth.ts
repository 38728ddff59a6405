import { NONE } from '../../../src/protocol/ids.js';
import { valueAt } from '../../input/data-document.js';
import { RecordKind } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';

/** By label. */
export type Amounts = Readonly<Record<string, number>>;

interface Stretch {
  readonly steps: ReadonlyMap<string, number>;
  readonly endedTasks: number;
  readonly unfinishedTasks: number;
}

const QUARTERS = [0, 1, 2, 3];
/** Over four quarters, a cost that grows in step with the run does more than this. */
const LEAST_RISE = 1.5;

/** Follows what a scheduler says that it holds and does, for signs that are too faint to be a finding. */
export class GrowthWatch {
  /** The latest of each that has no cap. */
  readonly sizes: Record<string, number> = Object.create(null);
  private readonly stretches: Stretch[] = [];

  constructor(trace: Trace) {
    let steps = new Map<string, number>();
    let [submitted, ended] = [0, 0];
    trace.on(RecordKind.Size, ({ code, value, detail: cap }) => {
      this.sizes[trace.labels[code] as string] = cap === NONE ? value : 0;
    });
    trace.on(RecordKind.Work, ({ code, value }) => steps.set(trace.labels[code] as string, value));
    trace.on(RecordKind.Submitted, () => submitted++);
    trace.on(RecordKind.Sample, ({ value }) => {
      this.stretches.push({ steps, endedTasks: value - ended, unfinishedTasks: submitted - value });
      [steps, ended] = [new Map(), value];
    });
  }

  get isMetered(): boolean {
    return Object.keys(this.sizes).length > 0 || this.stretches.some(({ steps }) => steps.size > 0);
  }

  /** The most that any size ended above what it does in a healthy run. */
  excessOver(healthy: Amounts): number {
    return Math.max(
      0,
      ...Object.entries(this.sizes).map(([label, size]) => size - Number(valueAt(healthy, [label]) ?? 0)),
    );
  }

  /** The steps for each task in the last quarter, of each label whose steps rose all along while the backlog did not. */
  risingWork(): Map<string, number> {
    const boundary = (quarter: number): number => Math.floor((this.stretches.length * quarter) / QUARTERS.length);
    const totals = (amount: (stretch: Stretch) => number): number[] =>
      QUARTERS.map((quarter) =>
        this.stretches.slice(boundary(quarter), boundary(quarter + 1)).reduce((sum, each) => sum + amount(each), 0),
      );
    const [earlyBacklog = 0, , , lateBacklog = 0] = totals(({ unfinishedTasks }) => unfinishedTasks);
    const tasks = totals(({ endedTasks }) => endedTasks);
    const labels =
      lateBacklog > LEAST_RISE * earlyBacklog ? [] : this.stretches.flatMap(({ steps }) => [...steps.keys()]);
    const rising = new Map<string, number>();
    for (const label of new Set(labels)) {
      const [first = 0, second = 0, third = 0, last = 0] = totals(({ steps }) => steps.get(label) ?? 0).map(
        (steps, quarter) => steps / Math.max(1, tasks[quarter] as number),
      );
      if (first < second && second < third && third < last && last >= LEAST_RISE * first) {
        rising.set(label, last);
      }
    }
    return rising;
  }
}
