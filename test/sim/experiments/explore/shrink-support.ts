import { expect } from 'vitest';
import { causeOf, failuresOf } from '../../../../sim/experiments/explore/cause.js';
import { shrink } from '../../../../sim/experiments/explore/shrink/shrink.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { partsOf, wrapping } from '../../../support/runs.js';

export const LEFT_TO_CHANCE = /mtbf|mttr|share|"any"|jitter|uniform|exponential|lognormal|poisson|sha256/;

/** A manager that overlooks the inputs that `isOverlooked` picks. */
export function overlooking(isOverlooked) {
  return { manager: wrapping({ input: (input) => (isOverlooked(input) ? undefined : input) }) };
}

/** A manager that throws on the inputs that `isFatal` picks. */
export function throwingOn(isFatal) {
  const input = (given) => {
    if (isFatal(given)) {
      throw new Error(`cannot handle ${given.kind} of task ${given.task} on worker ${given.worker}`);
    }
    return given;
  };
  return { manager: wrapping({ input }) };
}

/**
 * Shrinks a scenario that has `seams` planted in it, and checks what every shrunk scenario promises:
 * with them it fails for the same cause, without them it passes, and nothing in it is left to chance.
 */
export function shrinkPlanted(keys, seams, { shouldStop = () => false } = {}) {
  const load = (data) => ({ ...scenarioFromData(data), parts: partsOf(seams) });
  const document = { version: 1, ...keys };
  const cause = causeOf(failuresOf(new Simulation(load(document)).result())[0]);
  const shrunk = shrink({ document, cause, load, run: (simulation) => simulation.result(), shouldStop });

  const scenario = scenarioFromData(shrunk.document);
  expect(failuresOf(new Simulation(load(shrunk.document)).result()).map(causeOf)).toContain(cause);
  expect(shrunk.result.expectation.met).toBe(false);
  expect(new Simulation(scenario).result().expectation.problems).toEqual([]);
  expect(JSON.stringify(shrunk.document)).not.toMatch(LEFT_TO_CHANCE);
  const sizes = {
    tasks: scenario.workload.taskCount,
    workers: scenario.cluster.workers.length,
    faults: scenario.faults.length,
  };
  return { ...shrunk, ...sizes, cause };
}
