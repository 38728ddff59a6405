import { closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs';
import { DirectWriter } from './direct-writer.js';

/** So much of a file goes through the page cache, where its checksum or the next command finds it. */
const CACHED_BYTES = 32 << 20;

/**
 * A new file, written synchronously, so that nothing piles up in memory. Writes happen inside the simulation, where
 * an error would be taken for the scheduler's; so the first error is kept, and `check` throws it later.
 */
export class OutputFile {
  private descriptor: number | undefined;
  private error: unknown;
  private byteCount: number = 0;
  private direct: DirectWriter | undefined;

  constructor(private readonly path: string) {
    this.descriptor = openSync(path, 'wx');
  }

  get hasFailed(): boolean {
    return this.error !== undefined;
  }

  write(content: Uint8Array | string): void {
    if (this.descriptor === undefined || this.hasFailed) {
      return;
    }
    try {
      this.append(this.descriptor, typeof content === 'string' ? Buffer.from(content) : content);
    } catch (error) {
      this.error = error;
    }
  }

  check(): void {
    if (this.hasFailed) {
      throw this.error;
    }
  }

  /** Some file systems report a full disk only once they really write. */
  finish(): void {
    this.check();
    if (this.descriptor !== undefined) {
      this.direct?.flush();
      fsyncSync(this.descriptor);
    }
    this.close();
  }

  close(): void {
    const descriptor = this.descriptor;
    this.descriptor = undefined;
    if (descriptor !== undefined) {
      this.direct?.close();
      closeSync(descriptor);
    }
  }

  private append(descriptor: number, bytes: Uint8Array): void {
    const roomBytes = CACHED_BYTES - this.byteCount;
    let rest = bytes;
    if (roomBytes >= 0 && bytes.length > roomBytes) {
      writeFileSync(descriptor, bytes.subarray(0, roomBytes));
      rest = bytes.subarray(roomBytes);
      this.direct = DirectWriter.open(this.path, descriptor, CACHED_BYTES);
    }
    if (this.direct === undefined) {
      writeFileSync(descriptor, rest);
    } else {
      this.direct.write(rest);
    }
    this.byteCount += bytes.length;
  }
}
