import type { TopLevelSpec } from 'vega-lite';
import type { Frame } from './figure.js';
import { renderSvg } from './render.js';

/** `charts` is the others together. */
export const FIGURE_FORMATS = ['svg', 'png', 'pdf', 'vega-lite', 'charts'] as const;
export type FigureFormat = (typeof FIGURE_FORMATS)[number];

/** The widths of a figure in a two-column paper. */
export const PRINT_SIZES_MM = { 'one-column': 85, 'two-column': 175 } as const;
export type PrintSize = keyof typeof PRINT_SIZES_MM;

const PIXELS_PER_MM = 96 / 25.4;

export function printFrame(size: PrintSize, isTitled: boolean = true): Frame {
  return { widthPx: Math.floor(PRINT_SIZES_MM[size] * PIXELS_PER_MM), isTitled };
}

/** An SVG that is exactly as wide as the column, in millimetres. */
export async function printSvg(spec: TopLevelSpec, size: PrintSize): Promise<string> {
  const widthMm = PRINT_SIZES_MM[size];
  return (await renderSvg(spec)).replace(/ width="([\d.]+)" height="([\d.]+)"/, (_, width: string, height: string) => {
    return ` width="${widthMm}mm" height="${((widthMm * Number(height)) / Number(width)).toFixed(2)}mm"`;
  });
}
