import { closeSync, fsyncSync, ftruncateSync, openSync, readSync, writeFileSync } from 'node:fs';
import { isDataObject } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { runCount } from '../grid.js';
import { SWEEP_FORMAT_VERSION } from '../report.js';
import type { RunRow } from '../row.js';
import type { Sweep } from '../sweep.js';

const CHUNK_BYTES = 1 << 16;
const LINE_FEED = 0x0a;

/** The lines that have their end, with it. */
function* wholeLines(descriptor: number): Generator<Buffer> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let rest = Buffer.alloc(0);
  for (let position = 0; ; ) {
    const size = readSync(descriptor, chunk, 0, CHUNK_BYTES, position);
    if (size === 0) {
      return;
    }
    position += size;
    rest = Buffer.concat([rest, chunk.subarray(0, size)]);
    for (let end = rest.indexOf(LINE_FEED); end >= 0; end = rest.indexOf(LINE_FEED)) {
      yield rest.subarray(0, end + 1);
      rest = rest.subarray(end + 1);
    }
  }
}

function runOfLine(line: Buffer): number | undefined {
  try {
    const row: unknown = JSON.parse(line.toString());
    const isRow = isDataObject(row) && Array.isArray(row.figures) && typeof row.reason === 'string';
    return isRow && Number.isInteger(row.run) ? (row.run as number) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * A line for each finished run, in the order in which they finished. A run's last line counts, and a line that is torn
 * or unreadable counts as not written. Rows stay on disk: memory holds only where each one is.
 */
export class Journal {
  private readonly descriptor: number;
  private readonly starts: Float64Array;
  private readonly lengths: Uint32Array;
  private size: number = 0;

  constructor(
    private readonly path: string,
    sweep: Sweep,
    mode: 'read' | 'write',
  ) {
    this.descriptor = openSync(path, mode === 'read' ? 'r' : 'a+');
    this.starts = new Float64Array(runCount(sweep));
    this.lengths = new Uint32Array(runCount(sweep));
    const header = `${JSON.stringify({ formatVersion: SWEEP_FORMAT_VERSION, sweep: sweep.id })}\n`;
    this.scan(header);
    if (mode === 'write') {
      ftruncateSync(this.descriptor, this.size);
      if (this.size === 0) {
        this.append(header);
      }
    }
  }

  has(run: number): boolean {
    return (this.lengths[run] ?? 0) > 0;
  }

  readonly rowOf = (run: number): RunRow => {
    if (!this.has(run)) {
      const hint = 'Repeat the command that made the folder, and it will make the runs that are missing.';
      throw new InputError(`damaged: run ${run} is missing`, hint, { file: this.path });
    }
    const line = Buffer.allocUnsafe(this.lengths[run] as number);
    readSync(this.descriptor, line, 0, line.length, this.starts[run] as number);
    return JSON.parse(line.toString()) as RunRow;
  };

  /** The row is with the operating system when this returns, so it outlives a kill. */
  add(row: RunRow): void {
    const start = this.size;
    this.lengths[row.run] = this.append(`${JSON.stringify(row)}\n`);
    this.starts[row.run] = start;
  }

  flush(): void {
    fsyncSync(this.descriptor);
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private append(line: string): number {
    writeFileSync(this.descriptor, line);
    const length = Buffer.byteLength(line);
    this.size += length;
    return length;
  }

  private scan(header: string): void {
    for (const line of wholeLines(this.descriptor)) {
      if (this.size === 0 && line.toString().trimEnd() !== header.trimEnd()) {
        this.close();
        const hint = 'Move it away, and the runs will be made again.';
        throw new InputError('this is not the journal of the sweep in its folder', hint, { file: this.path });
      }
      const run = runOfLine(line);
      if (run !== undefined) {
        this.starts[run] = this.size;
        this.lengths[run] = line.length;
      }
      this.size += line.length;
    }
  }
}
