/** `maxFailures` is "max failures". */
export function wordsOfKey(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`).replace(/^gpu/, 'GPU');
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function splitWords(text: string): string[] {
  return text.trim().split(/\s+/);
}
