import { setImmediate } from 'node:timers';
import { Fifo } from '../../../../../src/support/fifo.js';
import type { RandomStream } from '../../../../engine/random.js';

/** Taken before the clock is replaced. */
const realSetImmediate = setImmediate;

/** Node runs every promise reaction and every `nextTick` that it can before an immediate. */
function drainPromises(): Promise<void> {
  return new Promise((resolve) => realSetImmediate(resolve));
}

/** One incarnation's events. Only one loop runs at a time, and each event's promises are drained before the next. */
export class EventLoop {
  /** The one that is running. Timers, draws and errors are its own. */
  static current: EventLoop;

  isDead: boolean = false;
  private isPaused: boolean = false;
  private readonly events: Fifo<() => void> = new Fifo();

  /** While it has events to run, it is in `runnable`. */
  constructor(
    private readonly runnable: Set<EventLoop>,
    readonly random: RandomStream,
    readonly fail: (thrown: unknown) => void,
  ) {}

  post(event: () => void): void {
    this.events.push(event);
    this.setPaused(this.isPaused);
  }

  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    if (!isPaused && this.events.size > 0) {
      this.runnable.add(this);
    } else {
      this.runnable.delete(this);
    }
  }

  async run(): Promise<void> {
    EventLoop.current = this;
    while (this.events.size > 0 && !this.isDead) {
      try {
        this.events.shift()?.();
      } catch (thrown) {
        this.fail(thrown);
      }
      await drainPromises();
    }
    this.runnable.delete(this);
  }
}
