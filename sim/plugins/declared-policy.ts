import type { SchedulerSettings } from '../../src/settings.js';
import { isDataObject } from '../input/data-document.js';
import { InputError } from '../input/input-error.js';
import { suggest } from '../input/nearest.js';
import { quote } from '../input/quote.js';
import type { SeamName } from '../scenario/part.js';
import type { SchedulerPolicy } from '../scenario/policy.js';
import type { Scenario } from '../scenario/scenario.js';
import { excerpt } from './excerpt.js';
import type { Shape } from './shapes.js';
import { AMOUNT, FLAG, optional } from './shapes.js';

const POLICY_SHAPE: Shape<unknown> = {
  priorityOrder: optional(FLAG),
  workConserving: optional(FLAG),
  maxIdleUs: {
    expects: `${AMOUNT.expects}, or null for unlimited`,
    holds: (value: unknown) => value === null || optional(AMOUNT).holds(value, undefined),
  },
  preempts: optional(FLAG),
  recomputes: optional(FLAG),
} satisfies Record<keyof SchedulerPolicy, unknown>;

/** The seams that decide what starts where and when. A part in one voids the shipped scheduler's promises. */
const DECIDING_SEAMS: readonly SeamName[] = ['manager', 'queue', 'placement', 'recovery'];

/** For a real system that declares none: any waste may be its choice. */
const UNKNOWN_POLICY: SchedulerPolicy = { maxIdleUs: null, preempts: true, recomputes: true };

/** Checks what a user's code gives as its `policy`. */
export function readPolicy(given: unknown = {}): SchedulerPolicy {
  const wrong = (problem: string, hint: string = 'See "Declared policy" in docs/schedulers.md.'): InputError =>
    new InputError(`the scheduler's "policy" ${problem}`, hint);
  if (!isDataObject(given)) {
    throw wrong(`must be an object, not ${excerpt(given)}`);
  }
  for (const [key, value] of Object.entries(given)) {
    const rule = Object.hasOwn(POLICY_SHAPE, key) ? POLICY_SHAPE[key] : undefined;
    if (rule === undefined) {
      throw wrong(`has no key ${quote(key)}`, suggest(key, Object.keys(POLICY_SHAPE), 'keys'));
    }
    if (!rule.holds(value, undefined)) {
      throw wrong(`has ${excerpt(value)} as "${key}", which must be ${rule.expects}`);
    }
  }
  return { ...given };
}

/** A site's limits, reservations and preemption are its policy. */
const SITE_POLICY: SchedulerPolicy = { maxIdleUs: null, preempts: true };

function shippedPolicy({ queue, strictPriority }: SchedulerSettings): SchedulerPolicy {
  return {
    priorityOrder: queue === 'priority',
    workConserving: queue === 'greedy' || queue === 'fair' || (queue === 'priority' && !strictPriority),
  };
}

/** All that is declared before the run. A whole scheduler declares its own once it is made. */
export function policyOf({ parts, scheduler, system, site }: Scenario): SchedulerPolicy {
  if (system !== undefined) {
    return { ...(system.code?.policy ?? UNKNOWN_POLICY) };
  }
  const isShipped = DECIDING_SEAMS.every((seam) => parts[seam] === undefined);
  const declared = Object.values(parts).map(({ code }) => (typeof code === 'function' ? {} : readPolicy(code.policy)));
  const own = isShipped ? shippedPolicy(scheduler) : {};
  return Object.assign({}, site === undefined ? own : SITE_POLICY, ...declared);
}
