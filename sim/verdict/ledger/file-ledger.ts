import { type FileId, type HostId, MANAGER, NONE, type TransferId } from '../../../src/protocol/ids.js';
import { REPLICA_BELIEFS } from '../../../src/protocol/manager-io.js';
import type { FileSpec } from '../../../src/protocol/task.js';
import { getOrCreate } from '../../../src/support/maps.js';
import {
  FILE_EVENTS,
  messageCode,
  REASONS,
  RecordKind,
  SUCCESS_CODE,
  type TraceReason,
  type TraceRecord,
} from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';

const STORED = FILE_EVENTS.indexOf('stored');
const FETCH = messageCode('fetch');
const FETCH_STORED = messageCode('stored');
const FETCH_FAILED = messageCode('fetch-failed');

/** One host's part in a file, as bits. */
export enum Copy {
  TrulyThere = 1,
  BelievedPending = 2,
  BelievedReady = 4,
}

interface FetchFailure {
  readonly source: HostId;
  readonly destination: HostId;
  readonly cause: TraceReason;
  readonly count: number;
}

/** Where each file truly is and is believed to be, and how its transfers went. */
export class FileLedger {
  transfersStarted: number = 0;
  transfersCompleted: number = 0;
  failedFetches: number = 0;
  transferredBytes: number = 0;
  lastActivityUs: number = 0;
  /** Whether the scheduler has said anything of where files are. */
  hasBeliefs: boolean = false;
  /** When each stream that is under way began. */
  readonly streamsSinceUs: Map<TransferId, number> = new Map();
  readonly lastFailures: Map<FileId, FetchFailure> = new Map();
  /** By cause and by the peer that the error named. */
  readonly failureCounts: Map<string, { readonly cause: TraceReason; readonly peer: HostId; count: number }> =
    new Map();
  private readonly copies: Map<FileId, Map<HostId, number>> = new Map();
  private readonly fetchSources: Map<TransferId, HostId> = new Map();

  constructor(
    trace: Trace,
    private readonly files: readonly FileSpec[],
  ) {
    trace.on(RecordKind.File, (record) =>
      this.update(record, Copy.TrulyThere, record.code === STORED ? Copy.TrulyThere : 0),
    );
    trace.on(RecordKind.ReplicaBelief, (record) => this.believed(record));
    trace.on(RecordKind.TransferStarted, (record) => this.streamStarted(record));
    trace.on(RecordKind.TransferEnded, (record) => this.streamEnded(record));
    if (files.length > 0) {
      trace.on(RecordKind.Message, (record) => this.messageSent(record));
    }
  }

  isTrulyOn(file: FileId, host: HostId): boolean {
    return ((this.copies.get(file)?.get(host) ?? 0) & Copy.TrulyThere) !== 0;
  }

  hostsWith(file: FileId, part: Copy): HostId[] {
    const hosts = [...(this.copies.get(file) ?? [])].filter(([, bits]) => bits & part).map(([host]) => host);
    const startsOnManager = this.files[file]?.producer === NONE && part !== Copy.BelievedPending;
    return startsOnManager ? [MANAGER, ...hosts] : hosts;
  }

  private believed(record: TraceRecord): void {
    this.hasBeliefs = true;
    const belief = REPLICA_BELIEFS[record.code];
    const bit = belief === 'ready' ? Copy.BelievedReady : Copy.BelievedPending;
    this.update(record, Copy.BelievedPending | Copy.BelievedReady, belief === 'gone' ? 0 : bit);
  }

  private update({ file, host }: TraceRecord, clear: number, set: number): void {
    const hosts = getOrCreate(this.copies, file, () => new Map<HostId, number>());
    const bits = ((hosts.get(host) ?? 0) & ~clear) | set;
    if (bits === 0) {
      hosts.delete(host);
    } else {
      hosts.set(host, bits);
    }
  }

  private streamStarted({ id, timeUs }: TraceRecord): void {
    this.transfersStarted += 1;
    this.streamsSinceUs.set(id, timeUs);
    this.lastActivityUs = timeUs;
  }

  private streamEnded({ id, timeUs, reason, value }: TraceRecord): void {
    this.transfersCompleted += reason === SUCCESS_CODE ? 1 : 0;
    this.transferredBytes += value;
    this.streamsSinceUs.delete(id);
    this.lastActivityUs = timeUs;
  }

  private messageSent({ code, id, file, host, detail, reason }: TraceRecord): void {
    if (code === FETCH) {
      this.fetchSources.set(id, detail);
    } else if (code === FETCH_FAILED) {
      const cause = REASONS[reason] as TraceReason;
      this.failedFetches += 1;
      getOrCreate(this.failureCounts, `${cause} ${detail}`, () => ({ cause, peer: detail, count: 0 })).count += 1;
      this.lastFailures.set(file, {
        source: this.fetchSources.get(id) ?? detail,
        destination: host,
        cause,
        count: (this.lastFailures.get(file)?.count ?? 0) + 1,
      });
    }
    if (code === FETCH_STORED || code === FETCH_FAILED) {
      this.fetchSources.delete(id);
    }
  }
}
