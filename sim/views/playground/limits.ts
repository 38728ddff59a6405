import type { LIMITS } from '../../input/limits.js';

/** A link comes from anyone, and runs as soon as it is opened. These keep it from exhausting a tab. */
export const PLAYGROUND_LIMITS = {
  scenarioBytes: 50_000,
  /** Room for the largest scenario, even if it does not compress. */
  linkCharacters: 70_000,
  events: 10_000_000,
  realSeconds: 120,
  storyLines: 500,
  drawnWorkers: 16,
  frames: 4000,
} as const;

/** What the page has in place of the command line's limits. */
export const LOWERED_LIMITS: Partial<Record<keyof typeof LIMITS, number>> = {
  yamlValues: 100_000,
  workers: 2000,
  tasks: 200_000,
  distinctTasks: 50_000,
  files: 50_000,
  inputsAndDependencies: 500_000,
  faults: 1000,
  faultHosts: 50_000,
};

export const USE_THE_COMMAND_LINE = 'Download the scenario, and give it to "clustersim run".';
