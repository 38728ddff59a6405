import { MESSAGE_KINDS } from '../../../../src/protocol/messages.js';
import { BATCH_EVENTS } from '../../../trace/batch-events.js';
import type { Dice } from '../dice.js';
import type { Feature, SearchSpace } from '../search-space.js';
import { Times, timeText } from './times.js';

/** Part or all of a fault, as a scenario writes it. */
export type FaultKeys = Readonly<Record<string, unknown>>;

/** When a fault begins, and the worker that it targets, which may be `trigger`. */
interface Shot {
  readonly timing: FaultKeys;
  readonly worker: string;
}

export const EVENTS_WITH_WORKER: ReadonlySet<string> = new Set([
  ...MESSAGE_KINDS,
  ...['RUNNING', 'WAITING_RETRIEVAL', 'DONE'],
  ...['process-started', 'process-ended', 'transfer-started', 'transfer-ended'],
]);

/** A healthy run may have none of these. They follow from other faults, and so lead into the code that recovers. */
const EVENTS_AFTER_FAULTS: readonly { readonly event: string; readonly needs?: Feature }[] = [
  { event: 'kill' },
  { event: 'cancel' },
  { event: 'ping' },
  { event: 'heartbeat' },
  { event: 'evict', needs: 'files' },
  { event: 'fetch-failed', needs: 'files' },
  { event: 'recovery', needs: 'files' },
  { event: 'scancel', needs: 'batch' },
];
const EXPECTED_FAULT_EVENTS = 3;
const MOST_LISTED_WORKERS = 100;

/** Chooses the moments and the victims of one seed's faults. */
export class Aim {
  readonly times: Times;
  readonly messageTypes: readonly string[];
  private readonly events: readonly string[];
  /** Trouble that gathers on one worker reaches states that scattered trouble seldom does. */
  private readonly favouredWorker: string | undefined;
  private readonly aimedShare: number;

  constructor(
    readonly dice: Dice,
    readonly space: SearchSpace,
  ) {
    const { hosted } = space.baseline;
    const afterFaults =
      hosted !== undefined
        ? []
        : EVENTS_AFTER_FAULTS.filter(({ needs }) => needs === undefined || space.features.has(needs));
    const events = [...new Set([...Object.keys(space.baseline.events), ...afterFaults.map(({ event }) => event)])];
    this.times = new Times(dice, space);
    this.messageTypes = hosted?.types ?? MESSAGE_KINDS.filter((type) => events.includes(type));
    // To wait for a heartbeat is to make them all real, for as long as the run lasts.
    this.events = events.filter((event) => event !== 'heartbeat');
    this.favouredWorker = dice.chance(0.3) ? dice.pick(space.workers) : undefined;
    this.aimedShare = dice.pick([0.1, 0.5, 0.9]);
  }

  worker(): string {
    return this.favouredWorker !== undefined && this.dice.chance(0.8)
      ? this.favouredWorker
      : this.dice.pick(this.space.workers);
  }

  /** Empty where there is no other, or too many to list. */
  allWorkersButOne(): string[] {
    const [{ workers }, spared] = [this.space, this.worker()];
    return workers.length > MOST_LISTED_WORKERS ? [] : workers.filter((worker) => worker !== spared);
  }

  /** The manager, or another worker. */
  peerOf(worker: string): string {
    const peer = this.dice.pick(this.space.workers);
    return peer === worker || this.dice.chance(0.3) ? 'manager' : peer;
  }

  /** One of the occurrences of an event that the run is likely to have. */
  nth(event: string): number {
    return this.dice.int(1, this.space.baseline.events[event] ?? EXPECTED_FAULT_EVENTS);
  }

  atSomeTime(): FaultKeys {
    return { at: this.times.duringPeriod() };
  }

  justAfter(on: FaultKeys): FaultKeys {
    const afterUs = this.times.momentUs();
    return afterUs === 0 ? { on } : { on, after: timeText(afterUs) };
  }

  shot(): Shot {
    if (!this.dice.chance(this.aimedShare)) {
      return { timing: this.atSomeTime(), worker: this.worker() };
    }
    const event = this.dice.pick(this.events);
    const targetsTrigger =
      (EVENTS_WITH_WORKER.has(event) || this.messageTypes.includes(event)) && this.dice.chance(0.7);
    return {
      timing: this.justAfter({ event, nth: this.nth(event) }),
      worker: targetsTrigger ? 'trigger' : this.worker(),
    };
  }

  /** A moment in a batch client's work. */
  batchTiming(): FaultKeys {
    const seen = BATCH_EVENTS.filter((event) => this.events.includes(event));
    const event = this.dice.pick(seen);
    return this.justAfter({ event, nth: this.nth(event) });
  }

  lasting(): FaultKeys {
    return { for: timeText(this.times.spanUs()) };
  }
}
