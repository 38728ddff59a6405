import { expect } from 'vitest';
import { LiveRun } from '../../../../sim/run/node/live/live-run.js';
import { refuseUnreal } from '../../../../sim/run/node/live/refusals.js';
import { openRequest } from '../../../../sim/run/node/scenario-request.js';
import { observe, watch } from '../../../support/runs.js';

/** Longer than any test may take, so only a kill ends such a task, however loaded the machine is. */
export const ENDLESS = '20min';

export function load(document, flags = {}) {
  const data = { version: 1, ...document, scheduler: { retry: { backoff: '1ms' }, ...document.scheduler } };
  return openRequest({ scenario: 'scenario', ...flags }, { data }).load();
}

export async function simulated(document) {
  return observe(load(document).scenario);
}

/** `meddle` is called with the run after each of its turns. */
export async function live(document, { meddle = (_run) => undefined, ...flags } = {}) {
  const loaded = load(document, flags);
  refuseUnreal(loaded.scenario, 'scenario');
  const run = new LiveRun(loaded);
  const watched = watch(run, loaded.scenario);
  return { ...watched, result: await run.play(() => meddle(run)) };
}

/** One worker for each name, with that name as its feature, so that a task can be sent to it. */
export function named(...names) {
  return { workers: names.map((name) => ({ name, count: 1, cores: 1, features: [name] })) };
}

/** Each pattern must match a record after the one that the last matched. */
export function expectInOrder({ entries }, ...patterns) {
  let position = -1;
  for (const pattern of patterns) {
    const fits = (entry) => Object.entries(pattern).every(([key, value]) => entry[key] === value);
    position = entries.findIndex((entry, index) => index > position && fits(entry));
    expect(position, `${JSON.stringify(pattern)} in its turn`).not.toBe(-1);
  }
}
