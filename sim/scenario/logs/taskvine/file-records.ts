import { MANAGER, NONE } from '../../../../src/protocol/ids.js';
import { append, getOrCreate, takeAll } from '../../../../src/support/maps.js';
import type { LoggedFile, LoggedTransfer } from '../history.js';
import { isMadeByMiniTask } from './fields.js';

/** A file's passage to or from a worker, as one record tells it. */
export interface Passage {
  readonly name: string;
  readonly bytes: number;
  readonly startUs: number;
  readonly endUs: number;
}

interface CacheUpdate extends LoggedTransfer {
  /** By the worker's clock. */
  readonly startEpochUs: number;
}

/** The files and transfers of one run. */
export class FileRecords {
  readonly byName: Map<string, LoggedFile> = new Map();
  private readonly withManager: LoggedTransfer[] = [];
  private readonly cacheUpdates: CacheUpdate[] = [];
  private readonly processStarts: Set<number> = new Set();
  /** Work Queue logs a task's inputs before it says where the task went. */
  private readonly inputsByTask: Map<string, Passage[]> = new Map();

  named(name: string): LoggedFile {
    return getOrCreate(this.byName, name, () => ({
      name,
      bytes: 0,
      producer: undefined,
      isReturned: false,
      copies: [],
    }));
  }

  sent(worker: number, passage: Passage): void {
    this.withManager.push(this.transferOf(passage, MANAGER, worker));
  }

  returned(worker: number, passage: Passage): void {
    const transfer = this.transferOf(passage, worker, MANAGER);
    transfer.file.isReturned = true;
    this.withManager.push(transfer);
  }

  cached(worker: number, passage: Passage, startEpochUs: number): void {
    const transfer = this.transferOf(passage, NONE, worker);
    transfer.file.copies.push({ worker, timeUs: passage.endUs });
    if (!isMadeByMiniTask(passage.name)) {
      this.cacheUpdates.push({ ...transfer, startEpochUs });
    }
  }

  sentForTask(task: string, passage: Passage): void {
    append(this.inputsByTask, task, passage);
  }

  noteDispatch(task: string, worker: number): void {
    for (const passage of takeAll(this.inputsByTask, task)) {
      this.sent(worker, passage);
    }
  }

  noteProcessStart(epochUs: number): void {
    this.processStarts.add(epochUs);
  }

  /** A cache update is a fetch, unless the manager sent the file, or it carries the times of the task that wrote it. */
  transfers(): LoggedTransfer[] {
    const keyOf = ({ to, file }: LoggedTransfer): string => `${to} ${file.name}`;
    const sent = new Set(this.withManager.map(keyOf));
    const fetches = this.cacheUpdates.filter(
      (update) => !this.processStarts.has(update.startEpochUs) && !sent.has(keyOf(update)),
    );
    return [...this.withManager, ...fetches];
  }

  private transferOf({ name, bytes, startUs, endUs }: Passage, from: number, to: number): LoggedTransfer {
    const file = this.named(name);
    file.bytes = Math.max(file.bytes, bytes);
    return { file, from, to, bytes, startUs, endUs };
  }
}
