import type { TaskSpec } from '../protocol/task.js';
import { ANY_WORKERS } from '../protocol/task.js';
import { NodeSet } from '../support/node-set.js';
import { Recent } from '../support/recent.js';
import { demandOf, requestedTres } from './demand.js';
import type { Owner } from './directory.js';
import type { Job, Shape, Share } from './job.js';
import { NodeKinds } from './node-kinds.js';
import type { Site, Tres } from './site.js';
import { tresOf } from './tres.js';

export class Shapes {
  private readonly known: Recent<Shape> = new Recent();
  private readonly kinds: NodeKinds;

  constructor(private readonly site: Site) {
    this.kinds = new NodeKinds(site);
  }

  of(spec: TaskSpec, owner: Owner): Shape {
    const { cores, workers, memoryBytes, gpus, features, site: request } = spec;
    // The partition and the QOS decide whom a job may preempt.
    const key = `${owner.partition.name} ${owner.qos?.name} ${cores} ${workers} ${memoryBytes} ${gpus} ${features} ${request?.nodes} ${request?.memoryPerCoreBytes} ${request?.isExclusive} ${request?.gpuTypes} ${request?.reservation}`;
    return this.known.get(key, () => this.build(spec, owner));
  }

  private build(spec: TaskSpec, { partition }: Owner): Shape {
    const { site } = this;
    const demand = demandOf(spec, partition);
    const suited = new NodeSet(site.nodes.length);
    let mostSupply = 1;
    for (const { set, supply } of this.kinds.suitedTo(spec, partition)) {
      suited.addAll(set);
      mostSupply = Math.max(mostSupply, supply);
    }
    return {
      demand,
      leastNodes: Math.ceil(demand.needed / mostSupply),
      suited,
      tres: requestedTres(spec, partition, site),
      gpuTypes: spec.site?.gpuTypes ?? [],
      reservation: spec.site?.reservation,
    };
  }
}

/** It differs from the request only for a job that takes whole nodes, or as many as it needs. */
export function allocatedTres({ shape, owner }: Job, shares: readonly Share[], site: Site): Tres {
  if (!shape.demand.isExclusive && shape.demand.nodes !== ANY_WORKERS) {
    return shape.tres;
  }
  const sum = (key: 'cores' | 'memoryBytes' | 'gpus'): number => shares.reduce((total, share) => total + share[key], 0);
  const amounts = {
    cores: sum('cores'),
    memoryBytes: sum('memoryBytes'),
    gpus: sum('gpus'),
    nodes: shares.length,
    gpuTypes: shape.gpuTypes,
  };
  return tresOf(amounts, owner.partition, site);
}
