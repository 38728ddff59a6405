import { assert } from '../../src/support/assert.js';
import { EventLine, type Handler } from './event-line.js';
import { EventQueue } from './event-queue.js';

/** Names a scheduled event until it runs or is cancelled. After that the number is reused, so let go of it. */
export type EventHandle = number;

export const NO_EVENT: EventHandle = -1;

export interface EngineLimits {
  readonly timeUs: number;
  readonly events: number;
  /** Events at one instant, counted since `noteProgress` was last called. */
  readonly eventsPerInstant: number;
}

type EngineStop = 'drained' | 'time-limit' | 'event-limit' | 'instant-limit';

const UNLIMITED: EngineLimits = { timeUs: Number.MAX_SAFE_INTEGER, events: Infinity, eventsPerInstant: Infinity };

/** Cancelled events are skipped when their time comes, and swept out once they outnumber the rest by this many. */
const CANCELLED_SLACK = 1024;

/** A machine's timer that has been put off. */
interface SlowedTimer {
  readonly dueUs: number;
  readonly periodUs: number;
  readonly fire: () => void;
}

function fireSlowed({ fire }: SlowedTimer): void {
  fire();
}

/** The first time from `fromUs` on at which it would have fired, had it been set again at each period. */
function nextBeatUs({ dueUs, periodUs }: SlowedTimer, fromUs: number): number {
  return dueUs + Math.max(0, Math.ceil((fromUs - dueUs) / periodUs)) * periodUs;
}

/** A virtual clock in whole microseconds, and the events that move it. It knows nothing of clusters. */
export class Engine {
  nowUs: number = 0;
  eventCount: number = 0;
  private readonly queue: EventQueue = new EventQueue();
  private readonly line: EventLine = new EventLine();
  private readonly handlers: (Handler<never> | undefined)[] = [];
  private readonly payloads: unknown[] = [];
  private readonly freeSlots: number[] = [];
  /** Only a few hosts use it, each once at a time. */
  private readonly afterInstant: (() => void)[] = [];
  private scheduledCount: number = 0;
  private cancelledCount: number = 0;
  private eventsThisInstant: number = 0;
  private eventsLeft: number = 0;
  private leastTimerDelayUs: number = 0;
  /** Some have fired or been cancelled since. */
  private readonly slowedTimers: Map<EventHandle, SlowedTimer> = new Map();

  constructor(private limits: EngineLimits = UNLIMITED) {}

  /** Puts the limits off by so much time, and so many events. */
  extendLimits(timeUs: number, events: number): void {
    const { limits } = this;
    this.limits = {
      timeUs: Math.min(limits.timeUs + timeUs, UNLIMITED.timeUs),
      events: limits.events + events,
      eventsPerInstant: limits.eventsPerInstant,
    };
  }

  /** Events at one time run in the order in which they were scheduled. Pass a lasting handler, not a new closure. */
  at<Payload>(timeUs: number, handler: Handler<Payload>, payload: Payload): EventHandle {
    assert(timeUs >= this.nowUs, 'an event was scheduled in the past');
    const slot = this.freeSlots.pop() ?? this.handlers.length;
    this.handlers[slot] = handler;
    this.payloads[slot] = payload;
    this.queue.push(timeUs, this.scheduledCount++, slot);
    return slot;
  }

  /** Like `after`, but quicker when most calls have the same delay. The event cannot be cancelled. */
  inLine<Payload>(delayUs: number, handler: Handler<Payload>, payload: Payload): void {
    const timeUs = this.nowUs + delayUs;
    if (this.line.accepts(timeUs)) {
      this.line.push(timeUs, this.scheduledCount++, handler, payload);
    } else {
      this.at(timeUs, handler, payload);
    }
  }

  after<Payload>(delayUs: number, handler: Handler<Payload>, payload: Payload): EventHandle {
    return this.at(this.nowUs + delayUs, handler, payload);
  }

  /** Like `at`, for the timer of a machine, which may be a poll. */
  timer<Payload>(dueUs: number, handler: Handler<Payload>, payload: Payload): EventHandle {
    const periodUs = dueUs - this.nowUs;
    if (periodUs >= this.leastTimerDelayUs || periodUs === 0) {
      return this.at(dueUs, handler, payload);
    }
    const timer = { dueUs, periodUs, fire: (): void => handler(payload) };
    const event = this.at(nextBeatUs(timer, this.nowUs + this.leastTimerDelayUs), fireSlowed, timer);
    this.slowedTimers.set(event, timer);
    return event;
  }

  /** Timers that are set from now on wait at least so long. */
  slowTimers(leastDelayUs: number): void {
    this.leastTimerDelayUs = leastDelayUs;
  }

