import type { Place } from '../../input/data-document.js';
import { printable } from '../../input/quote.js';
import { counted, listSome } from '../../input/text/quantities.js';
import type { Workflow } from './wfformat-schema.js';

/** A workflow of any version in the form of the latest, and where its lists stand in the file. */
export interface Listing {
  readonly workflow: Workflow;
  readonly specified: Place;
  readonly executed: Place;
  readonly filesPlace: Place;
  readonly notes: readonly string[];
}

const MOST_NAMED = 3;

export function noteOn(ids: readonly string[], noun: string, remark: string): string[] {
  return ids.length === 0 ? [] : [`${remark}: ${counted(ids.length, noun)} (${printable(listSome(ids, MOST_NAMED))}).`];
}
