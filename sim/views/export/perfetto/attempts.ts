import { isFinalMove, type TraceEntry } from '../../../trace/trace-entry.js';
import type { EventWriter } from './event-writer.js';
import type { Hosts } from './hosts.js';
import { type Slice, Slices, SUCCESS } from './slices.js';

/** A real system's log may not say where a task ran. */
export const UNKNOWN_WORKER = 'unknown worker';

/** A slice for each attempt, from its dispatch to its end, and an arrow from one that failed to the task's next. */
export class Attempts {
  private readonly slices: Slices<number | undefined>;
  /** By task: the last attempt, if it has ended without success. */
  private readonly failedAttempts: Map<string, Slice> = new Map();
  private readonly predecessors: Map<Slice, Slice> = new Map();
  private flowCount = 0;

  constructor(
    private readonly writer: EventWriter,
    hosts: Hosts,
  ) {
    this.slices = new Slices(writer, hosts, 'attempt', 'waits for inputs or start', (slice, outcome) =>
      this.closed(slice, outcome),
    );
  }

  add(entry: TraceEntry): void {
    const { kind, timeUs, attempt, worker, reason = SUCCESS } = entry;
    if (kind === 'move') {
      this.moved(entry);
    } else if (kind === 'message') {
      this.messageSent(entry);
    } else if (kind === 'process-started') {
      const slice = this.begin(entry, attempt, worker ?? UNKNOWN_WORKER);
      slice.startedUs = timeUs;
      Object.assign(slice.args, { cores: entry.cores, rank: entry.rank });
    } else if (kind === 'process-ended') {
      this.slices.close(attempt, reason, timeUs);
    }
  }

  finish(endUs: number): void {
    this.slices.finish(endUs);
  }

  private moved(entry: TraceEntry): void {
    const { task = '', from, to, attempt, worker, reason = SUCCESS, timeUs } = entry;
    if (to === 'RUNNING' && worker !== undefined) {
      this.begin(entry, attempt, worker);
    } else if (from === 'RUNNING') {
      this.slices.closeIfWaiting(attempt, reason, timeUs);
    }
    if (isFinalMove(entry)) {
      this.failedAttempts.delete(task);
    }
  }

  /** The further parts of an attempt that spans workers have no moves of their own. */
  private messageSent(entry: TraceEntry): void {
    const { type, id, to = UNKNOWN_WORKER, reason = SUCCESS, timeUs } = entry;
    if (type === 'dispatch') {
      this.begin(entry, id, to);
    } else if (type === 'result') {
      this.slices.closeIfWaiting(id, reason, timeUs);
    } else if (type === 'kill') {
      this.slices.closeIfWaiting(id, 'killed', timeUs);
    }
  }

  private begin({ task = '', timeUs }: TraceEntry, attempt: number | undefined, worker: string): Slice {
    const slice = this.slices.begin(attempt, worker, task, timeUs);
    Object.assign(slice.args, { task, attempt });
    const failed = this.failedAttempts.get(task);
    if (failed !== undefined && failed.openedUs < slice.openedUs) {
      this.predecessors.set(slice, failed);
      this.failedAttempts.delete(task);
    }
    return slice;
  }

  /** An arrow is written after both of its slices, so that a reader has them to bind it to. */
  private closed(slice: Slice, outcome: string): void {
    const predecessor = this.predecessors.get(slice);
    if (predecessor !== undefined) {
      const flow = { name: 'retry', cat: 'retry', id: ++this.flowCount };
      this.writer.write({ ph: 's', ...flow, ...predecessor.lane, ts: predecessor.openedUs });
      this.writer.write({ ph: 'f', bp: 'e', ...flow, ...slice.lane, ts: slice.openedUs });
      this.predecessors.delete(slice);
    }
    if (outcome !== SUCCESS) {
      this.failedAttempts.set(slice.name, slice);
    }
  }
}
