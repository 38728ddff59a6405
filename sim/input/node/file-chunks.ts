import { createHash, type Hash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { isatty } from 'node:tty';
import type * as Minizlib from 'minizlib';
import { InputError } from '../input-error.js';
import { STANDARD_INPUT_NAME } from '../input-text.js';
import { LIMITS } from '../limits.js';
import { describeThrown, printable } from '../quote.js';
import { formatBytes } from '../text/quantities.js';
import { requireLibrary } from './require-library.js';
import { errorCode, systemCause } from './system-error.js';

export const STANDARD_INPUT = '-';

const STANDARD_INPUT_DESCRIPTOR = 0;
/** Gzip packs at most about 1,000 to 1, so this also bounds what one chunk unpacks to. */
const CHUNK_BYTES = 32_768;
const RETRY_MS = 5;

function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** Node's own zlib is either synchronous or streamed, and a scenario is resolved synchronously. */
class Unpacker {
  private readonly gunzip: Minizlib.Gunzip;
  private readonly unpacked: Buffer[] = [];

  constructor(file: string) {
    const { Gunzip } = requireLibrary('minizlib') as typeof Minizlib;
    this.gunzip = new Gunzip({});
    this.gunzip.on('data', (chunk: Buffer) => this.unpacked.push(chunk));
    this.gunzip.on('error', (thrown: unknown) => {
      const problem = `the gzip data is damaged: ${describeThrown(thrown).replace(/^(zlib: )+/, '')}`;
      throw new InputError(problem, 'Check that it was downloaded or copied in full.', { file });
    });
  }

  /** An empty chunk ends the data. */
  unpack(packed: Buffer): Buffer[] {
    if (packed.length === 0) {
      this.gunzip.end();
    } else {
      this.gunzip.write(packed);
    }
    return this.unpacked.splice(0);
  }
}

/** SHA-256. Nobody asks for that of a scenario, so the first chunk waits, and Node's crypto may never have to load. */
class LateHash {
  private hash: Hash | undefined;
  private first: Buffer = Buffer.alloc(0);

  update(chunk: Buffer): void {
    if (this.first.length === 0) {
      this.first = Buffer.from(chunk);
    } else if (chunk.length > 0) {
      this.hash = this.started().update(chunk);
    }
  }

  hex(): string {
    return this.started().copy().digest('hex');
  }

  private started(): Hash {
    return this.hash ?? createHash('sha256').update(this.first);
  }
}

/** The bytes of a file, a pipe or standard input, read once and hashed on the way. */
export class FileChunks {
  /** For messages. */
  readonly file: string;
  /** 0 for a pipe. */
  readonly sizeBytes: number;
  /** Whether opening the path again gives the same bytes. */
  readonly canBeReopened: boolean;
  private descriptor: number | undefined;
  private readonly hash: LateHash = new LateHash();

  constructor(path: string) {
    const isStandardInput = path === STANDARD_INPUT;
    this.file = isStandardInput ? STANDARD_INPUT_NAME : printable(path);
    if (isStandardInput && isatty(STANDARD_INPUT_DESCRIPTOR)) {
      throw new InputError('this is a terminal, not a file', 'End the command with "< FILE".', { file: this.file });
    }
    try {
      this.descriptor = isStandardInput ? STANDARD_INPUT_DESCRIPTOR : openSync(path, 'r');
      const status = fstatSync(this.descriptor);
      this.sizeBytes = status.size;
      this.canBeReopened = status.isFile() && !isStandardInput;
    } catch (thrown) {
      throw this.unreadable(thrown);
    }
  }

  /** Unpacked, if the file is gzipped. */
  *contents(): Generator<Buffer> {
    let chunk = this.readChunk();
    const unpacker = isGzip(chunk) ? new Unpacker(this.file) : undefined;
    for (; chunk.length > 0; chunk = this.readChunk()) {
      yield* unpacker?.unpack(chunk) ?? [chunk];
    }
    yield* unpacker?.unpack(chunk) ?? [];
  }

  /** Of all the bytes as they are stored. It reads whatever is left. */
  sha256(): string {
    while (this.readChunk().length > 0) {}
    return this.hash.hex();
  }

  close(): void {
    if (this.descriptor !== undefined && this.descriptor !== STANDARD_INPUT_DESCRIPTOR) {
      closeSync(this.descriptor);
    }
    this.descriptor = undefined;
  }

  /** Every chunk but the last is full, however slowly a pipe delivers. */
  private readChunk(): Buffer {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let filled = 0;
    while (filled < CHUNK_BYTES && this.descriptor !== undefined) {
      const length = this.readSome(this.descriptor, buffer.subarray(filled));
      filled += length;
      if (length === 0) {
        this.close();
      }
    }
    const chunk = buffer.subarray(0, filled);
    this.hash.update(chunk);
    return chunk;
  }

  private readSome(descriptor: number, buffer: Buffer): number {
    for (;;) {
      try {
        return readSync(descriptor, buffer);
      } catch (thrown) {
        const { code } = thrown as NodeJS.ErrnoException;
        // Windows ends a pipe with an error.
        if (code === 'EOF') {
          return 0;
        }
        if (code !== 'EAGAIN') {
          throw this.unreadable(thrown);
        }
        // An inherited pipe may be non-blocking, and its writer slow.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
      }
    }
  }

  private unreadable(thrown: unknown): InputError {
    if (errorCode(thrown) === 'ENOENT') {
      return new InputError('no such file or folder', 'Check the path.', { file: this.file });
    }
    const hint = 'Check that it is a file, and that you may read it.';
    return new InputError(`cannot read it: ${systemCause(thrown) ?? describeThrown(thrown)}`, hint, {
      file: this.file,
    });
  }
}

export function sha256OfFile(path: string): string {
  const chunks = new FileChunks(path);
  try {
    if (!chunks.canBeReopened || chunks.sizeBytes > LIMITS.logBytes) {
      const problem = `this is not an ordinary file of at most ${formatBytes(LIMITS.logBytes)}`;
      throw new InputError(problem, 'Check the path.', { file: chunks.file });
    }
    return chunks.sha256();
  } finally {
    chunks.close();
  }
}
