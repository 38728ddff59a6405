import type { Engine } from '../../../../engine/engine.js';
import { monotonicUs } from '../machine/clock.js';

interface Arrival {
  readonly atUs: number;
  readonly action: () => void;
}

const act = (action: () => void): void => action();

/**
 * Puts what the run's processes report in order of time, as events of the engine.
 * Each process reports a thing before others can learn of it. So once the sockets have been read, every cause of
 * what happened before that reading is at hand, and no record precedes its cause.
 */
export class Arrivals {
  /** Undefined until the run begins. */
  epochUs: number | undefined = undefined;
  /** The time up to which the engine may run. */
  horizonUs: number = 0;
  private waiting: Arrival[] = [];
  private wake: (() => void) | undefined = undefined;

  constructor(private readonly engine: Engine) {}

  get nowUs(): number {
    return this.epochUs === undefined ? 0 : monotonicUs() - this.epochUs;
  }

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  add(action: () => void, atUs: number = this.nowUs): void {
    this.waiting.push({ atUs, action });
    this.wake?.();
  }

  /** Waits for an arrival or for `untilUs`, and then hands the engine all that happened up to a new horizon. */
  async admitNext(untilUs: number): Promise<void> {
    if (this.isEmpty && untilUs > this.nowUs) {
      await this.sleep(Math.ceil((untilUs - this.nowUs) / 1000));
    }
    await new Promise(setImmediate);
    this.horizonUs = this.nowUs;
    // Between two immediates, Node reads the sockets.
    await new Promise(setImmediate);
    const due = this.waiting.filter(({ atUs }) => atUs <= this.horizonUs).sort((a, b) => a.atUs - b.atUs);
    this.waiting = this.waiting.filter(({ atUs }) => atUs > this.horizonUs);
    for (const { atUs, action } of due) {
      this.engine.at(Math.max(atUs, this.engine.nowUs), act, action);
    }
  }

  /** Schedules what the manager's process does only now, though its cause was earlier. */
  atHorizon(action: () => void): void {
    this.engine.at(Math.max(this.horizonUs, this.engine.nowUs), act, action);
  }

  private sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => {
      const timeout = setTimeout(resolve, delayMs);
      this.wake = (): void => {
        this.wake = undefined;
        clearTimeout(timeout);
        resolve();
      };
    });
  }
}
