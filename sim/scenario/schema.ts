import * as z from 'zod';
import { count, label, name, period, time } from '../input/fields.js';
import { clusterSchema } from './cluster.js';
import { costsSchema } from './costs.js';
import { expectationSchema } from './expect/schema.js';
import { faultsSchema } from './faults/schema.js';
import { partsSchema } from './resolve-parts.js';
import { schedulerSchema } from './scheduler-settings.js';
import { siteSchema } from './site/schema.js';
import { systemSchema } from './system.js';
import { sourceSchema } from './workload/source-schema.js';

export const SCENARIO_VERSION = 1;
export const DEFAULT_TIME_LIMIT_DAYS = 3660;

const limits = z.strictObject({
  time: period.prefault(`${DEFAULT_TIME_LIMIT_DAYS}d`),
  events: count(1, Number.MAX_SAFE_INTEGER).default(2_000_000_000),
});

export const scenarioSchema = z
  .strictObject({
    $schema: z.string().optional().describe('For editors. It has no effect on a run.'),
    version: z.literal(SCENARIO_VERSION),
    name: name.optional(),
    description: z.string().optional(),
    seed: count(0, Number.MAX_SAFE_INTEGER).default(1),
    profile: label.optional().describe('Defaults for scheduler, costs and parts: a bundled name or a ./file.'),
    system: systemSchema.optional(),
    site: siteSchema.optional(),
    cluster: clusterSchema,
    scheduler: schedulerSchema.prefault({}),
    costs: costsSchema.prefault({}).describe('The virtual time that scheduling and starting tasks take.'),
    parts: partsSchema.prefault({}).describe("Replacements for pieces of the scheduler's code, by seam."),
    workload: z.array(sourceSchema).min(1).describe('Sources of tasks and files.'),
    faults: faultsSchema.default([]),
    warmUp: time
      .prefault(0)
      .describe('The figures leave out this much time from the first submission, and the tasks submitted in it.'),
    limits: limits.prefault({}).describe('A run stops when it reaches one of these.'),
    expect: expectationSchema.prefault({}).describe('What the result must show for the run to exit with status 0.'),
    defaultVariant: name.optional(),
    variants: z.record(z.string(), z.looseObject({}).nullable()).optional().describe('Each is merged over the rest.'),
  })
  .meta({ title: 'clustersim scenario' });

/** The keys that say how to put a scenario together, which are needed before the rest can be checked. */
export const outlineSchema = z
  .object(scenarioSchema.shape)
  .pick({ description: true, defaultVariant: true, variants: true });

/** The values are checked once they are merged into a scenario. */
export const profileSchema = z.strictObject({
  version: z.literal(SCENARIO_VERSION).optional(),
  description: z.string().optional(),
  scheduler: z.looseObject({}).optional(),
  costs: z.looseObject({}).optional(),
  parts: z.looseObject({}).optional(),
});
