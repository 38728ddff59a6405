import * as z from 'zod';
import { isPendingReason } from '../../../src/protocol/pending-reasons.js';
import { TRANSFER_FAILURES } from '../../../src/protocol/reasons.js';
import type { Comparison, Figure } from '../../input/comparison.js';
import { type FigureUnit, parseComparison, parseFigure } from '../../input/comparison-text.js';
import { isDataObject } from '../../input/data-document.js';
import { expecting, name, onDemand, oneOrMore, parsing, refuse } from '../../input/fields.js';
import { quote } from '../../input/quote.js';
import { issueMessage } from '../../input/validate.js';
import { REASONS, STOP_REASONS } from '../../trace/record.js';
import { FINDING_KINDS } from '../verdicts.js';

/** What must hold of one figure. In the parsed tree, only these are lists. */
type Leaf = z.ZodType<Comparison[]>;

const POSITION = /^(0|[1-9]\d*)$/;

function rangeOf(unit: FigureUnit): Leaf {
  const end = z.union([z.string(), z.number()]).transform(parsing((value) => parseFigure(value, unit)));
  return z.strictObject({ min: end.optional(), max: end.optional() }).transform(({ min, max }, context) => {
    if (min === undefined && max === undefined) {
      return refuse(context, 'this bounds nothing', 'Give "min", "max" or both.');
    }
    if (min !== undefined && max !== undefined && min > max) {
      return refuse(context, '"min" is above "max"', 'Swap them, or check their units.');
    }
    const lower: Comparison[] = min === undefined ? [] : [{ operator: '>=', value: min }];
    const upper: Comparison[] = max === undefined ? [] : [{ operator: '<=', value: max }];
    return [...lower, ...upper];
  });
}

function figureIn(unit: FigureUnit, example: string): Leaf {
  const single = z.union([z.string(), z.number()]).transform(parsing((value) => [parseComparison(value, unit)]));
  const hint = `Write, for example, ${example}, { max: ${example} } or '<= ${example}'.`;
  return z.union([single, rangeOf(unit)], expecting('a value or a bound', hint)).meta({ id: `${unit}Bound` });
}

const seconds = onDemand(() => figureIn('seconds', '3h'));
const bytes = onDemand(() => figureIn('bytes', '4GB'));
const number = onDemand(() => figureIn('number', '8'));

function equalTo(word: z.ZodType<Figure>): Leaf {
  return word.transform((value): Comparison[] => [{ operator: '==', value }]);
}

function someOf(shape: Record<string, z.ZodType>): z.ZodType {
  return onDemand(() => z.strictObject(shape).partial());
}

function checkPositions(entries: object, context: z.RefinementCtx): void {
  const stray = Object.keys(entries).find((key) => key !== 'length' && !POSITION.test(key));
  if (stray !== undefined) {
    const hint = 'This is a list. Its keys are positions from 0, and "length".';
    refuse(context, `unknown key ${quote(stray)}`, hint, [stray]);
  }
}

/** A list is bounded by position, or from its start on. An empty one expects no entries. */
function listBounds(entry: z.ZodType): z.ZodType {
  const fromTheStart = z
    .array(entry)
    .transform((entries) => (entries.length > 0 ? { ...entries } : { length: [parseComparison(0, 'number')] }));
  const positions = z.object({ length: number.optional() }).catchall(entry);
  return z.union([fromTheStart, z.looseObject({}).superRefine(checkPositions).pipe(positions)]);
}

function listOf(shape: Record<string, z.ZodType>): z.ZodType {
  return onDemand(() => listBounds(someOf(shape)));
}

const tasks = {
  total: number,
  done: number,
  failed: number,
  cancelled: number,
  unfinished: number,
};

