import type { SwfOptions } from './options.js';
import { Field, type SwfRow } from './row.js';

const BYTES_PER_KB = 1024;

/** One line's values, before cleaning. A negative one is not known. */
export interface SwfRecord {
  readonly line: number;
  readonly number: number;
  readonly id: string;
  readonly submitUs: number;
  readonly waitUs: number;
  readonly runUs: number;
  readonly requestedUs: number;
  readonly width: number;
  readonly memoryBytesPerCore: number;
  readonly status: number;
  readonly user: string | undefined;
  readonly queue: string | undefined;
}

function widthOf(row: SwfRow, preferred: SwfOptions['width']): number {
  const requested = row.number(Field.requested);
  const allocated = row.number(Field.allocated);
  const takesRequested = preferred === 'requested' ? requested > 0 : allocated <= 0;
  return takesRequested ? requested : allocated;
}

export function readRecord(row: SwfRow, width: SwfOptions['width']): SwfRecord {
  const number = row.number(Field.job);
  return {
    line: row.line,
    number,
    id: Number.isSafeInteger(number) ? String(number) : row.word(Field.job),
    submitUs: row.timeUs(Field.submit),
    waitUs: row.timeUs(Field.wait),
    runUs: row.timeUs(Field.run),
    requestedUs: row.timeUs(Field.estimate),
    width: widthOf(row, width),
    memoryBytesPerCore: Math.round(row.number(Field.memory) * BYTES_PER_KB),
    status: row.number(Field.status),
    user: row.label(Field.user),
    queue: row.label(Field.queue),
  };
}
