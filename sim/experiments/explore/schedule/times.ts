import type { Dice } from '../dice.js';
import type { SearchSpace } from '../search-space.js';

/** As a scenario writes a time, to three digits, so that a reader can take it in. It is counted from `originUs`. */
export function timeText(timeUs: number, originUs: number = 0): string {
  const roundedUs = originUs + Number(Math.round(timeUs).toPrecision(3));
  if (roundedUs >= 1_000_000 || roundedUs === 0) {
    return `${roundedUs / 1_000_000}s`;
  }
  return roundedUs >= 1000 ? `${roundedUs / 1000}ms` : `${roundedUs}us`;
}

/** Draws times on the scales that matter in one scenario: a message, a task, a timeout and the whole run. */
export class Times {
  /** From the first submission. No fault is set to begin later. */
  private readonly periodUs: number;

  constructor(
    private readonly dice: Dice,
    private readonly space: SearchSpace,
  ) {
    // Faults lengthen a run, so some fault schedules outlast the healthy one.
    this.periodUs = Math.round(space.baseline.lengthUs * dice.pick([0.1, 0.3, 0.6, 1, 1, 2]));
  }

  wholePeriod(): { at: string; for: string } {
    return { at: timeText(0, this.space.baseline.firstSubmitUs), for: timeText(this.periodUs) };
  }

  duringPeriod(): string {
    return timeText(this.dice.int(0, this.periodUs), this.space.baseline.firstSubmitUs);
  }

  /** After an event: at once, while a message is in flight, just as it arrives, or some way into what follows. */
  momentUs(): number {
    const { latencyUs, baseline } = this.space;
    const arrivalUs = this.dice.int(latencyUs, 2 * latencyUs + this.space.scenario.costs.perInputUs);
    return this.dice.pick([0, 0, 1, latencyUs, arrivalUs, 1000, this.aroundUs(baseline.meanProcessUs / 10)]);
  }

  /** How long a fault lasts, or how late it makes a message. */
  spanUs(): number {
    const { baseline, latencyUs, scenario } = this.space;
    if (baseline.hosted?.timeouts !== undefined) {
      // Its heartbeats are real, so a long fault costs as much as many short ones.
      const { connectionUs, longestUs } = baseline.hosted.timeouts;
      const timeoutUs = this.dice.chance(0.15) ? longestUs : Math.min(connectionUs, longestUs);
      const { meanProcessUs, lengthUs } = baseline;
      return this.aroundUs(
        this.dice.pick([Math.max(latencyUs, 1000), meanProcessUs / 10, meanProcessUs, lengthUs / 4, timeoutUs]),
      );
    }
    const { heartbeat, requestTimeoutUs, transfers } = scenario.scheduler;
    const timeoutUs = this.dice.pick([heartbeat.timeoutUs, requestTimeoutUs, transfers.connectTimeoutUs]);
    const longUs = this.dice.chance(0.2) ? transfers.idleTimeoutUs : heartbeat.timeoutUs * 2;
    const scalesUs = [Math.max(latencyUs, 1000), baseline.meanProcessUs, baseline.lengthUs / 4, timeoutUs, longUs];
    return this.aroundUs(this.dice.pick(scalesUs));
  }

  /** From a quarter of it to twice as much, and never 0. */
  aroundUs(scaleUs: number): number {
    return Math.max(1, this.dice.int(Math.ceil(scaleUs / 4), Math.ceil(scaleUs * 2)));
  }
}
