import type { LayeredDocument } from '../../scenario/layers.js';
import type { Scenario } from '../../scenario/scenario.js';

/** Refuses what only our own scheduler can do. Returns notes on what is left aside. */
export function checkHostedScenario({ cluster, costs, parts, workload }: Scenario, { top }: LayeredDocument): string[] {
  const [seam] = Object.keys(parts);
  if (seam !== undefined) {
    throw top
      .at('parts', seam)
      .error('a part cannot run beside a "system"', 'Remove one of the two, or the profile that has the part.');
  }
  if (cluster.workers.some(({ elasticity }) => elasticity !== undefined)) {
    throw top.at('cluster', 'workers').error('a "system" cannot have an elastic pool', 'Give each group a "count".');
  }
  if (workload.plans.some(({ kind }) => kind === 'computations')) {
    throw top.at('workload').error('a "system" cannot serve a batch client', 'Remove the "computations".');
  }
  const unused = (['perInput', 'perResult', 'idlePoll'] as const)
    .filter((key) => costs[`${key}Us`] > 0)
    .map((key) => `costs.${key}`);
  return unused.length === 0 ? [] : [`This system ignores ${unused.join(', ')}, which only our own manager pays.`];
}
