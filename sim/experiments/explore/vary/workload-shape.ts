import type { DataObject } from '../../../input/data-document.js';
import { isDataObject } from '../../../input/data-document.js';
import type { Quantity } from '../../../input/units.js';
import { parseTimeUs } from '../../../input/units.js';
import type { Baseline } from '../baseline.js';
import type { Dice } from '../dice.js';
import { writeTime } from '../shrink/amounts.js';
import type { Draft } from '../shrink/draft.js';
import { laterBy, withEdited, withTaskKeys } from './source-keys.js';

const TIME_KEYS: readonly string[] = ['duration', 'mergeDuration', 'limit', 'estimate', 'at', 'cancelAt', 'every'];
const COUNT_KEYS: readonly string[] = ['count', 'leaves'];

/** Of a time, or of a distribution of times. */
function scaledTime(value: unknown, factor: number): unknown {
  if (Array.isArray(value)) {
    return value.map((each) => scaledTime(each, factor));
  }
  if (isDataObject(value)) {
    const timeKeys = Object.keys(value).filter((key) => key !== 'sigma');
    return withEdited(value, timeKeys, (inner) => scaledTime(inner, factor));
  }
  return /^unlimited$/i.test(String(value)) ? value : writeTime(Math.ceil(parseTimeUs(value as Quantity) * factor));
}

export function withScaledTimes(keys: DataObject, factor: number): DataObject {
  const own = withEdited(keys, TIME_KEYS, (time) => scaledTime(time, factor));
  const spaced = withEdited(own, ['arrivals'], (arrivals) => withScaledTimes(arrivals as DataObject, factor));
  return withEdited(spaced, ['steps'], (steps) => (steps as DataObject[]).map((step) => withScaledTimes(step, factor)));
}

function withEachSource(draft: Draft, edit: (keys: DataObject) => DataObject): Draft {
  return { ...draft, workload: draft.workload.map((source) => withTaskKeys(source, edit)) };
}

function scaledCount(count: unknown, factor: number): unknown {
  return typeof count === 'number' ? Math.ceil(count * factor) : count;
}

/** Each may give a scenario that is not valid, as when it drops what another source reads. */
type Reshaping = (draft: Draft, dice: Dice, baseline: Baseline) => Draft;

/** None gives a task a key of its spec that it lacked, since a scheduler need not support that. */
export const RESHAPINGS: readonly Reshaping[] = [
  // Tasks as short as a message, or longer than a timeout.
  (draft, dice): Draft => {
    const factor = dice.pick([0.001, 0.1, 10, 30]);
    return withEachSource(draft, (keys) => withScaledTimes(keys, factor));
  },
  (draft, dice): Draft => {
    const factor = dice.pick([0.25, 0.5, 2]);
    return withEachSource(draft, (keys) => withEdited(keys, COUNT_KEYS, (count) => scaledCount(count, factor)));
  },
  // A task then comes after its parents have ended, or long before they are submitted.
  (draft, dice, { lengthUs }): Draft =>
    withEachSource(draft, (keys) => {
      const isDelayed = keys.cancelAt === undefined && dice.chance(0.3);
      return isDelayed ? { ...keys, at: laterBy(keys.at, Number(dice.int(1, lengthUs).toPrecision(2))) } : keys;
    }),
  (draft, dice): Draft => ({ ...draft, workload: dice.some(0.6, draft.workload) }),
  (draft, dice): Draft => ({ ...draft, workload: draft.workload.slice(0, dice.int(1, draft.workload.length)) }),
  // Fewer workers leave a scheduler no way round its mistakes.
  (draft, dice): Draft => {
    const workers = dice
      .some(0.8, draft.cluster.workers)
      .map((group) => withEdited(group, ['count'], (count) => scaledCount(count, dice.pick([0.25, 0.5, 1]))));
    return { ...draft, cluster: { ...draft.cluster, workers } };
  },
];
