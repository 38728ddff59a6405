import * as z from 'zod';
import { Place } from '../../input/data-document.js';
import { expecting, label, name, names, refuse } from '../../input/fields.js';
import type { InputLocation } from '../../input/input-error.js';
import { quote } from '../../input/quote.js';
import { issueMessage, validate } from '../../input/validate.js';
import type { ScenarioDocument, ScenarioEnvironment } from '../../scenario/environment.js';
import type { SeedRange } from '../explore/explorer.js';
import { type GivenAxis, parseValues, tidyPath } from './axis.js';
import { checkMetric } from './view.js';

/** @public The writer of the fixtures reads it from dist/, where knip does not look. */
export const SWEEP_FILE_VERSION = 1;

/** A sweep as a file or the flags describe it. */
export interface SweepDescription {
  readonly scenario: string;
  readonly variant: string | undefined;
  /** Each has one value, which holds at all points. */
  readonly fixed: readonly GivenAxis[];
  readonly axes: readonly GivenAxis[];
  readonly seeds: SeedRange | undefined;
  readonly metrics: readonly string[] | undefined;
  readonly baseline: { readonly text: string; readonly location: InputLocation } | undefined;
}

const seeds = z
  .string(issueMessage('expected a range of seeds', 'Write a range such as 1..30.'))
  .transform((text, context): SeedRange => {
    const [, first, last = first] = /^(\d{1,15})(?: *\.\. *(\d{1,15}))?$/.exec(text) ?? [];
    if (!(Number(first) <= Number(last))) {
      refuse(
        context,
        `${quote(text)} is not a range of seeds`,
        'Write a range such as 1..30, with the lower seed first.',
      );
    }
    return { first: Number(first), last: Number(last) };
  });

const values = z.union(
  [z.array(z.unknown()).min(1), z.string(), z.number()],
  expecting('a list or a range', 'Write [a, b, c] or 100..140, and keep the path on one line, with dots.'),
);

const sweepFileSchema = z.strictObject({
  version: z.literal(SWEEP_FILE_VERSION, {
    error: issueMessage(
      `this clustersim reads only sweep files of version ${SWEEP_FILE_VERSION}`,
      `Write "version: ${SWEEP_FILE_VERSION}" at the top, with no quotes round the number, or upgrade clustersim.`,
    ),
  }),
  scenario: label,
  description: z.string().optional(),
  variant: name.optional(),
  set: z.record(z.string(), z.unknown()).nullish(),
  warmUp: z.unknown().optional(),
  vary: z.record(z.string(), values).nullish(),
  seeds: z.preprocess((given) => (typeof given === 'number' ? String(given) : given), seeds).optional(),
  metrics: names.optional(),
  baseline: label.optional(),
});

export function readSweepFile(
  { data, locate, folder }: ScenarioDocument,
  parseYaml: ScenarioEnvironment['parseYaml'],
): SweepDescription {
  const keys = validate(sweepFileSchema, data, new Place(locate));
  const axes = Object.entries(keys.vary ?? {}).map(([path, given]): GivenAxis => {
    const location = locate(['vary', path]);
    const listed = Array.isArray(given) ? given : parseValues(String(given), location, parseYaml);
    return { path: tidyPath(path), values: listed, location, folder };
  });
  const fixed = Object.entries(keys.set ?? {}).map(
    ([path, value]): GivenAxis => ({ path, values: [value], location: locate(['set', path]), folder }),
  );
  if (keys.warmUp !== undefined) {
    fixed.push({ path: 'warmUp', values: [keys.warmUp], location: locate(['warmUp']), folder });
  }
  return {
    scenario: keys.scenario,
    variant: keys.variant,
    fixed,
    axes,
    seeds: keys.seeds,
    metrics: keys.metrics?.map((metric, position) => checkMetric(metric, locate(['metrics', position]))),
    baseline: keys.baseline === undefined ? undefined : { text: keys.baseline, location: locate(['baseline']) },
  };
}
