import * as z from 'zod';
import { ANY_WORKERS } from '../../../src/protocol/task.js';
import {
  count,
  exactlyOneOf,
  expecting,
  label,
  name,
  names,
  onDemand,
  oneOrMore,
  period,
  rate,
  refuse,
  sha256,
  size,
  time,
  timeLimit,
} from '../../input/fields.js';
import { LIMITS } from '../../input/limits.js';
import { distributionOf } from './distribution.js';

const times = distributionOf(time, 'times', 'a time');
const sizes = distributionOf(size, 'sizes', 'a size');

const command = z
  .string()
  .min(1)
  .max(LIMITS.commandLength)
  .describe('A shell command. Only "clustersim live" runs it; every other command simulates "duration".');

/** What every kind of source can say about its tasks. Parsed times are microseconds, and sizes bytes. */
const taskKeys = z.strictObject({
  duration: times,
  cores: distributionOf(count(1, LIMITS.cores), 'coreCounts', 'a whole number').optional(),
  memory: sizes.optional(),
  disk: sizes.optional(),
  gpus: count(0, LIMITS.cores).optional(),
  priority: z.number().optional(),
  requires: names.optional(),
  limit: timeLimit.optional(),
  estimate: timeLimit.optional(),
  at: time.optional(),
  workers: z
    .union(
      [count(1, LIMITS.workers), z.literal('any')],
      expecting('a number of workers', 'Write a whole number, or any.', 'not-a-number'),
    )
    .transform((workers) => (workers === 'any' ? ANY_WORKERS : workers))
    .optional(),
  inputs: names.optional(),
  after: names.optional(),
  afterFailure: names.optional(),
  afterEnd: names.optional(),
  fails: z
    .union([z.boolean(), count(0)], expecting('true or a number of runs', 'Write true, or how many first runs fail.'))
    .transform((fails) => (fails === true ? Infinity : Number(fails)))
    .optional(),
  cancelAt: time.optional(),
  pool: name.optional(),
  command: command.optional(),
});

/** The keys of a computation's steps. When they start, and after what, is the client's affair. */
const JOB_KEYS = {
  duration: true,
  cores: true,
  memory: true,
  disk: true,
  gpus: true,
  requires: true,
  limit: true,
  workers: true,
  fails: true,
} as const;

const output = z.strictObject({ size: sizes.optional(), returned: z.boolean().optional() });

const listedTasks = onDemand(() =>
  z
    .array(
      z.strictObject({
        id: name,
        ...taskKeys.shape,
        outputs: z.array(z.strictObject({ name, ...output.shape })).optional(),
      }),
    )
    .min(1),
);

const declaredFile = z.strictObject({ name, size: sizes });

const arrivals = onDemand(() =>
  z.strictObject({ poisson: rate.optional(), every: time.optional() }).superRefine(exactlyOneOf(['poisson', 'every'])),
);

const bag = onDemand(() =>
  z.strictObject({
    name: name.optional(),
    count: count(1, LIMITS.tasks),
    ...taskKeys.shape,
    arrivals: arrivals.optional(),
    throttle: count(1).optional(),
    afterEach: name.optional(),
    inputEach: name.optional(),
    output: output.optional(),
  }),
);

const batches = onDemand(() =>
  z.strictObject({
    name: name.optional(),
    count: count(1, LIMITS.tasks),
    size: count(1, LIMITS.tasks),
    ...taskKeys.shape,
  }),
);

const reduction = onDemand(() =>
  z.strictObject({
    name: name.optional(),
    leaves: count(1, LIMITS.distinctTasks),
    fanIn: count(2).default(2),
    ...taskKeys.shape,
    mergeDuration: times.optional(),
    outputSize: sizes.default(0),
  }),
);

const loops = onDemand(() =>
  z.strictObject({
    name: name.optional(),
    count: count(1, LIMITS.tasks),
    loopWorkers: count(1, LIMITS.workers),
    jobs: count(1, LIMITS.tasks).default(1),
    tasks: count(1, LIMITS.distinctTasks).default(1),
    ...taskKeys.omit({ pool: true }).shape,
  }),
);

