import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isDataObject, Place } from '../../input/data-document.js';
import { printable } from '../../input/quote.js';
import { loadDefaultExport } from '../../scenario/node/load-part.js';
import { DEFAULT_TIMEOUT_MS } from '../../scenario/part.js';
import { describeSchedulerError } from '../../scenario/part-error.js';
import type { InvariantMaker } from '../api/checked-simulation.js';
import type { Invariant } from '../api/invariants.js';

const EXAMPLE = "export default () => ({ 'no retries': (record) => record.triesLeft === undefined })";

/** Loads the module of `--invariants`, whose default export makes the rules of one run. */
export function loadInvariants(path: string): InvariantMaker {
  const place = new Place(() => ({ file: printable(path) }));
  if (!existsSync(path)) {
    throw place.error('no such file', 'Give --invariants the path of a .ts or .js module.');
  }
  const exported = loadDefaultExport(resolve(path), place, DEFAULT_TIMEOUT_MS);
  if (typeof exported !== 'function') {
    // Rules that outlived a run would carry what they remember into the next.
    throw place.error('the default export is not a function that makes the invariants', `Write: ${EXAMPLE}`);
  }
  return (): Readonly<Record<string, Invariant>> => {
    let rules: unknown;
    try {
      rules = exported();
    } catch (thrown) {
      throw place.error(
        `making the invariants failed: ${printable(describeSchedulerError(thrown))}`,
        'Fix the module.',
      );
    }
    if (!isDataObject(rules) || Object.keys(rules).length === 0) {
      throw place.error('the default export returns no invariants', `Write: ${EXAMPLE}`);
    }
    return rules as Readonly<Record<string, Invariant>>;
  };
}
