import type { FileId, HostId, TransferId } from '../../../../src/protocol/ids.js';
import { MANAGER, NONE } from '../../../../src/protocol/ids.js';
import type { TransferFailure } from '../../../../src/protocol/reasons.js';
import type { FileSpec } from '../../../../src/protocol/task.js';
import { Fifo } from '../../../../src/support/fifo.js';
import { reasonCode } from '../../../trace/record.js';
import type { Dialect } from '../dialect.js';
import { hostOfUrl } from '../names.js';
import type { Send, WireOrder, WireReport } from '../wire/messages.js';
import type { Order } from '../wire/orders.js';
import type { Arrival, Span } from '../wire/worker-lines.js';
import { cacheInvalidLines, cacheUpdateLine, FILE_TYPES } from '../wire/worker-lines.js';
import type { Agent } from './agent.js';

interface CachedFile {
  readonly name: string;
  /** `pending` while it waits for one of the worker's slots for transfers. */
  status: 'pending' | 'fetching' | 'ready' | 'failed';
  startUs: number;
  readonly source?: HostId;
  readonly transfer?: TransferId;
  readonly level?: number;
}

interface FileSurroundings {
  readonly dialect: Dialect;
  readonly mostFetches: number;
  readonly deadUrls: ReadonlySet<FileId>;
  readonly files: readonly FileSpec[];
  readonly clock: { readonly nowUs: number };
  readonly agent: Agent;
  readonly send: Send<WireReport>;
}

/** A worker's table of cached files, and what it tells the manager of them. The agent moves the bytes. */
export class WorkerFiles {
  private readonly table: Map<FileId, CachedFile> = new Map();
  /** The manager's id of each transfer. One for a file that needed none stays here, as it does in a real worker. */
  private readonly uuids: Map<FileId, string> = new Map();
  private readonly pending: Fifo<FileId> = new Fifo();
  private fetchCount: number = 0;

  constructor(private readonly around: FileSurroundings) {}

  get ids(): FileId[] {
    return [...this.table.keys()];
  }

  status(file: FileId): CachedFile['status'] | undefined {
    return this.table.get(file)?.status;
  }

  request({ name, url, level, uuid }: Order & { kind: 'puturl' }, file: FileId, transfer: TransferId): void {
    const status = this.status(file);
    this.uuids.set(file, this.uuids.get(file) ?? uuid);
    if (status === undefined || (status === 'failed' && !this.around.dialect.keepsFailedFiles)) {
      this.table.set(file, { name, status: 'pending', startUs: NONE, source: hostOfUrl(url), transfer, level });
      this.pending.push(file);
      this.fetchMore();
    }
  }

  /** The manager has sent the file itself. */
  received(
    { name, level, bytes, modifiedAt }: Order & { kind: 'put' },
    { file, transfer }: WireOrder,
    startUs: number,
  ): void {
    const { dialect, clock, send } = this.around;
    if (dialect.confirmsPuts) {
      this.arrived(file, NONE, { name, type: FILE_TYPES.none, level, bytes, modifiedAt, startUs, endUs: clock.nowUs });
    }
    send('stored', { acknowledged: bytes }, { file, id: transfer });
    this.put(file, { name, status: 'ready', startUs });
  }

  made({ id, bytes }: FileSpec, name: string, span: Span): void {
    const { confirmsPuts, holdsResults } = this.around.dialect;
    const type = confirmsPuts ? FILE_TYPES.none : FILE_TYPES.local;
    this.arrived(id, NONE, { name, type, level: 0, bytes: holdsResults ? 0 : bytes, ...span });
  }

  fetched(file: FileId): void {
    const entry = this.table.get(file);
    if (entry?.status === 'fetching') {
      const { name, level = 0, transfer = NONE, startUs } = entry;
      const { bytes } = this.around.files[file] as FileSpec;
      this.arrived(file, transfer, {
        name,
        type: FILE_TYPES.url,
        level,
        bytes,
        startUs,
        endUs: this.around.clock.nowUs,
      });
    }
  }

  failed(file: FileId, cause: TransferFailure, peer: HostId): void {
    const entry = this.table.get(file);
    if (entry?.status === 'fetching' || entry?.status === 'pending') {
      const text = cacheInvalidLines(entry.name, cause, this.takeUuid(file));
      const about = { file, id: entry.transfer ?? NONE, detail: peer, reason: reasonCode(cause) };
      this.around.send('fetch-failed', { text, replica: { file, belief: 'gone' } }, about);
      this.put(file, { ...entry, status: 'failed' });
    }
  }

  unlink(file: FileId): void {
    this.failed(file, 'aborted', NONE);
    this.table.delete(file);
    this.around.agent.evict(file);
  }

  private arrived(file: FileId, transfer: TransferId, arrival: Omit<Arrival, 'uuid'>): void {
    const text = cacheUpdateLine({ ...arrival, uuid: this.takeUuid(file) }, this.around.dialect);
    this.around.send('stored', { text, replica: { file, belief: 'ready' } }, { file, id: transfer });
    this.put(file, { name: arrival.name, status: 'ready', startUs: arrival.startUs });
  }

  private put(file: FileId, entry: CachedFile): void {
    this.fetchCount -= this.status(file) === 'fetching' ? 1 : 0;
    this.table.set(file, entry);
    this.fetchMore();
  }

  private fetchMore(): void {
    const { mostFetches, deadUrls, clock, agent } = this.around;
    while (this.fetchCount < mostFetches && this.pending.size > 0) {
      const file = this.pending.shift() as FileId;
      const entry = this.table.get(file);
      if (entry?.status !== 'pending') {
        continue;
      }
      if (entry.source === MANAGER && deadUrls.has(file)) {
        this.failed(file, 'refused', NONE);
        agent.evict(file);
      } else {
        this.fetchCount += 1;
        entry.status = 'fetching';
        entry.startUs = clock.nowUs;
        agent.fetch(file, entry.transfer as TransferId, entry.source as HostId);
      }
    }
  }

  private takeUuid(file: FileId): string | undefined {
    const uuid = this.uuids.get(file);
    this.uuids.delete(file);
    return uuid;
  }
}
