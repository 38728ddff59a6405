import * as z from 'zod';
import type { Place } from '../input/data-document.js';
import { count, expecting, fineTime, onDemand, refuse, time } from '../input/fields.js';
import { suggest } from '../input/nearest.js';
import { quote } from '../input/quote.js';
import { WORK_LABELS } from './labels.js';
import type { CostModel, StepCost } from './scenario.js';

/** Inputs and results have their own keys, `perInput` and `perResult`. */
const CORE_LABELS: readonly string[] = WORK_LABELS.filter((label) => label !== 'input' && label !== 'result');

/** Prices the steps of every label that has no price of its own. */
export const ANY_LABEL = '*';
export const MAX_VARIATION = 10;

const costWithKnee = onDemand(() =>
  z
    .strictObject({ each: fineTime, knee: count(0).optional(), eachPastKnee: fineTime.optional() })
    .superRefine(({ knee, eachPastKnee }, context) => {
      if ((knee === undefined) !== (eachPastKnee === undefined)) {
        refuse(context, '"knee" and "eachPastKnee" go together', 'Give both or neither.');
      }
    }),
);
const stepCost = z.union(
  [fineTime, costWithKnee],
  expecting('a time', 'Write a time, or { each, knee, eachPastKnee }.'),
);

export const costsSchema = z.strictObject({
  perInput: fineTime.prefault(0),
  perResult: fineTime.prefault(0),
  idlePoll: time.prefault(0),
  idlePollChance: z.number().min(0).max(1).default(1),
  taskStart: time.prefault(0),
  outputWrite: time.prefault(0),
  transferStart: time.prefault(0),
  variation: z.number().min(0).max(MAX_VARIATION).default(0),
  steps: z.record(z.string(), stepCost).default({}),
});

function buildStepCost(cost: z.output<typeof stepCost>): StepCost {
  const { each, knee = Infinity, eachPastKnee = each } = typeof cost === 'number' ? { each: cost } : cost;
  return { eachUs: each, kneeSteps: knee, eachPastKneeUs: eachPastKnee };
}

/** A part may count work under any label, so labels can be checked only in a scenario that has none. */
export function buildCosts(keys: z.output<typeof costsSchema>, hasParts: boolean, place: Place): CostModel {
  const steps = new Map<string, StepCost>();
  for (const [label, cost] of Object.entries(keys.steps)) {
    if (!hasParts && label !== ANY_LABEL && !CORE_LABELS.includes(label)) {
      throw place
        .at('steps', label)
        .error(`nothing counts work under ${quote(label)}`, suggest(label, CORE_LABELS, 'labels'));
    }
    steps.set(label, buildStepCost(cost));
  }
  return {
    perInputUs: keys.perInput,
    perResultUs: keys.perResult,
    steps,
    idlePollUs: keys.idlePoll,
    idlePollChance: keys.idlePollChance,
    taskStartUs: keys.taskStart,
    outputWriteUs: keys.outputWrite,
    transferStartUs: keys.transferStart,
    variation: keys.variation,
  };
}

export function isManagerInstant({ perInputUs, perResultUs, steps }: CostModel): boolean {
  return perInputUs === 0 && perResultUs === 0 && steps.size === 0;
}
