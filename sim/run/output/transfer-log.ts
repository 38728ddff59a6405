import { NONE } from '../../../src/protocol/ids.js';
import type { Message } from '../../../src/protocol/messages.js';
import { messageCode, REASONS, RecordKind, type TraceRecord } from '../../trace/record.js';
import type { RecordListener, Trace } from '../../trace/trace.js';

/** A time or a size that does not exist is `NONE`. */
export interface TransferRow {
  readonly transfer: number;
  readonly file: number;
  readonly source: number;
  readonly destination: number;
  readonly requestUs: number;
  startUs: number;
  endUs: number;
  /** How many arrived. */
  bytes: number;
  outcome: string;
}

/** Joins the records of each transfer into one row. A fetch that never got a byte has a row too. */
export class TransferLog {
  private readonly open: Map<number, TransferRow> = new Map();

  constructor(
    trace: Trace,
    private readonly onRow: (row: TransferRow) => void,
  ) {
    const onMessage = (kind: Message['kind'], listener: RecordListener): void =>
      trace.onCode(RecordKind.Message, messageCode(kind), listener);
    onMessage('fetch', (record) => this.rowFor(record, record.detail, record.peer, record.timeUs));
    onMessage('upload', (record) => this.rowFor(record, record.peer, record.host, record.timeUs));
    onMessage('stored', (record) => this.closeIfUnstarted(record));
    onMessage('fetch-failed', (record) => this.closeIfUnstarted(record));
    trace.on(RecordKind.TransferStarted, (record) => this.started(record));
    trace.on(RecordKind.TransferEnded, (record) => this.close(record, record.value));
  }

  /** Gives the rows of the transfers that never ended. */
  finish(): void {
    for (const row of this.open.values()) {
      this.onRow(row);
    }
    this.open.clear();
  }

  private closeIfUnstarted(record: TraceRecord): void {
    if (this.open.get(record.id)?.startUs === NONE) {
      this.close(record, 0);
    }
  }

  private started(record: TraceRecord): void {
    this.rowFor(record, record.host, record.peer, NONE).startUs = record.timeUs;
  }

  private rowFor({ id, file }: TraceRecord, source: number, destination: number, requestUs: number): TransferRow {
    const row = this.open.get(id) ?? {
      transfer: id,
      file,
      source,
      destination,
      requestUs,
      startUs: NONE,
      endUs: NONE,
      bytes: NONE,
      outcome: 'unfinished',
    };
    this.open.set(id, row);
    return row;
  }

  private close({ id, timeUs, reason }: TraceRecord, bytes: number): void {
    const row = this.open.get(id);
    if (row !== undefined) {
      this.open.delete(id);
      row.endUs = timeUs;
      row.bytes = bytes;
      row.outcome = reason === 0 ? 'success' : (REASONS[reason] as string);
      this.onRow(row);
    }
  }
}
