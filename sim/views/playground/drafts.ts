/** An edited scenario. */
export interface Draft {
  /** Of the catalog's entry that it started from. */
  readonly name: string;
  readonly text: string;
  readonly savedAtMs: number;
}

/**
 * An edit takes the place of the draft that it was made to, and of no other. So a fresh start keeps the last draft, and
 * two tabs that edit the same one end up with one each. The newest is first.
 */
export function withEdit(drafts: readonly Draft[], edit: Draft, textBefore: string): Draft[] {
  const isReplaced = ({ name, text }: Draft): boolean => name === edit.name && [textBefore, edit.text].includes(text);
  return [edit, ...drafts.filter((draft) => !isReplaced(draft))];
}

/** The first line that the bundled text lacks, by which a draft is told from others. */
export function firstNewLine(text: string, bundledText: string): string | undefined {
  const bundledLines = new Set(bundledText.split('\n'));
  return text
    .split('\n')
    .find((line) => line.trim() !== '' && !bundledLines.has(line))
    ?.trim();
}
