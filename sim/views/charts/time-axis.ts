const SECOND = { name: 's', us: 1_000_000, fromUs: 1_000_000 };
const UNITS = [
  { name: 'days', us: 86_400 * SECOND.us, fromUs: 5 * 86_400 * SECOND.us },
  { name: 'h', us: 3600 * SECOND.us, fromUs: 3 * 3600 * SECOND.us },
  SECOND,
  { name: 'ms', us: 1000, fromUs: 1 },
];

const PIXELS_PER_TICK = 80;

export interface TimeWindow {
  readonly startUs: number;
  readonly endUs: number;
}

export interface TimeAxis extends TimeWindow {
  /** The microseconds in one unit of the axis. */
  readonly unitUs: number;
  readonly title: string;
}

export function timeUnitFor(spanUs: number): { readonly name: string; readonly us: number } {
  return UNITS.find(({ fromUs }) => spanUs >= fromUs) ?? SECOND;
}

/** The unit suits the whole, so that it stays the same whatever part is shown. */
export function timeAxis(clock: string, whole: TimeWindow, { startUs, endUs }: TimeWindow = whole): TimeAxis {
  const unit = timeUnitFor(whole.endUs - whole.startUs);
  const title = `${clock} (${unit.name})`;
  return { startUs, endUs: endUs > startUs ? endUs : startUs + unit.us, unitUs: unit.us, title };
}

/** For data whose field `time` is in the axis's unit. */
export function timeEncoding({ startUs, endUs, unitUs, title }: TimeAxis, plotPx: number): object {
  return {
    field: 'time',
    type: 'quantitative',
    scale: { domain: [startUs / unitUs, endUs / unitUs], nice: false, zero: false },
    axis: { title, tickCount: Math.max(3, Math.round(plotPx / PIXELS_PER_TICK)) },
  };
}

export function overlaps(window: TimeWindow, startUs: number, endUs: number): boolean {
  return startUs <= window.endUs && endUs >= window.startUs;
}

export function clampTo({ startUs, endUs }: TimeWindow, timeUs: number): number {
  return Math.min(Math.max(timeUs, startUs), endUs);
}
