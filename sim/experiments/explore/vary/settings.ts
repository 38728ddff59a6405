import { PLACEMENT_NAMES, QUEUE_NAMES } from '../../../../src/settings.js';
import type { DataObject } from '../../../input/data-document.js';
import { valueAt } from '../../../input/data-document.js';
import type { ChosenParts } from '../../../scenario/part.js';
import type { Dice } from '../dice.js';
import type { Draft } from '../shrink/draft.js';

type Choices = Readonly<Record<string, readonly unknown[]>>;

/** Which of them runs out first decides what a scheduler hears of a fault, so each can be the shortest. */
const TIMEOUTS: Choices = {
  heartbeat: [{ timeout: '25s' }, { interval: '30s', timeout: '3min' }],
  requestTimeout: ['10s', '2min'],
  'transfers.connectTimeout': ['5s', '2min'],
  'transfers.idleTimeout': ['5s', '40s'],
};

const OF_THE_SHIPPED_MANAGER: Choices = {
  queue: QUEUE_NAMES,
  placement: PLACEMENT_NAMES,
  replicas: [2, 3],
  speculation: [{}],
  historyLimit: [10],
  'afterLoss.recompute': ['at-once'],
  'afterLoss.replicate': [false],
  'transfers.perSource': [1, 2],
  'transfers.perDestination': [1, 2],
  'exclusion.afterFailures': [1, 10],
  'retry.backoff': ['100ms', '10s'],
};

/** Changes some of the settings that the scenario leaves to their defaults. One that it states, or has a part for, stays. */
function withSomeOf(choices: Choices, share: number, draft: Draft, dice: Dice): Draft {
  const scheduler: Record<string, unknown> = { ...(draft.scheduler as DataObject | undefined) };
  for (const [name, values] of Object.entries(choices)) {
    const [key, inner] = name.split('.') as [string, string?];
    const isOpen = (valueAt(scheduler, name.split('.')) ?? valueAt(draft, ['parts', key])) === undefined;
    if (isOpen && dice.chance(share)) {
      const value = dice.pick(values);
      scheduler[key] = inner === undefined ? value : { ...(scheduler[key] as DataObject | undefined), [inner]: value };
    }
  }
  return { ...draft, scheduler };
}

export function withOtherPolicies(draft: Draft, { manager }: ChosenParts, dice: Dice): Draft {
  const isWhole = typeof manager?.code === 'function';
  return withSomeOf({ workerOrder: ['random'], ...(isWhole ? {} : OF_THE_SHIPPED_MANAGER) }, 0.3, draft, dice);
}

/** They change nothing in a run before its first fault. */
export function withOtherTimeouts(draft: Draft, dice: Dice): Draft {
  return withSomeOf(TIMEOUTS, 0.6, draft, dice);
}
