import { type DataObject, Place } from '../../input/data-document.js';
import { buildCosts, costsSchema } from '../../scenario/costs.js';
import type { CostModel } from '../../scenario/scenario.js';
import { FITTED_KEYS, type Fit, type FittedKey } from './fit.js';

const PLAIN_NUMBERS: readonly FittedKey[] = ['idlePollChance', 'variation'];
const SIGNIFICANT_DIGITS = 3;

/** A value as a profile writes it. */
export function written(key: FittedKey, value: number): string | number {
  if (PLAIN_NUMBERS.includes(key)) {
    return Math.round(value * 100) / 100;
  }
  const timeUs = Number(Math.round(value).toPrecision(SIGNIFICANT_DIGITS));
  if (timeUs >= 1e6) {
    return `${timeUs / 1e6}s`;
  }
  return timeUs >= 1e3 ? `${timeUs / 1e3}ms` : `${timeUs}us`;
}

/** The `costs` of a profile. What was not determined is left out, and so takes no time. */
export function costKeys(fit: Fit): DataObject {
  return Object.fromEntries(
    FITTED_KEYS.flatMap((key): [string, unknown][] => {
      const estimate = fit[key];
      if (!('value' in estimate)) {
        return [];
      }
      const value = written(key, estimate.value);
      return [key === 'steps.dispatch' ? ['steps', { dispatch: value }] : [key, value]];
    }),
  );
}

export function costModelOf(keys: DataObject): CostModel {
  return buildCosts(costsSchema.parse(keys), false, new Place(() => ({ file: 'the fitted costs' })));
}
