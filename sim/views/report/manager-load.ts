import { append } from '../../../src/support/maps.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { RecordKind } from '../../trace/record.js';
import { type NamedSeries, type Step, seriesOfSteps } from '../charts/series.js';
import type { TimeWindow } from '../charts/time-axis.js';

const MOST_KINDS = 4;

/** Follows the manager's time by kind of work. The trace gives it only as totals between samples. */
export class ManagerLoad {
  private readonly totals: { readonly label: number; readonly timeUs: number; readonly busyUs: number }[] = [];
  private readonly samplesUs: Set<number> = new Set();

  constructor(private readonly run: WatchedRun) {
    run.trace.on(RecordKind.Sample, ({ timeUs }) => this.samplesUs.add(timeUs));
    run.trace.on(RecordKind.WorkTime, ({ code, timeUs, value }) => {
      if (value > 0) {
        this.samplesUs.add(timeUs);
        this.totals.push({ label: code, timeUs, busyUs: value });
      }
    });
  }

  /** In percent of the time. The dearest kinds have a series each, and the rest share one. */
  series(window: TimeWindow): NamedSeries[] {
    const timesUs = [...this.samplesUs].filter((timeUs) => timeUs > window.startUs);
    const previousUs = new Map(timesUs.map((timeUs, index) => [timeUs, timesUs[index - 1] ?? window.startUs]));
    const byLabel = new Map<number, Step[]>();
    const busyByLabel = new Map<number, number>();
    for (const { label, timeUs, busyUs } of this.totals) {
      // Work is charged as it begins, so what the very first instant holds belongs to the time after it.
      const endUs = timeUs > window.startUs ? timeUs : (timesUs[0] ?? window.endUs);
      const startUs = previousUs.get(endUs) ?? window.startUs;
      append(byLabel, label, { startUs, endUs, value: (100 * busyUs) / Math.max(1, endUs - startUs) });
      busyByLabel.set(label, (busyByLabel.get(label) ?? 0) + busyUs);
    }
    const labels = [...busyByLabel].sort((a, b) => b[1] - a[1]).map(([label]) => label);
    const named = (name: string, group: readonly number[]): NamedSeries => {
      return {
        name,
        series: seriesOfSteps(
          group.flatMap((label) => byLabel.get(label) ?? []),
          window,
        ),
      };
    };
    const own = labels.slice(0, MOST_KINDS).map((label) => named(this.run.names.label(label), [label]));
    return labels.length > MOST_KINDS ? [...own, named('other work', labels.slice(MOST_KINDS))] : own;
  }
}
