import { linkSync, lstatSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { FileId } from '../../../../../src/protocol/ids.js';

/** Tasks get links to stored files, and must not change them. */
export const READ_ONLY_MODE = 0o555;

/** The files that one host holds. They are named by number, so no name of a user's reaches this folder. */
export class FileStore {
  private readonly folder: string;
  private scratchCount: number = 0;

  constructor(hostFolder: string) {
    this.folder = join(hostFolder, 'files');
    mkdirSync(this.folder, { recursive: true });
  }

  pathOf(file: FileId): string {
    return join(this.folder, String(file));
  }

  /** Undefined if it is not here. */
  sizeOf(file: FileId): number | undefined {
    return lstatSync(this.pathOf(file), { throwIfNoEntry: false })?.size;
  }

  /** Where a file can grow until it is whole. */
  scratchPath(): string {
    return join(this.folder, `partial-${this.scratchCount++}`);
  }

  moveIn(file: FileId, path: string): void {
    renameSync(path, this.pathOf(file));
  }

  linkOut(file: FileId, path: string): void {
    linkSync(this.pathOf(file), path);
  }

  remove(file: FileId): void {
    rmSync(this.pathOf(file), { force: true });
  }
}