const waits = {
  meanWaitSeconds: seconds,
  medianWaitSeconds: seconds,
  p95WaitSeconds: seconds,
  p99WaitSeconds: seconds,
  maxWaitSeconds: seconds,
  meanBoundedSlowdown: number,
  medianBoundedSlowdown: number,
  p95BoundedSlowdown: number,
  p99BoundedSlowdown: number,
  meanResponseSeconds: seconds,
  medianResponseSeconds: seconds,
  p95ResponseSeconds: seconds,
  p99ResponseSeconds: seconds,
};

const recorded = { ...waits, tasks: number };

const group = { ...waits, tasks: number, coreHours: number, recordedTasks: number, recordedMeanWaitSeconds: seconds };

/** zod would pass over this one name, and with it the bound. */
function refuseProtoKey(value: unknown, context: z.RefinementCtx): unknown {
  return isDataObject(value) && Object.hasOwn(value, '__proto__')
    ? refuse(context, 'the name "__proto__" cannot be bounded', 'Rename it in the log.')
    : value;
}

const groups = z.preprocess(refuseProtoKey, z.record(z.string(), someOf(group)).meta({ id: 'groupBounds' }));

const importReport = {
  format: equalTo(z.string()),
  read: number,
  kept: number,
  changed: z.record(z.string(), number),
  dropped: z.record(z.string(), number),
};

const metrics = {
  ...waits,
  measuredTasks: number,
  utilization: number,
  memoryUtilization: number,
  gpuUtilization: number,
  linkUtilization: number,
  managerUtilization: number,
  meanQueueLength: number,
  peakQueueLength: number,
  coreHours: number,
  lostCoreHours: number,
  workerHours: number,
  cost: number,
  energyKwh: number,
  tasksPerSecond: number,
  strandedTasks: number,
  attempts: number,
  repeatedAttempts: number,
  forsakenAttempts: number,
  speculativeAttempts: number,
  recoveryTasks: number,
  transfers: number,
  failedTransfers: number,
  transferredBytes: bytes,
  managerBusySeconds: seconds,
  excludedWorkerSeconds: seconds,
};

/** The keys of a result's `metrics`. */
export const METRIC_KEYS = Object.keys(metrics) as (keyof typeof metrics)[];

const fetchFailures = {
  cause: equalTo(z.enum(TRANSFER_FAILURES)),
  // In a variant, null would remove the key.
  peer: equalTo(name.nullable().transform((peer) => (peer === 'none' ? null : peer))),
  count: number,
};

const batch = { tasks: number, seconds, tasksPerSecond: number };

const digest = z
  .string()
  .regex(/^[0-9a-f]{16}$/, issueMessage('this is not a digest', 'Copy all 16 hex digits from the result.'));

const figures = {
  digest: equalTo(digest),
  makespanSeconds: seconds,
  stoppedBy: equalTo(z.enum(STOP_REASONS)),
  tasks: someOf(tasks),
  failureReasons: someOf(
    Object.fromEntries(REASONS.filter((reason) => !isPendingReason(reason)).map((reason) => [reason, number])),
  ),
  metrics: someOf(metrics),
  busiestLink: equalTo(z.string()),
  imports: listOf(importReport),
  recorded: someOf(recorded),
  users: groups,
  queues: groups,
  accounts: groups,
  sizes: groups,
  periods: listOf({ ...group, fromSeconds: seconds, toSeconds: seconds }),
  work: z.record(z.string(), someOf({ steps: number, seconds })),
  peakSizes: z.record(z.string(), number),
  faults: listOf({ kind: equalTo(z.string()), fired: number }),
  fetchFailures: listOf(fetchFailures),
  batches: listOf(batch),
};

export const expectationSchema = z.strictObject({
  verdict: z.enum(['ok', ...FINDING_KINDS]).default('ok'),
  findings: oneOrMore(FINDING_KINDS, 'kinds of finding').default([]),
  ...z.object(figures).partial().shape,
});

/** What can be bounded in each part of a result. */
export const BOUNDED_KEYS = { figures, tasks, metrics, recorded, group, importReport, fetchFailures, batch };
