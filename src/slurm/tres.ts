import type { Partition, Site, Tres } from './site.js';

export const BYTES_PER_MIB = 1_048_576;

export interface Amounts {
  readonly cores: number;
  readonly memoryBytes: number;
  readonly nodes: number;
  readonly gpus: number;
  readonly gpuTypes: readonly string[];
}

/** What a second of these resources is charged. Under MAX_TRES, only the dearest of those on a node counts. */
function billingOf(tres: Tres, weights: Tres | undefined, site: Site): number {
  if (weights === undefined) {
    return tres.cpu ?? 0;
  }
  const charges = Object.entries(weights).map(([name, weight]) => weight * (tres[name] ?? 0));
  return site.priority.flags.includes('MAX_TRES')
    ? Math.max(0, ...charges)
    : charges.reduce((sum, each) => sum + each, 0);
}

export function tresOf({ cores, memoryBytes, nodes, gpus, gpuTypes }: Amounts, partition: Partition, site: Site): Tres {
  const tres: Record<string, number> = { cpu: cores, mem: memoryBytes / BYTES_PER_MIB, node: nodes, 'gres/gpu': gpus };
  if (gpuTypes.length === 1) {
    tres[`gres/gpu:${gpuTypes[0]}`] = gpus;
  }
  tres.billing = billingOf(tres, partition.billingWeights, site);
  return tres;
}

export function tresOfPartition(partition: Partition, site: Site): Tres {
  const total: Record<string, number> = {};
  for (const node of partition.nodes.flatMap((index) => site.nodes[index] ?? [])) {
    for (const [name, amount] of Object.entries(tresOf({ ...node, nodes: 1 }, partition, site))) {
      total[name] = (total[name] ?? 0) + amount;
    }
  }
  return total;
}
