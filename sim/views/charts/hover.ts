import { escapeControls } from '../../input/quote.js';
import type { Frame } from './figure.js';
import type { TimeAxis, TimeWindow } from './time-axis.js';

export interface Tip extends TimeWindow {
  readonly lines: readonly string[];
}

/** The encoding for data that has its tooltip as `tip`. */
export const TOOLTIP = { tooltip: { field: 'tip' } } as const;

export function tipText(lines: readonly (string | false | undefined)[]): string {
  return lines.flatMap((line) => (line ? escapeControls(line) : [])).join('\n');
}

/** Unseen columns over a chart of lines, each with the values there. A figure for print has none. */
export function hoverLayer(frame: Frame, { unitUs }: TimeAxis, heightPx: number, tips: () => readonly Tip[]): object[] {
  if (!frame.hasTooltips) {
    return [];
  }
  const values = tips().map(({ startUs, endUs, lines }) => {
    return { time: startUs / unitUs, endTime: endUs / unitUs, tip: tipText(lines) };
  });
  const encoding = { x2: { field: 'endTime' }, y: { value: 0 }, y2: { value: heightPx }, ...TOOLTIP };
  return [{ data: { values }, mark: { type: 'rect', fill: 'transparent' }, encoding }];
}
