import { printable } from '../input/quote.js';

const LONGEST_EXCERPT = 400;
const LONGEST_LIST = 8;

function abridge(_key: string, value: unknown): unknown {
  if (Array.isArray(value) && value.length > LONGEST_LIST) {
    return [...value.slice(0, LONGEST_LIST), `and ${value.length - LONGEST_LIST} more`];
  }
  const lacksJson = typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value));
  return lacksJson ? String(value) : value;
}

function abridgedJson(value: unknown): string | undefined {
  try {
    return JSON.stringify(value, abridge) ?? typeof value;
  } catch {
    return undefined;
  }
}

/** A copy that JSON can hold, with long lists cut. */
export function abridged(value: object): unknown {
  return JSON.parse(abridgedJson(value) ?? 'null');
}

/** Any value as short JSON on one line. */
export function excerpt(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : (abridgedJson(value) ?? 'a value that cannot be shown');
  return printable(text.length > LONGEST_EXCERPT ? `${text.slice(0, LONGEST_EXCERPT)}...` : text);
}
