import type { FileId, HostId } from '../../src/protocol/ids.js';
import { recordFile } from '../trace/recorders.js';
import type { Trace } from '../trace/trace.js';

/**
 * What one host truly has: files, and a log of entries that only its program reads. A crash undoes every write since
 * the last sync, so a program that never syncs, as our worker, returns to an empty disk.
 */
export class Disk {
  private readonly files: Set<FileId> = new Set();
  private readonly unsyncedFiles: Set<FileId> = new Set();
  private readonly log: unknown[] = [];
  private syncedEntries: number = 0;

  constructor(
    private readonly trace: Trace,
    private readonly host: HostId,
  ) {}

  has(file: FileId): boolean {
    return this.files.has(file);
  }

  listFiles(): FileId[] {
    return [...this.files];
  }

  store(file: FileId): void {
    if (!this.files.has(file)) {
      this.files.add(file);
      this.unsyncedFiles.add(file);
      recordFile(this.trace, file, this.host, 'stored');
    }
  }

  delete(file: FileId): void {
    if (this.files.delete(file)) {
      this.unsyncedFiles.delete(file);
      recordFile(this.trace, file, this.host, 'deleted');
    }
  }

  append(entry: unknown): void {
    this.log.push(entry);
  }

  readLog(): unknown[] {
    return [...this.log];
  }

  sync(): void {
    this.syncedEntries = this.log.length;
    this.unsyncedFiles.clear();
  }

  loseUnsynced(): void {
    this.log.length = this.syncedEntries;
    for (const file of this.unsyncedFiles) {
      this.delete(file);
    }
  }
}
