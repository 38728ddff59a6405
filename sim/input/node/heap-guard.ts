import type * as V8 from 'node:v8';
import type * as Vm from 'node:vm';
import { checkRoomWith, MemoryError } from '../memory.js';
import { formatCount } from '../text/quantities.js';
import { requireLibrary } from './require-library.js';

const MEBIBYTE = 1 << 20;
/** Above this share of the heap, garbage is collected to see what is really held. */
const CROWDED_SHARE = 0.88;
/** V8 itself gives up soon after this share stays in use. */
const FULL_SHARE = 0.8;

let mostBytes: number | undefined;
let collectGarbage: (() => void) | undefined;

/** V8's own figure includes the space for young objects, which nothing can stay in. */
function heapBytes(v8: typeof V8): number {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ');
  const flagged = [...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1];
  return Math.min(v8.getHeapStatistics().heap_size_limit, (Number(flagged) || Infinity) * MEBIBYTE);
}

function garbageCollector(v8: typeof V8): () => void {
  v8.setFlagsFromString('--expose-gc');
  return (requireLibrary('node:vm') as typeof Vm).runInNewContext('gc') as () => void;
}

function checkRoom(bytes: number): void {
  // A small run never gets here, and so does not load it.
  const v8 = requireLibrary('node:v8') as typeof V8;
  const neededBytes = (): number => v8.getHeapStatistics().used_heap_size + bytes;
  mostBytes ??= heapBytes(v8);
  if (neededBytes() < CROWDED_SHARE * mostBytes) {
    return;
  }
  collectGarbage ??= garbageCollector(v8);
  collectGarbage();
  if (neededBytes() > FULL_SHARE * mostBytes) {
    const advised = 1024 * Math.ceil((2 * neededBytes()) / MEBIBYTE / 1024);
    throw new MemoryError(
      `this needs more memory than Node's heap of ${formatCount(Math.round(mostBytes / MEBIBYTE))} MiB`,
      `Make it smaller, or allow more, as with NODE_OPTIONS=--max-old-space-size=${advised}.`,
    );
  }
}

/** From now on, input that would fill this thread's heap is refused before it does. */
export function guardHeap(): void {
  checkRoomWith(checkRoom);
}
