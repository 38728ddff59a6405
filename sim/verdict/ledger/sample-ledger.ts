import { NONE } from '../../../src/protocol/ids.js';
import { RecordKind } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import type { Occupancy, OccupancyTotals } from './occupancy.js';

/** The run so far, at one of the few hundred moments at which the scheduler was sampled. Maps go by label. */
export interface Sample {
  readonly timeUs: number;
  readonly endedTasks: number;
  /** Submissions, processes, transfers and ends. */
  readonly operations: number;
  /** Submitted, with no final state. */
  readonly unfinishedTasks: number;
  readonly occupancy: OccupancyTotals;
  readonly steps: ReadonlyMap<string, number>;
  readonly busyUs: ReadonlyMap<string, number>;
  /** Only what has no stated cap. */
  readonly sizes: ReadonlyMap<string, number>;
}

/** The manager's counted work and the sizes of what it holds, over the course of the run. */
export class SampleLedger {
  readonly all: Sample[] = [];
  readonly steps: Map<string, number> = new Map();
  readonly busyUs: Map<string, number> = new Map();
  readonly peakSizes: Map<string, number> = new Map();
  private sizes: Map<string, number> = new Map();

  constructor(trace: Trace, occupancy: Occupancy, counts: () => Pick<Sample, 'operations' | 'unfinishedTasks'>) {
    const labelOf = (code: number): string => trace.labels[code] as string;
    trace.on(RecordKind.Work, ({ code, value }) => addTo(this.steps, labelOf(code), value));
    trace.on(RecordKind.WorkTime, ({ code, value }) => addTo(this.busyUs, labelOf(code), value));
    trace.on(RecordKind.Size, ({ code, value, detail: cap }) => {
      const label = labelOf(code);
      this.peakSizes.set(label, Math.max(value, this.peakSizes.get(label) ?? 0));
      if (cap === NONE || value > cap) {
        this.sizes.set(label, value);
      }
    });
    trace.on(RecordKind.Sample, ({ timeUs, value }) => {
      this.all.push({
        timeUs,
        endedTasks: value,
        ...counts(),
        occupancy: occupancy.totalsAt(timeUs),
        steps: new Map(this.steps),
        busyUs: new Map(this.busyUs),
        sizes: this.sizes,
      });
      this.sizes = new Map();
    });
  }

  get totalBusyUs(): number {
    return sumOf(this.busyUs);
  }
}

function addTo(totals: Map<string, number>, label: string, amount: number): void {
  totals.set(label, (totals.get(label) ?? 0) + amount);
}

export function sumOf(totals: ReadonlyMap<string, number>): number {
  return [...totals.values()].reduce((sum, amount) => sum + amount, 0);
}
