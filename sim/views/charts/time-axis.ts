import { formatDuration, formatNumber } from '../../input/text/quantities.js';
import type { Calendar } from '../../scenario/readers/job-log.js';
import { dateTicks, formatDate } from './dates.js';

export interface TimeUnit {
  readonly name: string;
  readonly us: number;
}

const SECOND = { name: 's', us: 1_000_000, fromUs: 1_000_000 };
const UNITS = [
  { name: 'days', us: 86_400 * SECOND.us, fromUs: 5 * 86_400 * SECOND.us },
  { name: 'h', us: 3600 * SECOND.us, fromUs: 3 * 3600 * SECOND.us },
  SECOND,
  { name: 'ms', us: 1000, fromUs: 1 },
];
const LENGTH_UNITS = [
  { name: 'h', us: 3600 * SECOND.us, fromUs: 3600 * SECOND.us },
  { name: 'min', us: 60 * SECOND.us, fromUs: 300 * SECOND.us },
  SECOND,
  { name: 'ms', us: 1000, fromUs: 1 },
];

const PIXELS_PER_TICK = 80;
/** A window that is shorter has no round minutes to mark. */
const SHORTEST_DATED_US = 300 * SECOND.us;

/** Leaves out a label that would touch its neighbour. */
export const LABELS_APART = { labelOverlap: 'greedy', labelSeparation: 6 } as const;

export interface TimeWindow {
  readonly startUs: number;
  readonly endUs: number;
}

export interface TimeAxis extends TimeWindow {
  /** The microseconds in one unit of the axis. */
  readonly unitUs: number;
  readonly title: string;
  /** If the axis shows dates. */
  readonly calendar?: Calendar | undefined;
}

export function timeUnitFor(spanUs: number): TimeUnit {
  return UNITS.find(({ fromUs }) => spanUs >= fromUs) ?? SECOND;
}

/** For a row, a column or an axis of waits or run times, of which this one is typical. */
export function lengthUnitFor(typicalUs: number): TimeUnit {
  return LENGTH_UNITS.find(({ fromUs }) => typicalUs >= fromUs) ?? SECOND;
}

/** The number alone. */
export function inUnit(lengthUs: number, unit: TimeUnit): string {
  const amount = lengthUs / unit.us;
  return amount > 0 && amount < 0.01 ? '<0.01' : formatNumber(amount < 1 ? Number(amount.toFixed(2)) : amount);
}

function datedTitle(calendar: Calendar, { startUs, endUs }: TimeWindow): string {
  const days = new Set([startUs, endUs].map((timeUs) => formatDate(calendar, timeUs, 'day')));
  return `${[...days].join(' to ')}${calendar.timeZone === undefined ? '' : ` (${calendar.timeZone})`}`;
}

export function timeAxis(clock: string, whole: TimeWindow, window: TimeWindow = whole, calendar?: Calendar): TimeAxis {
  const { startUs, endUs } = window;
  const unit = timeUnitFor(endUs - whole.startUs);
  const axis = { startUs, endUs: endUs > startUs ? endUs : startUs + unit.us, unitUs: unit.us };
  return calendar !== undefined && endUs - startUs >= SHORTEST_DATED_US
    ? { ...axis, calendar, title: datedTitle(calendar, window) }
    : { ...axis, title: `${clock} (${unit.name})` };
}

/** For data whose field `time` is in the axis's unit. */
export function timeEncoding({ startUs, endUs, unitUs, title, calendar }: TimeAxis, plotPx: number): object {
  const tickCount = Math.max(3, Math.round(plotPx / PIXELS_PER_TICK));
  const ticks = calendar && dateTicks(calendar, startUs, endUs, tickCount + 1);
  const values = ticks?.map(({ timeUs }) => timeUs / unitUs);
  const dates = ticks && {
    values,
    labelExpr: `${JSON.stringify(ticks.map(({ label }) => label))}[indexof(${JSON.stringify(values)}, datum.value)]`,
  };
  return {
    field: 'time',
    type: 'quantitative',
    scale: { domain: [startUs / unitUs, endUs / unitUs], nice: false, zero: false },
    axis: { title, titleLimit: plotPx + 40, ...(dates ?? { tickCount }), ...LABELS_APART },
  };
}

/** A date, or else the time since 0. */
export function describeTime(timeUs: number, calendar: Calendar | undefined): string {
  return calendar === undefined ? formatDuration(timeUs) : formatDate(calendar, timeUs);
}

/** With as many digits as it takes to tell its ends apart. */
export function describeWindow({ startUs, endUs }: TimeWindow, calendar: Calendar | undefined): string {
  if (calendar !== undefined) {
    const to = endUs - startUs < SHORTEST_DATED_US ? 'second' : 'minute';
    return `${formatDate(calendar, startUs, to)} to ${formatDate(calendar, endUs, to)}`;
  }
  const unit = timeUnitFor(endUs);
  const decimals = Math.max(0, 2 - Math.floor(Math.log10(Math.max(1, endUs - startUs) / unit.us)));
  const [from, to] = [startUs, endUs].map((timeUs) => Number((timeUs / unit.us).toFixed(decimals)));
  return `${from} to ${to} ${unit.name}`;
}

export function overlaps(window: TimeWindow, startUs: number, endUs: number): boolean {
  return startUs <= window.endUs && endUs >= window.startUs;
}

export function clampTo({ startUs, endUs }: TimeWindow, timeUs: number): number {
  return Math.min(Math.max(timeUs, startUs), endUs);
}
