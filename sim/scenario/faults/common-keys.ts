import * as z from 'zod';
import { count, name, names, period, time, timeOrUnlimited } from '../../input/fields.js';
import { TRIGGER_EVENTS } from './trigger-events.js';

export const share = z.number().positive().max(1).default(1);

export const filter = z.strictObject({
  from: names.optional(),
  to: names.optional(),
  worker: names.optional(),
  task: name.optional(),
  nth: count(1).optional(),
});

const trigger = z
  .strictObject({ event: z.string().meta({ examples: [...TRIGGER_EVENTS.keys()] }), ...filter.shape })
  .meta({ id: 'trigger' });

/** Every kind has all of these keys, so that a kind which cannot use one can say why. */
export const timing = z.strictObject({
  at: time.optional(),
  for: timeOrUnlimited.optional(),
  on: trigger.optional(),
  after: time.optional(),
  mtbf: period.optional(),
  mttr: period.optional(),
  until: time.optional(),
  optional: z.boolean().default(false),
});

export type FilterKeys = z.output<typeof filter>;
export type TriggerKeys = z.output<typeof trigger>;