const computations = onDemand(() =>
  z.strictObject({
    name: name.optional(),
    count: count(1, LIMITS.tasks).default(1),
    at: time.optional(),
    every: time.prefault(0),
    steps: z
      .array(z.strictObject({ count: count(1, LIMITS.tasks).default(1), ...taskKeys.pick(JOB_KEYS).shape }))
      .min(1),
    channels: count(1).default(8),
    channelRetries: count(0).default(5),
    flagPoll: period.prefault('10s'),
    statusPoll: period.prefault('240s'),
    shutdownWait: time.prefault('20s'),
    commandTime: time.prefault('200ms'),
    purgeAfter: time.prefault('300s'),
  }),
);

const timeWindow = onDemand(() =>
  z.strictObject({ from: time.optional(), to: time.optional() }).superRefine(({ from = 0, to }, context) => {
    if (to !== undefined && to <= from) {
      refuse(
        context,
        'the window ends before it begins',
        '"to" is a time in the file, as "from" is, and not a length.',
        ['to'],
      );
    }
  }),
);

const kinds = {
  tasks: listedTasks.optional(),
  bag: bag.optional(),
  batches: batches.optional(),
  reduction: reduction.optional(),
  loops: loops.optional(),
  computations: computations.optional(),
  file: label.optional(),
  files: z.array(declaredFile).optional(),
};

const MOST_ESTIMATE_FACTOR = 10_000;

export const JOB_REQUESTS = ['nodes', 'memory', 'gpus', 'features'] as const;

/** The keys that may stand beside a kind, and the kinds that take each. */
const KINDS_BY_EXTRA_KEY = {
  name: ['tasks', 'file'],
  at: ['file'],
  prefix: ['file'],
  sha256: ['file'],
  options: ['file'],
  window: ['file'],
  load: ['file'],
  ignore: ['file'],
  estimates: ['file'],
  estimateFactor: ['file'],
  maxLimit: ['file'],
} as const;

export const sourceSchema = z
  .strictObject({
    ...kinds,
    name: name.optional(),
    at: time.optional(),
    prefix: label.optional(),
    sha256: sha256.optional(),
    options: z.record(z.string(), z.unknown()).optional().describe("For the reader of the file's format."),
    window: timeWindow.optional().describe('Keeps what is submitted at or after "from" and before "to".'),
    load: z.number().positive().optional().describe('Divides the gaps between submit times.'),
    ignore: oneOrMore(JOB_REQUESTS, 'requests').optional().describe("What a log's jobs are taken not to ask for."),
    estimates: z.enum(['logged', 'perfect']).optional().describe("With perfect, a job's estimate is its run time."),
    estimateFactor: z.number().positive().max(MOST_ESTIMATE_FACTOR).optional().describe('Multiplies every estimate.'),
    maxLimit: period.optional().describe('Caps every time limit. A job that needs longer is stopped there.'),
  })
  .superRefine(exactlyOneOf(Object.keys(kinds)))
  .superRefine((source, context) => {
    for (const [key, takers] of Object.entries(KINDS_BY_EXTRA_KEY)) {
      if (key in source && !takers.some((kind) => kind in source)) {
        const hint = 'Move it inside the source, or remove it.';
        refuse(context, `"${key}" can stand only beside ${takers.join(' or ')}`, hint, [key]);
      }
    }
  });

export type TaskKeys = z.output<typeof taskKeys>;
export type ListedTask = z.output<typeof listedTasks>[number];
export type DeclaredFile = z.output<typeof declaredFile>;
export type Arrivals = z.output<typeof arrivals>;
export type BagSource = z.output<typeof bag>;
export type BatchesSource = z.output<typeof batches>;
export type ReductionSource = z.output<typeof reduction>;
export type LoopsSource = z.output<typeof loops>;
export type ComputationsSource = z.output<typeof computations>;
export type Source = z.output<typeof sourceSchema>;
