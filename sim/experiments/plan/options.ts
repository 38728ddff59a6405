import * as z from 'zod';
import type { DataObject } from '../../input/data-document.js';
import { Place } from '../../input/data-document.js';
import { label } from '../../input/fields.js';
import { issueMessage, validate } from '../../input/validate.js';
import type { ScenarioDocument } from '../../scenario/environment.js';
import type { GivenAxis } from '../sweep/axis.js';
import { checkAxes, tidyPath } from '../sweep/axis.js';
import type { Tariff } from './point-runs.js';

/** The path of the axis whose values are the names of options. */
export const OPTION_PATH = 'option';
/** The scenario with no change, which is always the first option. */
export const TODAY = 'today';
const OPTIONS_FILE_VERSION = 1;
const HIGHEST_PRICE = 1e15;

const price = z.number().min(0).max(HIGHEST_PRICE);
const assignments = z.record(z.string(), z.unknown());
const option = z.strictObject({
  description: z.string().optional(),
  price: price.default(0),
  set: assignments.refine(
    (set) => Object.keys(set).length > 0,
    issueMessage('this option changes nothing', 'Give a path and its value, as in { site.nodes.gpu.add: 1 }.'),
  ),
});
const optionsFileSchema = z.strictObject({
  version: z.literal(OPTIONS_FILE_VERSION, {
    error: issueMessage(
      `this clustersim reads only files of options of version ${OPTIONS_FILE_VERSION}`,
      `Write "version: ${OPTIONS_FILE_VERSION}" at the top, with no quotes round the number, or upgrade clustersim.`,
    ),
  }),
  description: z.string().optional(),
  set: assignments.nullish(),
  energyPrice: price.optional(),
  options: z.record(label, option),
});

/** Named changes to a scenario, with their prices. */
export interface Options {
  readonly axis: GivenAxis;
  /** Each has one value, which holds today and under every option. */
  readonly fixed: readonly GivenAxis[];
  /** In the order of the axis. */
  readonly tariffs: readonly Tariff[];
}

export function readOptions({ data, locate, folder }: ScenarioDocument): Options {
  const top = new Place(locate);
  const { set, energyPrice: perKwh, options } = validate(optionsFileSchema, data, top);
  const axesOf = (values: DataObject, ...within: string[]): GivenAxis[] =>
    Object.entries(values).map(([path, value]) => {
      return { path: tidyPath(path), values: [value], location: locate([...within, 'set', path]), folder };
    });
  const named = Object.entries(options);
  if (named.length === 0) {
    throw top.at('options').error('there are no options', 'Give each a name, a "price" and what to "set".');
  }
  if (Object.hasOwn(options, TODAY)) {
    const hint = 'It is always compared. What holds today too goes under "set" at the top.';
    throw top.at('options', TODAY).error(`"${TODAY}" is the name of the scenario with no change`, hint);
  }
  const settings = new Map([
    [TODAY, []],
    ...named.map(([name, each]) => [name, axesOf(each.set, 'options', name)] as const),
  ]);
  const fixed = axesOf(set ?? {});
  for (const axes of [fixed, ...settings.values()]) {
    checkAxes(axes);
  }
  return {
    axis: { path: OPTION_PATH, values: [...settings.keys()], location: locate(['options']), folder, settings },
    fixed,
    tariffs: [0, ...named.map(([, each]) => each.price)].map((upFront) => ({ perKwh, upFront })),
  };
}
