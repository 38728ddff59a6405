import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { PLAN_FILES } from '../../../experiments/plan/node/plan-files.js';
import { PLAN_FORMAT_VERSION, type PlanReport } from '../../../experiments/plan/report.js';
import { InputError } from '../../../input/input-error.js';
import { readStoredJson, refuseNewerFormat } from '../../../input/node/stored-json.js';

const figure = z.number().nullable();
const estimate = z.looseObject({ mean: z.number(), low: figure, high: figure }).nullable();
const limit = z
  .looseObject({ resource: z.string(), link: z.string().nullable(), utilizations: z.record(z.string(), z.number()) })
  .nullable();

const count = z.number();
const tasks = z.object({ total: count, done: count, failed: count, cancelled: count, unfinished: count }).nullable();
const importReport = z.looseObject({ dropped: z.record(z.string(), count), changed: z.record(z.string(), count) });
const replay = z.object({
  logs: z.array(z.string()),
  machine: z.object({ from: z.enum(['log', 'site', 'scenario', 'peak']), workers: count, cores: count }),
  reproduced: z.boolean(),
  unmodelled: z.array(z.string()).default([]),
  problem: z.string().nullable(),
  figures: z.array(
    z.looseObject({ metric: z.string(), simulated: z.number(), margin: figure.default(null), recorded: z.number() }),
  ),
});

/** As much of a plan as its page and its chart rely on. The defaults stand for what earlier versions did not write. */
const planSchema = z.looseObject({
  formatVersion: z.literal(PLAN_FORMAT_VERSION),
  name: z.string(),
  path: z.string(),
  seeds: z.object({ first: z.number(), last: z.number() }),
  goals: z.array(z.looseObject({ text: z.string(), metric: z.string(), value: z.number() })),
  answer: z.json(),
  modelAnswer: z.json().optional(),
  baseline: z
    .object({ reproduced: z.boolean(), ignored: z.boolean(), replays: z.array(replay) })
    .nullable()
    .default(null),
  leftOut: z
    .object({ imports: z.array(importReport), share: z.number(), material: z.boolean(), ignored: z.boolean() })
    .nullable()
    .default(null),
  holdsFrom: z.json(),
  cheapest: z.json(),
  missesAgain: z.array(z.json()),
  certainty: z.object({ optimistic: z.json(), safe: z.json(), everySeed: z.json() }).nullable(),
  limit,
  wrongTurns: z.array(z.looseObject({ metric: z.string(), fromMean: z.number(), toMean: z.number() })),
  warnings: z.array(z.string()),
  points: z.array(
    z.looseObject({
      value: z.json(),
      problem: z.string().nullable(),
      goals: z.array(z.looseObject({ estimate, change: estimate.default(null) })),
      seedsMet: z.number(),
      price: figure.default(null),
      cost: estimate,
      energyKwh: estimate.default(null),
      queueWaitsSeconds: z.record(z.string(), estimate).default({}),
      cutShort: z.boolean().default(false),
      tasks: tasks.default(null),
      undoneTasks: z.number().default(0),
      limit,
    }),
  ),
});

/** Undefined for a sweep that is no plan's. */
export function readPlan(folder: string): PlanReport | undefined {
  const file = join(folder, PLAN_FILES.report);
  if (!existsSync(file)) {
    return undefined;
  }
  const damaged = (problem: string): InputError =>
    new InputError(`damaged: ${problem}`, 'Make the plan again.', { file });
  const document = readStoredJson(file);
  if (document === undefined) {
    throw damaged('it is not valid JSON');
  }
  refuseNewerFormat(document, PLAN_FORMAT_VERSION, file);
  const { data, error } = planSchema.safeParse(document);
  if (error !== undefined) {
    throw damaged(`"${error.issues[0]?.path.join('.') || 'formatVersion'}" is missing or wrong`);
  }
  return { modelAnswer: data.answer, ...data } as unknown as PlanReport;
}
