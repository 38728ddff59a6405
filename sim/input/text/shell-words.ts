/**
 * Text is copied eight bytes at a time, as doubles, the widest thing that JavaScript stores at any offset. Only a NaN
 * could change on the way, and no eight bytes of UTF-8 make one: its top two bytes would be 0xFF, or a lead byte and
 * then 0x7F.
 */
export const WORD_BYTES = 8;

/** The word of an ASCII text at this position, counted in words. Past the text's end it has zeros. */
export function wordOf(text: string, position: number): number {
  const view = new DataView(new ArrayBuffer(WORD_BYTES));
  for (let index = 0; index < WORD_BYTES; index++) {
    view.setUint8(index, text.charCodeAt(position * WORD_BYTES + index) || 0);
  }
  return view.getFloat64(0, true);
}
