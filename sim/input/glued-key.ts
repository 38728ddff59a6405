// To YAML, "count:8" is one word, and no key with its value.
import { quote } from './quote.js';

/** The key, if the text starts like a key whose colon lacks its space. A URL does not. */
export function gluedKey(text: unknown): string | undefined {
  return typeof text === 'string' ? /^[A-Za-z][\w-]*(?=:(?!\/\/)\S)/.exec(text)?.[0] : undefined;
}

export function spaceHint(glued: string): string {
  const [word = ''] = glued.split(/\s/, 1);
  return `Put a space after the colon: ${quote(word.replace(':', ': '))}.`;
}
