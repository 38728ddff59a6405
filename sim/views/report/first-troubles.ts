import { TaskState } from '../../../src/protocol/task-state.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { decodeRecord } from '../../trace/decode-record.js';
import { FAULT_PHASES, RecordKind, SUCCESS_CODE, type TraceRecord } from '../../trace/record.js';
import type { TraceEntry } from '../../trace/trace-entry.js';
import { endingOf } from '../charts/attempt-tracker.js';
import { Ending } from '../charts/timeline-data.js';

const ENDED = FAULT_PHASES.indexOf('ended');

/** The first record of one kind of trouble, and how many there were of it. */
export interface Trouble {
  readonly first: TraceEntry;
  readonly count: number;
}

/** Watches for the first of each kind of fault, failed attempt, failed task, cancel, recovery and crash of code. */
export class FirstTroubles {
  private readonly byKind: Map<string, { first: TraceEntry; count: number }> = new Map();

  constructor(private readonly run: WatchedRun) {
    const { trace } = run;
    trace.on(RecordKind.Fault, (record) => record.detail !== ENDED && this.note(record, record.code, record.detail));
    trace.on(RecordKind.ProcessEnded, (record) => {
      if (record.reason !== 0 && record.reason !== SUCCESS_CODE) {
        this.note(record, record.reason);
      }
    });
    trace.on(RecordKind.Move, (record) => {
      const isGivenBack = record.detail === TaskState.RUNNING && endingOf(record) === Ending.Forsaken;
      if (isGivenBack || record.code === TaskState.FAILED) {
        this.note(record, record.reason, record.code);
      }
    });
    for (const kind of [RecordKind.CancelRequested, RecordKind.Recovery, RecordKind.Threw]) {
      trace.on(kind, (record) => this.note(record));
    }
  }

  /** In order of time. */
  finish(): Trouble[] {
    return [...this.byKind.values()];
  }

  private note(record: TraceRecord, ...codes: number[]): void {
    const key = `${record.kind} ${codes}`;
    const trouble = this.byKind.get(key) ?? { first: decodeRecord(record, this.run.names), count: 0 };
    trouble.count += 1;
    this.byKind.set(key, trouble);
  }
}
