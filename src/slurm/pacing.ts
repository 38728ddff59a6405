import { NONE, type TimerId } from '../protocol/ids.js';
import type { Clock, ControllerHost } from './host.js';
import type { Site } from './site.js';

/** slurmctld's threads wake about once a second, and a job's nodes take about as long to report that it is gone. */
const MOST_LAG_US = 1e6;

/** Rings once, at the earliest time that it was set to. */
export class Alarm {
  private atUs: number = Infinity;
  private timer: TimerId = NONE;

  constructor(
    private readonly clock: Clock,
    private readonly action: () => void,
  ) {}

  get isSet(): boolean {
    return this.atUs !== Infinity;
  }

  setBy(atUs: number): void {
    if (atUs < this.atUs) {
      this.clock.cancel(this.timer);
      this.atUs = atUs;
      this.timer = this.clock.after(Math.max(0, atUs - this.clock.nowUs), this.ring);
    }
  }

  private readonly ring = (): void => {
    this.atUs = Infinity;
    this.timer = NONE;
    this.action();
  };
}

/** The first time after `nowUs` that lies a whole number of periods from `phaseUs`. */
export function nextTickUs(nowUs: number, phaseUs: number, periodUs: number): number {
  return periodUs === Infinity ? Infinity : phaseUs + (Math.floor((nowUs - phaseUs) / periodUs) + 1) * periodUs;
}

interface Loops {
  mainPass(depth: number): void;
  backfillCycle(): void;
  hasPendingJobs(): boolean;
}

/** Times the two loops. A periodic pass after which nothing has changed would do nothing, and is left out. */
export class Pacing {
  private readonly quickPass: Alarm;
  private readonly fullPass: Alarm;
  private readonly backfill: Alarm;
  private readonly fullPassPhaseUs: number;
  private lastBatchPassUs: number = -Infinity;
  private lastBackfillUs: number;
  private wasQueueEmpty: boolean = false;

  constructor(
    private readonly site: Site,
    private readonly host: ControllerHost,
    private readonly loops: Loops,
  ) {
    const { clock } = host;
    this.fullPassPhaseUs = this.drawUs(site.mainLoop.intervalUs);
    this.lastBackfillUs = -this.drawUs(site.backfill.intervalUs);
    this.quickPass = new Alarm(clock, () => loops.mainPass(site.mainLoop.depth));
    this.fullPass = new Alarm(clock, () => {
      this.lastBatchPassUs = clock.nowUs;
      loops.mainPass(Infinity);
    });
    this.backfill = new Alarm(clock, () => {
      this.lastBackfillUs = clock.nowUs;
      loops.backfillCycle();
      this.wasQueueEmpty = !loops.hasPendingJobs();
    });
  }

  /** A span of up to `mostUs`. Such draws are all that a seed changes. */
  drawUs(mostUs: number): number {
    return mostUs === Infinity ? 0 : Math.floor(this.host.random() * mostUs);
  }

  submitted(): void {
    const { nowUs } = this.host.clock;
    if (this.lastBatchPassUs <= nowUs) {
      this.lastBatchPassUs = Math.max(
        nowUs + this.drawUs(MOST_LAG_US),
        this.lastBatchPassUs + this.site.mainLoop.batchDelayUs,
      );
    }
    this.quickPass.setBy(this.lastBatchPassUs);
    this.changed();
  }

  released(): void {
    if (!this.loops.hasPendingJobs()) {
      return;
    }
    if (this.site.mainLoop.defers) {
      this.submitted();
    } else {
      this.quickPass.setBy(this.host.clock.nowUs + this.drawUs(MOST_LAG_US));
      this.changed();
    }
  }

  changed(): void {
    const { nowUs } = this.host.clock;
    const { mainLoop, backfill } = this.site;
    if (!this.loops.hasPendingJobs()) {
      return;
    }
    this.fullPass.setBy(nextTickUs(nowUs, this.fullPassPhaseUs, mainLoop.intervalUs));
    if (!this.backfill.isSet) {
      // While it has nothing to do, the backfill thread polls.
      const isOverdue = this.wasQueueEmpty && this.lastBackfillUs + backfill.intervalUs <= nowUs;
      this.backfill.setBy(
        isOverdue ? nowUs + this.drawUs(MOST_LAG_US) : nextTickUs(nowUs, this.lastBackfillUs, backfill.intervalUs),
      );
    }
  }
}
