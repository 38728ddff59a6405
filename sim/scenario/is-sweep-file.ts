import { isDataObject } from '../input/data-document.js';

/** A scenario has neither key. Every run asks this, so it stands apart from the sweep file's schema. */
export function isSweepFile(data: unknown): boolean {
  return isDataObject(data) && !('workload' in data) && ('scenario' in data || 'vary' in data);
}
