import { randomUUID } from 'node:crypto';
import { closeSync, lstatSync, openSync, readSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setImmediate as yieldToSignals } from 'node:timers/promises';
import { EXPORT_MARK } from '../../../input/file-marks.js';
import { InputError } from '../../../input/input-error.js';
import { OutputFile } from '../../../input/node/output-file.js';
import { opensWith } from '../../../input/node/own-files.js';
import { onStopSignal } from '../../../input/node/stop-signals.js';

const CHUNK_SIZE = 1 << 16;

function refuseUnownedFile(path: string): void {
  const status = lstatSync(path, { throwIfNoEntry: false });
  if (status !== undefined && !(status.isFile() && (status.size === 0 || opensWith(path, EXPORT_MARK)))) {
    const hint = 'Choose another file for --out, or move this away.';
    throw new InputError('will not overwrite this: it is not an earlier export', hint, { file: path });
  }
}

/** Gathers an export in a file that has no name, so that whatever stops it leaves nothing half written. */
export class ExportFile {
  private readonly partialPath: string;
  private readonly descriptor: number;
  private pending: string = '';
  private error: unknown;

  /** With no `path`, it goes to standard output. */
  constructor(private readonly path: string | undefined) {
    if (path !== undefined) {
      refuseUnownedFile(path);
    }
    this.partialPath = join(path === undefined ? tmpdir() : dirname(path), `.clustersim-export-${randomUUID()}`);
    this.descriptor = openSync(this.partialPath, 'wx+', 0o600);
    rmSync(this.partialPath);
  }

  readonly writeLine = (line: string): void => {
    this.pending += `${line}\n`;
    if (this.pending.length >= CHUNK_SIZE) {
      this.flush();
    }
  };

  async deliver(): Promise<void> {
    this.flush();
    if (this.error !== undefined) {
      throw this.error;
    }
    await (this.path === undefined ? this.print() : this.save(this.path));
  }

  close(): void {
    closeSync(this.descriptor);
  }

  /** Writes happen while the trace is read, where an error would be taken for the trace's; so it is kept for later. */
  private flush(): void {
    try {
      writeFileSync(this.descriptor, this.pending);
    } catch (error) {
      this.error ??= error;
    }
    this.pending = '';
  }

  private *chunks(): Generator<Buffer> {
    for (let position = 0, size = CHUNK_SIZE; size > 0; position += size) {
      const chunk = Buffer.allocUnsafe(CHUNK_SIZE);
      size = readSync(this.descriptor, chunk, 0, CHUNK_SIZE, position);
      yield chunk.subarray(0, size);
    }
  }

  private async print(): Promise<void> {
    for (const chunk of this.chunks()) {
      // The listener on standard output reports the error.
      if (await new Promise((resolve) => process.stdout.write(chunk, resolve))) {
        return;
      }
    }
  }

  private async save(path: string): Promise<void> {
    const discard = (): void => rmSync(this.partialPath, { force: true });
    const file = new OutputFile(this.partialPath);
    const stopListening = onStopSignal(discard);
    try {
      for (const chunk of this.chunks()) {
        file.write(chunk);
        await yieldToSignals();
      }
      file.finish();
      refuseUnownedFile(path);
      renameSync(this.partialPath, path);
    } finally {
      stopListening();
      file.close();
      discard();
    }
  }
}
