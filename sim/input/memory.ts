import { InputError } from './input-error.js';
import { formatCount } from './text/quantities.js';

/** Input that is within the limits, but too large for the memory that this process may use. */
export class MemoryError extends InputError {}

/** About how much heap each takes at its peak. The tasks of a plain bag lie in typed arrays, outside the heap. */
const BYTES_EACH = {
  textBytes: 2,
  jsonValues: 70,
  yamlCharacters: 100,
  swfJobs: 400,
  tableRows: 900,
  loggedTasks: 1600,
  workers: 2500,
  distinctTasks: 300,
  computationsAndSteps: 900,
  files: 550,
} as const;
type Item = keyof typeof BYTES_EACH;

const MEBIBYTE = 1 << 20;
/** This much fits in any heap, so that a small run need not ask. */
const SMALL_BYTES = 8 * MEBIBYTE;
/** V8 gives up soon after this share stays in use. */
const USABLE_SHARE = 0.8;

let heapBytes = (_neededBytes: number): number => Infinity;

/** Only the host can tell the size of the heap. Until it says how, everything fits. */
export function measureHeapWith(measure: (neededBytes: number) => number): void {
  heapBytes = measure;
}

/** Running out of heap aborts the process, so what cannot fit is refused by its size, before it is built. */
export function checkFitsInHeap(counts: Readonly<Partial<Record<Item, number>>>): void {
  let neededBytes = 0;
  for (const item in counts) {
    neededBytes += (counts[item as Item] ?? 0) * (BYTES_EACH[item as Item] ?? 0);
  }
  if (neededBytes > SMALL_BYTES && neededBytes > USABLE_SHARE * heapBytes(neededBytes)) {
    const advised = 1024 * Math.ceil((2 * neededBytes) / MEBIBYTE / 1024);
    throw new MemoryError(
      `this needs more memory than Node's heap of ${formatCount(Math.round(heapBytes(neededBytes) / MEBIBYTE))} MiB`,
      `Make it smaller, or allow more, as with NODE_OPTIONS=--max-old-space-size=${advised}.`,
    );
  }
}
