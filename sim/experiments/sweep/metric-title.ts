import { capitalized, wordsOfKey } from '../../input/text/words.js';

const UNITS: readonly (readonly [ending: RegExp, unit: string])[] = [
  [/Seconds$/, 's'],
  [/Bytes$/, 'B'],
  [/Kwh$/, 'kWh'],
];

/** `p95WaitSeconds` is "95th-percentile wait". */
export function metricWords(metric: string): string {
  return wordsOfKey(metric.replace(/(Seconds|Kwh)$/, ''))
    .replace(/\bp(\d+)/, '$1th-percentile')
    .replace(/\bmax /, 'longest ')
    .replace(/ response$/, ' response time')
    .replace(/ hours$/, '-hours');
}

/** For an axis. `unit` is for figures that were converted from the metric's own. */
export function metricTitle(metric: string, isDifference: boolean, unit?: string): string {
  const shownUnit = unit ?? UNITS.find(([ending]) => ending.test(metric))?.[1];
  const words = (isDifference ? 'difference in ' : '') + metricWords(metric);
  return capitalized(shownUnit === undefined ? words : `${words} (${shownUnit})`);
}
