import { PLACEMENT_NAMES, QUEUE_NAMES } from '../../../../src/settings.js';
import type { DataObject } from '../../../input/data-document.js';
import { valueAt } from '../../../input/data-document.js';
import type { ChosenParts } from '../../../scenario/part.js';
import type { Dice } from '../dice.js';
import type { Draft } from '../shrink/draft.js';

type Choices = Readonly<Record<string, readonly unknown[]>>;

/** The workers' settings, and those that a whole scheduler is told of. */
const OF_ANY_SCHEDULER: Choices = {
  workerOrder: ['random'],
  heartbeat: [{ timeout: '25s' }, { interval: '30s', timeout: '3min' }],
  requestTimeout: ['10s', '2min'],
  'transfers.connectTimeout': ['5s', '1min'],
  'transfers.idleTimeout': ['1min'],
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
export function withOtherSettings(draft: Draft, parts: ChosenParts, dice: Dice): Draft {
  const isWhole = typeof parts.manager?.code === 'function';
  const scheduler = structuredClone(draft.scheduler ?? {}) as Record<string, unknown>;
  for (const [name, values] of Object.entries({ ...OF_ANY_SCHEDULER, ...(isWhole ? {} : OF_THE_SHIPPED_MANAGER) })) {
    const [key, inner] = name.split('.') as [string, string?];
    if (valueAt(scheduler, name.split('.')) === undefined && !Object.hasOwn(parts, key) && dice.chance(0.3)) {
      const value = dice.pick(values);
      scheduler[key] = inner === undefined ? value : { ...(scheduler[key] as DataObject | undefined), [inner]: value };
    }
  }
  return { ...draft, scheduler };
}
