export const US_PER_SECOND = 1_000_000;

export function toSeconds(timeUs: number): number {
  return timeUs / US_PER_SECOND;
}

export function toHours(timeUs: number): number {
  return timeUs / (3600 * US_PER_SECOND);
}

/** Three significant digits, with no exponent and no trailing zeros. */
export function formatNumber(value: number): string {
  return Math.abs(value) >= 100 ? formatCount(Math.round(value)) : String(Number(value.toPrecision(3)));
}

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 task", "2 tasks". */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** Each unit serves from its threshold up. */
const TIME_UNITS: readonly { readonly name: string; readonly us: number; readonly fromUs: number }[] = [
  { name: 'days', us: 86_400 * US_PER_SECOND, fromUs: 3 * 86_400 * US_PER_SECOND },
  { name: 'h', us: 3600 * US_PER_SECOND, fromUs: 2 * 3600 * US_PER_SECOND },
  { name: 's', us: US_PER_SECOND, fromUs: US_PER_SECOND },
  { name: 'ms', us: 1000, fromUs: 1000 },
  { name: 'us', us: 1, fromUs: 1 },
];

export function formatDuration(timeUs: number): string {
  const unit = TIME_UNITS.find(({ fromUs }) => timeUs >= fromUs);
  return unit === undefined ? `${formatNumber(toSeconds(timeUs))} s` : `${formatNumber(timeUs / unit.us)} ${unit.name}`;
}

const BYTE_UNITS: readonly string[] = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];

export function formatBytes(bytes: number): string {
  let scaled = bytes;
  let unit = 0;
  while (scaled >= 1000 && unit < BYTE_UNITS.length - 1) {
    scaled /= 1000;
    unit += 1;
  }
  return `${formatNumber(scaled)} ${BYTE_UNITS[unit]}`;
}

/** "a, b, c and 4 more". */
export function listSome(names: readonly string[], limit: number, total: number = names.length): string {
  const shown = names.slice(0, limit).join(', ');
  return total > limit ? `${shown} and ${formatCount(total - limit)} more` : shown;
}
