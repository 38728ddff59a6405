import * as z from 'zod';
import { name } from '../../../input/fields.js';
import { ARRIVALS } from '../cells/arrival.js';
import { DATE_ORDERS } from '../cells/dates.js';
import { DECIMAL_MARKS } from '../cells/numbers.js';
import { SIZE_UNITS } from '../cells/resources.js';
import { ROLES, TIME_ROLES } from './titles.js';

function optionalKeys<Key extends string, Value extends z.ZodType>(
  keys: readonly Key[],
  value: Value,
): z.ZodObject<Record<Key, z.ZodOptional<Value>>> {
  return z.strictObject(
    Object.fromEntries(keys.map((key) => [key, value.optional()])) as Record<Key, z.ZodOptional<Value>>,
  );
}

export const optionsSchema = z.strictObject({
  columns: optionalKeys(ROLES, name).default({}),
  /** "*" stands for all that are not known. */
  ignoreColumns: z.array(name).default([]),
  units: optionalKeys(TIME_ROLES, z.enum(['us', 'ms', 's', 'min', 'h', 'd']))
    .extend({ memory: z.enum(SIZE_UNITS).optional() })
    .default({}),
  arrival: z.enum(ARRIVALS).default('eligible'),
  cluster: name.optional(),
  wholeNodes: z.boolean().optional(),
  decimal: z.enum(DECIMAL_MARKS).optional(),
  dateOrder: z.enum(DATE_ORDERS).optional(),
});

export type CsvOptions = z.output<typeof optionsSchema>;
