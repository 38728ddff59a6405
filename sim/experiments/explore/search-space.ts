import type { TaskId } from '../../../src/protocol/ids.js';
import type { Scenario } from '../../scenario/scenario.js';
import type { Baseline } from './baseline.js';

/** What only some scenarios have. Faults and coverage probes that need one are left out where it is missing. */
export type Feature = 'files' | 'peers' | 'returns' | 'batch' | 'speculation';

/** What the search knows of a scenario before it draws any fault. */
export interface SearchSpace {
  readonly scenario: Scenario;
  readonly baseline: Baseline;
  readonly workers: readonly string[];
  readonly managers: readonly string[];
  readonly racks: readonly string[];
  /** The tasks that stand for a batch client's computations. */
  readonly computations: readonly TaskId[];
  /** One way, from the manager to the first worker. */
  readonly latencyUs: number;
  readonly features: ReadonlySet<Feature>;
}

export function searchSpaceOf(scenario: Scenario, baseline: Baseline): SearchSpace {
  const { cluster, workload, scheduler } = scenario;
  const computations = workload.plans.flatMap((plan) =>
    plan.kind === 'computations' ? plan.computations.map(({ task }) => task) : [],
  );
  const hasReaders = workload.files.some(({ readers }) => readers > 0);
  const hasOthers = cluster.workers.length > 1;
  const has: Record<Feature, boolean> = {
    files: hasReaders,
    peers: hasReaders && hasOthers,
    returns: workload.files.some(({ returned }) => returned),
    batch: computations.length > 0,
    speculation: scheduler.speculation.slowdown !== Infinity && hasOthers,
  };
  return {
    scenario,
    baseline,
    workers: cluster.workers.filter(({ isManager }) => !isManager).map(({ name }) => name),
    managers: ['manager', ...cluster.workers.filter(({ isManager }) => isManager).map(({ name }) => name)],
    racks: cluster.racks.map(({ name }) => name),
    computations,
    latencyUs: cluster.managerLink.latencyUs + (cluster.workers[0]?.link.latencyUs ?? 0),
    features: new Set((Object.keys(has) as Feature[]).filter((feature) => has[feature])),
  };
}
