import { type Axis, labelOf } from '../../../experiments/sweep/axis.js';
import { type AxisNames, axisTitle } from '../../../experiments/sweep/axis-title.js';
import { positionsAt } from '../../../experiments/sweep/grid.js';
import type { SweepReport } from '../../../experiments/sweep/report.js';
import { type Scale, scaleOf } from '../../../experiments/sweep/scale.js';
import { escapeControls } from '../../../input/quote.js';

/** Which axis of a sweep goes where in its charts. The other axes make a panel for each of their combinations. */
export interface ChartLayout {
  readonly across: Axis | undefined;
  /** Undefined if the values along the bottom are not amounts. */
  readonly scale: Scale | undefined;
  readonly colour: Axis | undefined;
  readonly names: AxisNames;
}

export interface ChartPlace {
  readonly x: number | string;
  readonly series: string;
  readonly panel: string;
}

export const MOST_SERIES = 7;

/** The longest axis of amounts goes along the bottom, and the compared axis gets the colours. */
export function layoutOf({ axes, view }: SweepReport, names: AxisNames): ChartLayout {
  const varied = axes.filter(({ values }) => values.length > 1).sort((a, b) => b.values.length - a.values.length);
  const compared = axes[view.baseline?.axis ?? -1];
  const across = varied.find((axis) => scaleOf(axis) !== undefined) ?? varied[0] ?? axes[0];
  const others = varied.filter((axis) => axis !== across);
  const colour = others.find((axis) => axis === compared) ?? others[0];
  return { across, scale: across && scaleOf(across), colour, names };
}

export function chartLabel(value: unknown): string {
  return escapeControls(labelOf(value));
}

export function placeOf(
  { axes, name }: SweepReport,
  { across, scale, colour, names }: ChartLayout,
  point: number,
): ChartPlace {
  const positions = positionsAt(axes, point);
  const positionOn = (axis: Axis): number => positions[axes.indexOf(axis)] as number;
  const labelOn = (axis: Axis): string => chartLabel(axis.values[positionOn(axis)]);
  const rest = axes.filter((axis) => axis !== across && axis !== colour && axis.values.length > 1);
  return {
    x: across === undefined ? name : (scale?.amounts[positionOn(across)] ?? labelOn(across)),
    series: colour === undefined ? '' : labelOn(colour),
    panel: rest.map((axis) => `${axisTitle(axis, names, 'labels')} = ${labelOn(axis)}`).join(', '),
  };
}
