import type { FileId, WorkerId } from '../../src/protocol/ids.js';
import { recordFile } from '../trace/recorders.js';
import type { Trace } from '../trace/trace.js';

/** The files that one worker truly has. */
export class Disk {
  private readonly files: Set<FileId> = new Set();

  constructor(
    private readonly trace: Trace,
    private readonly worker: WorkerId,
  ) {}

  has(file: FileId): boolean {
    return this.files.has(file);
  }

  store(file: FileId): void {
    if (!this.files.has(file)) {
      this.files.add(file);
      recordFile(this.trace, file, this.worker, 'stored');
    }
  }

  delete(file: FileId): void {
    if (this.files.delete(file)) {
      recordFile(this.trace, file, this.worker, 'deleted');
    }
  }

  wipe(): void {
    for (const file of this.files) {
      this.delete(file);
    }
  }
}
