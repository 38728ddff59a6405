import type { Engine } from '../engine/engine.js';
import type { Polling } from '../scenario/scenario.js';
import { FAULT_PHASES, RecordKind, type TraceRecord } from '../trace/record.js';
import type { Ledger } from '../verdict/ledger/ledger.js';

interface Pace {
  /** Timers keep their exact times through this many idle events. */
  readonly exactEvents: number;
  /** After that, they wait for this share of the time in which nothing has happened. */
  readonly delayShare: number;
}

/** The usual pace takes a poll of 10 ms exactly through the half hour after which a quiet run counts as stalled. */
const PACES: Readonly<Record<Polling, Pace>> = {
  exact: { exactEvents: Infinity, delayShare: 0 },
  usual: { exactEvents: 400_000, delayShare: 0.001 },
  hurried: { exactEvents: 512, delayShare: 0.05 },
};

/** Once a run has had all its exact events, so many more in a row slow any faster poll to one a millisecond. */
const EVENTS_TO_SLOW_FAST_POLLS = 512;
const FAST_POLL_US = 1000;

/** Messages that answer each other cannot be slowed, so the limit on events must end such a run at last. */
const MOST_UNCOUNTED_EVENTS = 50_000_000;

const HIT = FAULT_PHASES.indexOf('hit');
const NEWS: readonly RecordKind[] = [
  RecordKind.Submitted,
  RecordKind.CancelRequested,
  RecordKind.Move,
  RecordKind.ProcessStarted,
  RecordKind.ProcessEnded,
  RecordKind.TransferEnded,
  RecordKind.Worker,
  RecordKind.Fault,
];

/**
 * Keeps polls from using up a run before it can be judged. An event is idle if no task, process or transfer moves.
 * Idle events do not count against the limit, and a long row of them spaces the timers out until something happens.
 */
export class IdleEvents {
  total: number = 0;
  hasSlowedTimers: boolean = false;
  private inARow: number = 0;
  private reviewedEvents: number = 0;
  private reviewedUs: number = 0;
  private reviewedEnds: number = 0;
  private reviewedActivityUs: number = 0;
  private reviewedOperations: number = 0;
  private wasQuiet: boolean = false;
  private lastNewsUs: number = 0;

  constructor(
    private readonly engine: Engine,
    private readonly ledger: Ledger,
    private readonly polling: Polling,
  ) {}

  /** Judges the events since the last call as a whole. */
  review(expectsEvents: boolean): void {
    const { tasks, files } = this.ledger;
    const events = this.engine.eventCount - this.reviewedEvents;
    const activityUs = Math.max(tasks.lastActivityUs, files.lastActivityUs);
    const operations = tasks.operations + tasks.attemptCount + files.transfersStarted;
    const isIdle = activityUs === this.reviewedActivityUs && operations === this.reviewedOperations;
    // A scheduler that counts its ticks gets a full row of them before it is found to have stalled.
    const isQuiet = !expectsEvents && tasks.runningProcesses === 0;
    // The limit on events at one instant will tell what such a run is doing.
    const standsStill = this.engine.nowUs === this.reviewedUs && tasks.endedCount === this.reviewedEnds;
    this.inARow = isIdle && (this.wasQuiet || !isQuiet) ? this.inARow + events : 0;
    this.reviewedEvents = this.engine.eventCount;
    this.reviewedUs = this.engine.nowUs;
    this.reviewedEnds = tasks.endedCount;
    this.reviewedActivityUs = activityUs;
    this.reviewedOperations = operations;
    this.wasQuiet = isQuiet;
    if (isIdle || standsStill) {
      this.total += events;
      this.engine.extendLimits(0, this.total <= MOST_UNCOUNTED_EVENTS ? events : 0);
      this.slowTimers(this.engine.nowUs - Math.max(activityUs, this.lastNewsUs));
    }
  }

  private slowTimers(idleUs: number): void {
    const { exactEvents, delayShare } = PACES[this.polling];
    if (this.total < exactEvents || this.inARow < EVENTS_TO_SLOW_FAST_POLLS) {
      return;
    }
    if (!this.hasSlowedTimers) {
      this.hasSlowedTimers = true;
      for (const kind of NEWS) {
        this.ledger.trace.on(kind, this.heard);
      }
    }
    const shareUs = this.inARow < exactEvents ? 0 : Math.floor(idleUs * delayShare);
    this.engine.slowTimers(Math.max(FAST_POLL_US, shareUs));
  }

  private readonly heard = ({ kind, detail, timeUs }: TraceRecord): void => {
    if (kind !== RecordKind.Fault || detail !== HIT) {
      this.lastNewsUs = timeUs;
      this.engine.restoreTimers();
    }
  };
}
