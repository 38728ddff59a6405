import type { InvariantMaker } from '../../run/api/checked-simulation.js';
import { simulationWith } from '../../run/api/checked-simulation.js';
import type { Simulation } from '../../run/simulation.js';
import type { Scenario } from '../../scenario/scenario.js';
import type { RunResult } from '../../verdict/result.js';
import type { Declared } from '../../world/programs/host-programs.js';
import { failuresOf } from './cause.js';
import type { Rival, Standing } from './comparison.js';
import { compare } from './comparison.js';
import type { Failure } from './failure.js';
import { failureOf } from './failure.js';
import { FairTries } from './fair-tries.js';
import { needlessFailure } from './needless-failure.js';

export type RunToEnd = (simulation: Simulation) => RunResult;

/** What a run is held to, besides the checks that are always on. */
export interface Criteria {
  /** Makes them anew for each run. */
  readonly invariants?: InvariantMaker | undefined;
  /** Whether the shipped scheduler is asked if failed tasks could have finished. */
  readonly hasWitness?: boolean;
  readonly rival?: Rival | undefined;
}

export interface Examination {
  readonly result: RunResult;
  readonly eventCount: number;
  readonly endUs: number;
  readonly timeouts: Declared['timeouts'];
  /** The gravest first. */
  readonly failures: readonly Failure[];
  readonly standing: Standing | undefined;
}

/** Runs a scenario, and then whatever else it takes to judge that run. */
export function examine(
  scenario: Scenario,
  run: RunToEnd,
  { invariants, hasWitness, rival }: Criteria,
  runFirst: RunToEnd = run,
): Examination {
  const simulation = simulationWith(scenario, invariants);
  const tries =
    hasWitness && Object.keys(scenario.parts).length > 0 ? new FairTries(simulation.trace, scenario) : undefined;
  const result = runFirst(simulation);
  const found = failuresOf(result).map(failureOf);
  const failed = found.find(({ isExcusable }) => isExcusable);
  const needless = failed && tries && needlessFailure({ scenario, simulation, failed, tries }, run);
  const comparison = rival && compare(scenario, result, rival, run);
  const failures = [...found, needless, comparison?.failure].filter((failure) => failure !== undefined);
  return {
    result,
    eventCount: simulation.eventCount,
    endUs: simulation.nowUs,
    timeouts: simulation.declared?.timeouts,
    failures,
    standing: comparison?.standing,
  };
}
