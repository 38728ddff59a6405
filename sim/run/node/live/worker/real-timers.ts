import type { TimerId } from '../../../../../src/protocol/ids.js';
import type { TimerOutput } from '../../../../../src/protocol/machine.js';
import { afterReading } from '../machine/clock.js';

/** An agent's timers, under the real clock. */
export class RealTimers {
  /** Each with how to cancel it. */
  private readonly timers: Map<TimerId, () => void> = new Map();

  constructor(
    private readonly nowUs: () => number,
    private readonly onDue: (timer: TimerId) => void,
  ) {}

  get size(): number {
    return this.timers.size;
  }

  apply(output: TimerOutput): void {
    const { timer } = output;
    this.timers.get(timer)?.();
    this.timers.delete(timer);
    if (output.kind === 'cancel-timer') {
      return;
    }
    const fire = (): void => {
      // Node's timers count whole milliseconds, and may be early by part of one.
      if (this.nowUs() < output.atUs) {
        this.apply(output);
      } else {
        this.timers.delete(timer);
        this.onDue(timer);
      }
    };
    this.timers.set(timer, afterReading(Math.max(0, output.atUs - this.nowUs()) / 1000, fire));
  }
}
