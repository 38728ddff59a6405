import { getOrCreate } from '../../../src/support/maps.js';
import type { Calendar } from '../../scenario/readers/job-log.js';

const MINUTE_US = 60_000_000;
const HOUR_US = 60 * MINUTE_US;
const DAY_US = 24 * HOUR_US;
const MONTH_US = 30.44 * DAY_US;
const MONTHS: readonly string[] = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const STEPS_US: readonly number[] = [
  ...[1, 2, 5, 15, 30].map((minutes) => minutes * MINUTE_US),
  ...[1, 3, 6, 12].map((hours) => hours * HOUR_US),
  ...[1, 2, 7, 14].map((days) => days * DAY_US),
];
const STEPS_MONTHS: readonly number[] = [1, 2, 3, 6, 12, 24, 60, 120, 600];
/** 1970 began on a Thursday, and weeks begin on a Monday. */
const FIRST_MONDAY_US = 4 * DAY_US;

// biome-ignore lint/style/noRestrictedGlobals: this reads neither the clock nor the machine's zone.
const utcMs = Date.UTC;

type WallTime = Record<'year' | 'month' | 'day' | 'hour' | 'minute' | 'second', number>;

const formats: Map<string, Intl.DateTimeFormat> = new Map();

function formatIn(timeZone: string): Intl.DateTimeFormat {
  const fields = { year: 'numeric', month: 'numeric', day: 'numeric', hour: 'numeric', minute: 'numeric' } as const;
  const create = (): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat('en-US', { ...fields, second: 'numeric', hourCycle: 'h23', timeZone });
  return getOrCreate(formats, timeZone, create);
}

/** A log may name any zone. With one that does not exist, its dates are given in UTC. */
export function withKnownZone(calendar: Calendar): Calendar {
  try {
    formatIn(calendar.timeZone ?? 'UTC');
    return calendar;
  } catch {
    return { ...calendar, timeZone: 'UTC' };
  }
}

function wallTime({ epochUs, timeZone = 'UTC' }: Calendar, timeUs: number): WallTime {
  const parts = formatIn(timeZone).formatToParts(Math.floor((epochUs + timeUs) / 1000));
  return Object.fromEntries(parts.map(({ type, value }) => [type, Number(value)])) as WallTime;
}

/** What the clock on the wall shows, as if that were UTC. */
function wallUs(calendar: Calendar, timeUs: number): number {
  const { year, month, day, hour, minute, second } = wallTime(calendar, timeUs);
  return utcMs(year, month - 1, day, hour, minute, second) * 1000;
}

/** The second guess corrects the first for a change of the clocks between them. */
function timeAtWall(calendar: Calendar, wantedUs: number): number {
  const guessUs = wantedUs - calendar.epochUs;
  const betterUs = guessUs + wantedUs - wallUs(calendar, guessUs);
  return betterUs + wantedUs - wallUs(calendar, betterUs);
}

const twoDigits = (value: number): string => String(value).padStart(2, '0');
const clockOf = ({ hour, minute }: WallTime): string => `${twoDigits(hour)}:${twoDigits(minute)}`;
const dayOf = ({ day, month }: WallTime): string => `${day} ${MONTHS[month - 1]}`;

/** "22 Nov 1996 08:37", to the day, the minute or the second. */
export function formatDate(calendar: Calendar, timeUs: number, to: 'day' | 'minute' | 'second' = 'minute'): string {
  const wall = wallTime(calendar, timeUs);
  const clock = { day: '', minute: ` ${clockOf(wall)}`, second: ` ${clockOf(wall)}:${twoDigits(wall.second)}` };
  return `${dayOf(wall)} ${wall.year}${clock[to]}`;
}

export interface DateTick {
  readonly timeUs: number;
  readonly label: string;
}

function monthTicks(calendar: Calendar, startUs: number, endUs: number, months: number): DateTick[] {
  const [first = 0, last = 0] = [startUs, endUs].map((timeUs) => {
    const { year, month } = wallTime(calendar, timeUs);
    return 12 * year + month - 1;
  });
  const ticks: DateTick[] = [];
  for (let index = Math.ceil(first / months) * months; index <= last; index += months) {
    const [year, month] = [Math.floor(index / 12), index % 12];
    ticks.push({ timeUs: timeAtWall(calendar, utcMs(year, month) * 1000), label: `${MONTHS[month]} ${year}` });
  }
  return ticks;
}

function evenTicks(calendar: Calendar, startUs: number, endUs: number, stepUs: number): DateTick[] {
  const firstUs = Math.ceil((wallUs(calendar, startUs) - FIRST_MONDAY_US) / stepUs) * stepUs + FIRST_MONDAY_US;
  const lastUs = wallUs(calendar, endUs);
  const ticks: DateTick[] = [];
  for (let atUs = firstUs; atUs <= lastUs; atUs += stepUs) {
    const timeUs = timeAtWall(calendar, atUs);
    const wall = wallTime(calendar, timeUs);
    ticks.push({ timeUs, label: atUs % DAY_US === 0 ? dayOf(wall) : clockOf(wall) });
  }
  return ticks;
}

/** About `most` round times or fewer, by the clock on the wall. */
export function dateTicks(calendar: Calendar, startUs: number, endUs: number, most: number): DateTick[] {
  const leastUs = (endUs - startUs) / most;
  const stepUs = STEPS_US.find((each) => each >= leastUs);
  const months = STEPS_MONTHS.find((each) => each * MONTH_US >= leastUs) ?? 1200;
  const ticks = stepUs ? evenTicks(calendar, startUs, endUs, stepUs) : monthTicks(calendar, startUs, endUs, months);
  return ticks.filter(({ timeUs }) => timeUs >= startUs && timeUs <= endUs);
}
