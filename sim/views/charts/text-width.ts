/** The widths of a sans-serif font's characters, roughly, as parts of its size. The first match counts. */
const WIDTHS: readonly (readonly [RegExp, number])[] = [
  [/[ijl']/, 0.23],
  [/[ ft.,:;!/I()[\]r-]/, 0.3],
  [/[mwMW%@]/, 0.86],
  [/[A-Z]/, 0.69],
  [/[ -~\u00a0-\u04ff]/, 0.55],
];

/** An estimate that needs no font, and so is the same everywhere. */
export function textWidthPx(text: string, fontPx: number): number {
  let width = 0;
  for (const character of text) {
    width += WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? 1;
  }
  return width * fontPx;
}

/** Drops the middle of a name that is too wide, since names tend to differ at their ends. */
export function shortened(name: string, widthPx: number, fontPx: number): string {
  const characters = [...name];
  let text = name;
  for (let kept = Math.min(characters.length, widthPx); kept > 1 && textWidthPx(text, fontPx) > widthPx; kept--) {
    const head = Math.floor(kept / 2);
    text = `${characters.slice(0, head).join('')}…${characters.slice(head - kept).join('')}`;
  }
  return text;
}

export function wrapToWidth(text: string, widthPx: number, fontPx: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ').map((whole) => shortened(whole, widthPx, fontPx))) {
    const last = lines.at(-1);
    if (last !== undefined && textWidthPx(`${last} ${word}`, fontPx) <= widthPx) {
      lines[lines.length - 1] = `${last} ${word}`;
    } else {
      lines.push(word);
    }
  }
  return lines;
}
