import { AsyncResource } from 'node:async_hooks';
import timers from 'node:timers/promises';
import { promisify } from 'node:util';
import FakeTimers from '@sinonjs/fake-timers';
import { EventLoop } from './event-loop.js';

/** Libraries take a time of 0 for "never", so the clock begins on 1 January 2020. */
const EPOCH_MS = 1_577_836_800_000;
/** Code that waits in a loop of immediates needs time to pass, so any more in one millisecond wait for the next. */
const MOST_IMMEDIATES_PER_MS = 1000;

type Callback = (...values: unknown[]) => void;
type StartTimer = (callback: Callback, delayMs: number) => NodeJS.Timeout;

/**
 * Replaces this process's timers and clocks. All hosts read one time, in whole milliseconds as Node's timers do.
 * A timer that is due becomes an event of the host that set it, so that it waits out a pause and dies in a crash.
 */
export class VirtualClock {
  nowUs: number = 0;
  private readonly fake: FakeTimers.Clock = FakeTimers.install({
    now: EPOCH_MS,
    toNotFake: ['nextTick', 'queueMicrotask'],
  });
  private readonly stopTimer: FakeTimers.ClearTimeout = this.fake.clearTimeout;
  /** The ids of the timers that are due, and have not run. */
  private readonly due: Set<number> = new Set();
  private readonly cleared: WeakSet<object> = new WeakSet();
  private readonly immediateCounts: Map<EventLoop, number> = new Map();

  constructor() {
    const { setTimeout: once, setInterval: repeatedly } = this.fake as unknown as Record<string, StartTimer>;
    const delayed =
      (start: StartTimer) =>
      (callback: Callback, delayMs: unknown, ...values: unknown[]): NodeJS.Timeout =>
        this.start(start, callback, Math.max(1, Math.trunc(Number(delayMs)) || 1), values);
    Object.assign(this.fake, {
      setTimeout: delayed(once as StartTimer),
      setInterval: delayed(repeatedly as StartTimer),
      setImmediate: (callback: Callback, ...values: unknown[]): NodeJS.Timeout =>
        this.start(once as StartTimer, callback, this.immediateDelayMs(), values),
      clearTimeout: this.clear,
      clearInterval: this.clear,
      clearImmediate: this.clear,
    });
    // These would go round the functions above.
    Object.assign(setTimeout, { [promisify.custom]: timers.setTimeout });
    Object.assign(setImmediate, { [promisify.custom]: timers.setImmediate });
    timers.scheduler.wait = (delayMs, options): Promise<void> => timers.setTimeout(delayMs, undefined, options);
    timers.scheduler.yield = (): Promise<void> => timers.setImmediate();
    process.uptime = (): number => performance.now() / 1000;
    AbortSignal.timeout = (delayMs): AbortSignal => {
      const controller = new AbortController();
      setTimeout(() => controller.abort(new DOMException('The operation timed out', 'TimeoutError')), delayMs);
      return controller.signal;
    };
  }

  /** Infinity if there is none. */
  get nextTimerUs(): number {
    const callAt = this.fake.timerHeap?.peek()?.callAt ?? Infinity;
    return Math.max(this.nowUs, (callAt - EPOCH_MS) * 1000);
  }

  reset(): void {
    this.fake.reset();
    this.due.clear();
    this.immediateCounts.clear();
    this.nowUs = 0;
  }

  /** Runs no code of a program's: the timers that are due by then wait in their loops. */
  advanceTo(timeUs: number): void {
    const timeMs = EPOCH_MS + Math.floor(timeUs / 1000);
    if (timeMs > this.fake.now) {
      this.immediateCounts.clear();
    }
    this.nowUs = timeUs;
    while (this.nextTimerUs <= timeUs) {
      this.fake.next();
    }
    this.fake.now = timeMs;
  }

  private immediateDelayMs(): number {
    const count = (this.immediateCounts.get(EventLoop.current) ?? 0) + 1;
    this.immediateCounts.set(EventLoop.current, count);
    return count > MOST_IMMEDIATES_PER_MS ? 1 : 0;
  }

  private start(start: StartTimer, callback: Callback, delayMs: number, values: unknown[]): NodeJS.Timeout {
    if (typeof callback !== 'function') {
      throw new TypeError("a timer's callback must be a function");
    }
    const loop = EventLoop.current;
    const scope = new AsyncResource('Timer');
    const fire = (): void => {
      if (this.due.delete(Number(timer))) {
        scope.runInAsyncScope(callback, timer, ...values);
      }
    };
    const timer = start(() => {
      if (loop.isDead || this.cleared.has(timer)) {
        this.clear(timer);
      } else if (!this.due.has(Number(timer))) {
        this.due.add(Number(timer));
        loop.post(fire);
      }
    }, delayMs);
    const { refresh } = timer;
    timer.refresh = (): NodeJS.Timeout => {
      this.due.delete(Number(timer));
      return refresh.call(timer);
    };
    return timer;
  }

  private readonly clear = (timer: unknown): void => {
    if (timer instanceof Object) {
      this.cleared.add(timer);
    }
    this.due.delete(Number(timer));
    this.stopTimer(Number(timer));
  };
}
