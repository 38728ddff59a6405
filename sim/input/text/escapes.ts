import { escapeControls } from '../quote.js';

/** Indented JSON that is safe on a terminal. The escapes are JSON's own, so the value is unchanged. */
export function jsonDocument(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2).split('\n').map(escapeControls).join('\n')}\n`;
}

/** Quotes a word so that a shell reads it back unchanged. */
export function shellQuote(word: string): string {
  if (/^[\w@%+:,./-][\w@%+:,./=-]*$/.test(word)) {
    return word;
  }
  if (escapeControls(word) === word) {
    return `'${word.replaceAll("'", "'\\''")}'`;
  }
  return `$'${escapeControls(word.replace(/['\\]/g, '\\$&'))}'`;
}
