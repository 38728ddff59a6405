import type { TopLevelSpec } from 'vega-lite';
import { textWidthPx } from './text-width.js';

interface TextMetrics {
  width(item: { readonly fontSize?: number }, text: unknown): number;
}

export async function renderSvg(spec: TopLevelSpec): Promise<string> {
  const [{ compile }, vega] = await Promise.all([import('vega-lite'), import('vega')]);
  // Without a canvas, Vega takes every character for a wide one, and would pad each chart to suit.
  const { textMetrics } = vega as unknown as { textMetrics: TextMetrics };
  textMetrics.width = ({ fontSize = 11 }, text): number => textWidthPx(String(text ?? ''), fontSize);
  const view = new vega.View(vega.parse(compile(spec).spec), { renderer: 'none' });
  try {
    return `${await view.toSVG()}\n`;
  } finally {
    view.finalize();
  }
}
