import { WORD_BYTES } from '../../input/text/shell-words.js';
import type { TraceNames } from '../record.js';
import { asciiSet, type ByteWriter } from './byte-writer.js';

export const NAME_TYPES: readonly (keyof TraceNames)[] = ['task', 'host', 'file', 'label'];

/** About as many tasks or workers as a large run has in play at once. A power of two. */
const SLOTS_PER_TYPE = 1 << 14;
/** A slot holds an id, the length of its name, and the name as words. */
const CELLS_PER_SLOT = 8;
const LENGTH_CELL = 1;
const FIRST_WORD_CELL = 2;
const LONGEST_NAME_BYTES = (CELLS_PER_SLOT - FIRST_WORD_CELL) * WORD_BYTES;
/** Printable ASCII without a quote or a backslash, which JSON leaves as it is. */
const NEEDS_NO_ESCAPE = asciiSet(/[ !#-[\]-~]/);

/** Writes the name of an id, escaped for JSON but without the quotes. `type` is an index into `NAME_TYPES`. */
type NameWriter = (type: number, id: number) => void;

function slotOf(type: number, id: number): number {
  return (type * SLOTS_PER_TYPE + (id & (SLOTS_PER_TYPE - 1))) * CELLS_PER_SLOT;
}

/**
 * A trace repeats the same few names for a while, so each is spelt out once and then copied. Ids share slots, and
 * memory does not grow.
 */
export function cachingNameWriter(out: ByteWriter, names: TraceNames): NameWriter {
  const view = out.view;
  const lookUps = NAME_TYPES.map((type) => names[type].bind(names));
  const cells = new Float64Array(NAME_TYPES.length * SLOTS_PER_TYPE * CELLS_PER_SLOT);
  for (const type of NAME_TYPES.keys()) {
    // An unused slot seems to hold the id 0, which is looked for only in this one.
    cells[slotOf(type, 0)] = Number.NaN;
  }

  function spellAndKeep(type: number, id: number, slot: number): void {
    const name = lookUps[type]?.(id) ?? '';
    const byteCount = out.plainText(name, NEEDS_NO_ESCAPE) ? name.length : out.text(JSON.stringify(name).slice(1, -1));
    if (byteCount > LONGEST_NAME_BYTES) {
      return;
    }
    const end = out.length;
    // Or else the last word would end in stale bytes, which might make a NaN.
    view.setFloat64(end, 0);
    cells[slot] = id;
    cells[slot + LENGTH_CELL] = byteCount;
    for (let at = end - byteCount, cell = slot + FIRST_WORD_CELL; at < end; at += WORD_BYTES, cell++) {
      cells[cell] = view.getFloat64(at, true);
    }
  }

  return function writeName(type: number, id: number): void {
    const slot = slotOf(type, id);
    if (cells[slot] !== id) {
      spellAndKeep(type, id, slot);
      return;
    }
    const start = out.length;
    const end = start + ((cells[slot + LENGTH_CELL] as number) | 0);
    for (let at = start, cell = slot + FIRST_WORD_CELL; at < end; at += WORD_BYTES, cell++) {
      view.setFloat64(at, cells[cell] as number, true);
    }
    out.length = end;
  };
}