  /** Ends that, and brings each timer that was put off back to its next beat. */
  restoreTimers(): void {
    this.leastTimerDelayUs = 0;
    if (this.slowedTimers.size === 0) {
      return;
    }
    const pending = new Map([...this.slowedTimers].filter(([event, timer]) => this.payloads[event] === timer));
    this.slowedTimers.clear();
    this.queue.retain((event) => !pending.has(event));
    for (const [event, timer] of pending) {
      this.queue.push(nextBeatUs(timer, this.nowUs), this.scheduledCount++, event);
    }
  }

  /** Runs once no ordinary event remains at this instant, those scheduled meanwhile included. */
  atEndOfInstant(action: () => void): void {
    this.afterInstant.push(action);
  }

  /** Does nothing for `NO_EVENT`. */
  cancel(event: EventHandle): void {
    if (event === NO_EVENT) {
      return;
    }
    assert(this.handlers[event] !== undefined, 'an event was cancelled after it had run');
    this.handlers[event] = undefined;
    this.payloads[event] = undefined;
    this.cancelledCount += 1;
    if (this.cancelledCount * 2 > this.queue.size + CANCELLED_SLACK) {
      this.sweepCancelled();
    }
  }

  /** Tells the engine that the work at this instant is getting somewhere. */
  noteProgress(): void {
    this.eventsThisInstant = 0;
  }

  /** The time of the next event, or Infinity. */
  get nextTimeUs(): number {
    this.skipCancelled();
    return this.afterInstant.length > 0 ? this.nowUs : Math.min(this.queue.firstTimeUs, this.line.firstTimeUs);
  }

  /** Runs one event, or says why it cannot. */
  step(): EngineStop | undefined {
    const { limits, queue, line } = this;
    if (this.cancelledCount > 0) {
      this.skipCancelled();
    }
    const queueUs = queue.firstTimeUs;
    const lineUs = line.firstTimeUs;
    const isLineFirst = lineUs < queueUs || (lineUs === queueUs && line.firstSequence < queue.firstSequence);
    const nextUs = isLineFirst ? lineUs : queueUs;
    const isInstantOver = nextUs > this.nowUs;
    const endsInstant = isInstantOver && this.afterInstant.length > 0;
    if (isInstantOver && !endsInstant) {
      if (nextUs === Infinity || nextUs > limits.timeUs) {
        return this.stopShort();
      }
      this.nowUs = nextUs;
      this.eventsThisInstant = 0;
    }
    if (this.eventCount >= limits.events) {
      return 'event-limit';
    }
    if (++this.eventsThisInstant > limits.eventsPerInstant) {
      return 'instant-limit';
    }
    this.eventCount += 1;
    if (endsInstant) {
      (this.afterInstant.shift() as () => void)();
    } else if (isLineFirst) {
      line.runFirst();
    } else {
      this.runFirstInQueue();
    }
    return undefined;
  }

  run(): EngineStop {
    let stop = this.step();
    while (stop === undefined) {
      stop = this.step();
    }
    return stop;
  }

  /** Runs so many events, or up to one that calls `interrupt`. */
  runAtMost(events: number): EngineStop | undefined {
    this.eventsLeft = events;
    while (this.eventsLeft-- > 0) {
      const stop = this.step();
      if (stop !== undefined) {
        return stop;
      }
    }
    return undefined;
  }

  interrupt(): void {
    this.eventsLeft = 0;
  }

  private stopShort(): EngineStop {
    if (this.queue.size + this.line.size === 0) {
      return 'drained';
    }
    this.nowUs = this.limits.timeUs;
    return 'time-limit';
  }

  private runFirstInQueue(): void {
    const slot = this.queue.firstSlot;
    this.queue.removeFirst();
    const handler = this.handlers[slot] as Handler<unknown>;
    const payload = this.payloads[slot];
    this.handlers[slot] = undefined;
    this.payloads[slot] = undefined;
    this.freeSlots.push(slot);
    handler(payload);
  }

  /** Goes no further than the next event, so that the queue's floor stays behind the clock. */
  private skipCancelled(): void {
    const { queue } = this;
    const untilUs = this.afterInstant.length > 0 ? this.nowUs : this.line.firstTimeUs;
    while (this.cancelledCount > 0 && queue.firstTimeUs <= untilUs && this.handlers[queue.firstSlot] === undefined) {
      this.freeSlots.push(this.queue.firstSlot);
      this.queue.removeFirst();
      this.cancelledCount -= 1;
    }
  }

  private sweepCancelled(): void {
    this.queue.retain((slot) => {
      const isLive = this.handlers[slot] !== undefined;
      if (!isLive) {
        this.freeSlots.push(slot);
      }
      return isLive;
    });
    this.cancelledCount = 0;
  }
}
