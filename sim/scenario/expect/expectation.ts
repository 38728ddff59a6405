import type * as z from 'zod';
import type { Comparison } from '../../input/comparison.js';
import type { DataPath, Place } from '../../input/data-document.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { counted } from '../../input/text/quantities.js';
import { SIZE_LABELS, WORK_LABELS } from '../labels.js';
import type { Bound, Expectation, Scenario } from '../scenario.js';
import type { expectationSchema } from './schema.js';

type Setting = Pick<Scenario, 'cluster' | 'faults' | 'parts'>;

function boundsIn(tree: unknown, path: DataPath): Bound[] {
  if (Array.isArray(tree)) {
    return tree.map((comparison: Comparison) => ({ path, comparison }));
  }
  return Object.entries(tree ?? {}).flatMap(([key, branch]) => boundsIn(branch, [...path, key]));
}

function checkKnown(word: string, known: readonly string[], noun: string, place: Place): void {
  if (!known.includes(word)) {
    throw place.error(`no result has the ${noun} ${quote(word)} here`, suggest(word, known, `${noun}s`));
  }
}

/** Refuses what the schema allows, but no run of this scenario can give. */
function checkBound({ path, comparison }: Bound, { cluster, faults, parts }: Setting, place: Place): void {
  const [table, key = '', field] = path.map(String);
  // A part may report under any label.
  const hasParts = Object.keys(parts).length > 0;
  if ((table === 'work' || table === 'peakSizes') && !hasParts) {
    checkKnown(key, table === 'work' ? WORK_LABELS : SIZE_LABELS, 'label', place.at(table, key));
  }
  if (table === 'faults' && Number(key) >= faults.length) {
    const problem = `the scenario has ${counted(faults.length, 'fault')}, so there is none at position ${key}`;
    throw place.at(table, key).error(problem, 'Positions count from 0.');
  }
  if (table === 'fetchFailures' && field === 'peer' && comparison.value !== null) {
    const peers = [...cluster.workers.map(({ name }) => name), 'manager', 'none'];
    checkKnown(String(comparison.value), peers, 'peer', place.at(...path));
  }
}

export function buildExpectation(
  keys: z.output<typeof expectationSchema>,
  setting: Setting,
  place: Place,
): Expectation {
  const { verdict, findings, ...figures } = keys;
  const bounds = boundsIn(figures, []);
  for (const bound of bounds) {
    checkBound(bound, setting, place);
  }
  return { verdict, findings, bounds };
}
