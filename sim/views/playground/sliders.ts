import * as z from 'zod';
import { type DataDocument, Place } from '../../input/data-document.js';
import { quote } from '../../input/quote.js';
import { validate } from '../../input/validate.js';
import type { CatalogEntry, Slider } from './catalog.js';
import { type ScenarioText, splitAmount } from './scenario-text.js';

export type Presentation = Pick<CatalogEntry, 'sliders' | 'isFirst' | 'fix'>;

const presentationSchema = z.strictObject({
  version: z.literal(1),
  first: z.boolean().default(false),
  fix: z.string().optional(),
  sliders: z.array(
    z.strictObject({
      label: z.string(),
      path: z.string(),
      min: z.number(),
      max: z.number(),
      step: z.number().positive().default(1),
    }),
  ),
});

/** Reads a `playground.yaml`. Each slider takes its unit from the value that it moves. */
export function readPresentation({ data, locate }: DataDocument, scenario: ScenarioText): Presentation {
  const top = new Place(locate);
  const keys = validate(presentationSchema, data, top);
  const sliders = keys.sliders.map((slider, position) => {
    const written = splitAmount(scenario.valueAt(slider.path));
    if (written === undefined || written.amount < slider.min || written.amount > slider.max) {
      const problem = `the scenario has no number from ${slider.min} to ${slider.max} at ${quote(slider.path)}`;
      throw top.at('sliders', position).error(problem, 'Write the value in the scenario, or widen the range.');
    }
    return { ...slider, unit: written.unit };
  });
  return { sliders, isFirst: keys.first, fix: keys.fix };
}

const USUAL_LABELS: Readonly<Record<string, string>> = {
  'cluster.workers.0.count': 'Workers in the first group',
  'cluster.workers.0.cores': 'Cores of each',
  'workload.0.bag.count': 'Tasks in the first bag',
  'workload.0.batches.count': 'Batches',
  'workload.0.tasks.3.limit': 'Time limit of the fourth task',
  'workload.0.reduction.leaves': 'Leaves of the reduction',
  'cluster.network.bandwidth': 'Bandwidth of each host',
  'faults.0.at': 'Time of the first fault',
};
const HEADROOM = 4;

/** For a scenario that declares none: those of the usual values that it has, from the lowest that it can run with. */
export function deriveSliders(scenario: ScenarioText, isValid: (text: string) => boolean): Slider[] {
  return Object.entries(USUAL_LABELS).flatMap(([path, label]) => {
    const { amount = 0, unit = '' } = splitAmount(scenario.valueAt(path)) ?? {};
    if (!Number.isInteger(amount) || amount === 0) {
      return [];
    }
    let min = 1;
    while (min < amount && !isValid(scenario.withValue(path, `${min}${unit}`))) {
      min += 1;
    }
    return [{ label, path, min, max: amount * HEADROOM, step: 1, unit }];
  });
}
