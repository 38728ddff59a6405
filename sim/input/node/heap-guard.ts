import type * as V8 from 'node:v8';
import { measureHeapWith } from '../memory.js';
import { requireLibrary } from './require-library.js';

const MEBIBYTE = 1 << 20;
const LARGE_BYTES = 256 * MEBIBYTE;

let knownBytes: number | undefined;

/** V8's own figure includes the space for young objects, which nothing can stay in. */
function heapBytes(): number {
  const v8 = requireLibrary('node:v8') as typeof V8;
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ');
  const flagged = [...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1];
  return Math.min(v8.getHeapStatistics().heap_size_limit, (Number(flagged) || Infinity) * MEBIBYTE);
}

/**
 * From now on, input that would fill this thread's heap is refused before it does. V8 lets a heap grow to several times
 * what is in use, so a caller that owns the process also has it collect sooner once the input is large.
 */
export function guardHeap({ ownsProcess = false }: { readonly ownsProcess?: boolean } = {}): void {
  let isThrifty = false;
  measureHeapWith((neededBytes) => {
    if (ownsProcess && !isThrifty && neededBytes > LARGE_BYTES) {
      isThrifty = true;
      (requireLibrary('node:v8') as typeof V8).setFlagsFromString('--heap-growing-percent=25');
    }
    knownBytes ??= heapBytes();
    return knownBytes;
  });
}
