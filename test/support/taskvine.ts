import { join } from 'node:path';
import { openRequest } from '../../sim/run/node/scenario-request.js';
import { environmentFolder, skipWithoutEnvironments } from './environments.js';
import { randomScenario } from './random-scenario.js';
import { observe } from './runs.js';

export const VERSIONS = ['7.10.0', '7.15.10', '7.16.4'];
export const NEWEST = '7.16.4';

export function pythonOf(version) {
  return join(environmentFolder(`taskvine-${version}`), 'bin/python');
}

export function skipWithoutTaskVine(context) {
  skipWithoutEnvironments(
    VERSIONS.map((version) => `taskvine-${version}`),
    context,
  );
}

/** `source` is a name, a path, or a scenario as data. */
export function runVine(version, source, overrides = {}) {
  const isData = typeof source !== 'string';
  const request = { scenario: isData ? 'scenario' : source, python: pythonOf(version), schedulerTimeoutMs: 120_000 };
  const opened = openRequest(request, isData ? { data: { version: 1, ...source } } : {});
  const set = ['system.name=taskvine', ...(overrides.set ?? [])];
  return observe(opened.load({ ...overrides, set }).scenario);
}

/** A random scenario, less what TaskVine cannot express. */
export function vineScenario(seed) {
  const { document, isGentle } = randomScenario(seed);
  const { placement, replicas } = document.scheduler;
  const kept = JSON.stringify(document, (key, value) => {
    const isSpanning = key === 'workers' && !Array.isArray(value);
    return isSpanning || key === 'elastic' || key === 'disk' || key === 'costs' ? undefined : value;
  });
  const scheduler = { placement, replicas, retry: { maxFailures: isGentle ? 1000 : 3 } };
  const { faults, ...rest } = JSON.parse(kept);
  return { ...rest, scheduler, faults: faults.filter(({ type }) => type !== 'download') };
}
