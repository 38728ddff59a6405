import { RecordKind, type TraceRecord, WORKER_EVENTS } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import type { RunFacts } from '../../verdict/ledger/facts.js';
import { type Series, type Step, seriesOfSteps } from '../charts/series.js';
import type { TimeWindow } from '../charts/time-axis.js';

/** Follows how many cores the workers that are up have. */
export class LiveCores {
  private readonly upSinceUs: Map<number, number> = new Map();
  private readonly lives: Step[] = [];

  constructor(
    trace: Trace,
    private readonly workers: RunFacts['workers'],
  ) {
    trace.on(RecordKind.Worker, (record) => this.changed(record));
  }

  /** Undefined if the workers' sizes are not known. */
  series(window: TimeWindow): Series | undefined {
    const open = [...this.upSinceUs.keys()].map((worker) => this.lifeOf(worker, window.endUs));
    const lives = [...this.lives, ...open];
    const isKnown = lives.some(({ value }) => value > 0) && lives.every(({ value }) => Number.isFinite(value));
    return isKnown ? seriesOfSteps(lives, window) : undefined;
  }

  private changed({ host, code, timeUs }: TraceRecord): void {
    const event = WORKER_EVENTS[code];
    const isUp = this.upSinceUs.has(host);
    if (event === 'up' && !isUp) {
      this.upSinceUs.set(host, timeUs);
    } else if (isUp && (event === 'crashed' || event === 'exited')) {
      this.lives.push(this.lifeOf(host, timeUs));
      this.upSinceUs.delete(host);
    }
  }

  private lifeOf(worker: number, endUs: number): Step {
    return { startUs: this.upSinceUs.get(worker) ?? endUs, endUs, value: this.workers[worker]?.capacity.cores ?? 0 };
  }
}
