import { NONE } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { messageCode, REASONS, RecordKind, type TraceReason, type TraceRecord } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import { RecentIdTable } from './recent-id-table.js';
import { Ending } from './timeline-data.js';

export interface AttemptSpan {
  id: number;
  task: number;
  worker: number;
  /** 1 if the trace does not say. */
  cores: number;
  sentUs: number;
  /** `NONE` if its process never started. */
  startUs: number;
  endUs: number;
  ending: Ending;
}

const DISPATCH = messageCode('dispatch');
const RESULT = messageCode('result');
const KILL = messageCode('kill');

const ENDINGS_BY_REASON: Partial<Record<TraceReason, Ending>> = {
  none: Ending.Succeeded,
  success: Ending.Succeeded,
  'task-failed': Ending.Failed,
  'time-limit': Ending.Failed,
  'disk-full': Ending.Failed,
  forsaken: Ending.Forsaken,
  'input-missing': Ending.Forsaken,
  'no-room': Ending.Forsaken,
  'out-of-order': Ending.Forsaken,
  draining: Ending.Forsaken,
};

const ENDINGS_BY_CODE: readonly Ending[] = REASONS.map((reason) => ENDINGS_BY_REASON[reason] ?? Ending.Killed);

export function endingOf(record: TraceRecord): Ending {
  return ENDINGS_BY_CODE[record.reason] ?? Ending.Killed;
}

function blankSpan(): AttemptSpan {
  return { id: NONE, task: NONE, worker: NONE, cores: 1, sentUs: 0, startUs: 0, endUs: 0, ending: Ending.Unfinished };
}

/** Joins the records of each attempt into one span. It holds only the attempts that are under way. */
export class AttemptTracker {
  private readonly open: RecentIdTable<AttemptSpan> = new RecentIdTable();
  /** Spans live just long enough to reach the old heap, so those that have ended are used again. */
  private readonly spare: AttemptSpan[] = [];
  /** A real system's log has none. */
  private hasMessages: boolean = false;

  /** `onEnded` copies a span that it wants to keep. */
  constructor(
    trace: Trace,
    private readonly onEnded: (span: AttemptSpan) => void,
  ) {
    trace.on(RecordKind.Move, (record) => this.moved(record));
    trace.on(RecordKind.Message, (record) => this.messageSent(record));
    trace.on(RecordKind.ProcessStarted, (record) => {
      this.sizedSpanFor(record, record.host).startUs = record.timeUs;
    });
    trace.on(RecordKind.ProcessEnded, (record) => this.close(record, endingOf(record)));
  }

  /** Gives the attempts that were still under way when the run ended. */
  finish(endUs: number): void {
    for (const span of this.open.items()) {
      this.open.remove(span);
      span.endUs = Math.max(endUs, span.sentUs, span.startUs);
      this.onEnded(span);
    }
  }

  private moved(record: TraceRecord): void {
    if (record.code === TaskState.RUNNING && record.host !== NONE) {
      this.spanFor(record, record.host);
    } else if (record.detail === TaskState.RUNNING) {
      this.closeIfUnstarted(record, endingOf(record));
    }
  }

  /** The further parts of an attempt that spans workers have no moves of their own. */
  private messageSent(record: TraceRecord): void {
    this.hasMessages = true;
    // A system's own message may share a name with ours, but is about no attempt.
    switch (record.id === NONE ? NONE : record.code) {
      case DISPATCH:
        this.sizedSpanFor(record, record.peer);
        break;
      case RESULT:
        this.closeIfUnstarted(record, endingOf(record));
        break;
      case KILL:
        this.closeIfUnstarted(record, Ending.Killed);
        break;
    }
  }

  /** For a record whose value is the attempt's cores. */
  private sizedSpanFor(record: TraceRecord, worker: number): AttemptSpan {
    const span = this.spanFor(record, worker);
    span.cores = record.value > 0 ? record.value : span.cores;
    return span;
  }

  private spanFor(record: TraceRecord, worker: number): AttemptSpan {
    return this.open.get(record.id) ?? this.openSpan(record, worker);
  }

  private openSpan({ id, task, timeUs }: TraceRecord, worker: number): AttemptSpan {
    const span = this.spare.pop() ?? blankSpan();
    span.id = id;
    span.task = task;
    span.worker = worker;
    span.cores = 1;
    span.sentUs = timeUs;
    span.startUs = NONE;
    span.endUs = NONE;
    span.ending = Ending.Unfinished;
    this.open.add(span);
    return span;
  }

  /** Once a process runs, only its own end counts, whatever the manager believes. */
  private closeIfUnstarted(record: TraceRecord, ending: Ending): void {
    const span = this.open.get(record.id);
    if (span?.startUs === NONE) {
      // A log learns of a start only from the result, so a lost attempt is not known to have waited.
      if (!this.hasMessages && REASONS[record.reason] === 'worker-lost') {
        span.startUs = span.sentUs;
      }
      this.close(record, ending);
    }
  }

  private close({ id, timeUs }: TraceRecord, ending: Ending): void {
    const span = this.open.get(id);
    if (span !== undefined) {
      this.open.remove(span);
      span.endUs = timeUs;
      span.ending = ending;
      this.onEnded(span);
      this.spare.push(span);
    }
  }
}
