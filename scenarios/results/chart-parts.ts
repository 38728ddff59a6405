import type { TopLevelSpec } from 'vega-lite';
import { COLOURS, THEME } from '../../sim/views/charts/theme.js';

export const VARIANTS = ['faulty', 'fixed'] as const;
export type Variant = (typeof VARIANTS)[number];

export const VARIANT_COLOURS: Readonly<Record<Variant, string>> = { faulty: COLOURS.vermilion, fixed: COLOURS.blue };

export function titled(text: string, subtitle: readonly string[], body: object): TopLevelSpec {
  return { config: THEME, title: { text, subtitle }, ...body } as TopLevelSpec;
}

/** A layer with one label, at a point of the data. `style` has the properties of a text mark. */
export function label(x: number, y: number, text: string | readonly string[], style: object = {}): object {
  return {
    data: { values: [{}] },
    mark: { type: 'text', text, align: 'left', fontSize: 12, lineHeight: 13, ...style },
    encoding: { x: { datum: x, type: 'quantitative' }, y: { datum: y, type: 'quantitative' } },
  };
}

/** Steps of `value` over `time` for each `variant`. The fixed one is dashed, so that both show where they coincide. */
export function variantSteps(values: readonly object[], x: object, y: object, hasLegend: boolean): object {
  const legend = hasLegend ? { symbolType: 'stroke', symbolSize: 500, labelFontSize: 12 } : null;
  const byVariant = (range: readonly unknown[]): object => ({
    field: 'variant',
    scale: { domain: VARIANTS, range },
    legend,
  });
  return {
    data: { values },
    mark: { type: 'line', interpolate: 'step-after', strokeWidth: 1.8, strokeJoin: 'round' },
    encoding: {
      x: { field: 'time', type: 'quantitative', ...x },
      y: { field: 'value', type: 'quantitative', ...y },
      color: byVariant(VARIANTS.map((variant) => VARIANT_COLOURS[variant])),
      strokeDash: byVariant([
        [1, 0],
        [4, 2],
      ]),
    },
  };
}
