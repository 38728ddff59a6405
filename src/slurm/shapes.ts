import type { TaskSpec } from '../protocol/task.js';
import { ANY_WORKERS } from '../protocol/task.js';
import { getOrCreate } from '../support/maps.js';
import { demandOf, requestedTres, suitedNodes, supplyWhenIdle } from './demand.js';
import type { Owner } from './directory.js';
import type { Job, Shape, Share } from './job.js';
import { NodeSet } from './node-set.js';
import type { Site, Tres } from './site.js';
import { tresOf } from './tres.js';

/** Beyond this many, shapes are forgotten. Two equal ones only cost time. */
const MOST_KEPT = 20_000;

export class Shapes {
  private readonly known: Map<string, Shape> = new Map();

  constructor(private readonly site: Site) {}

  of(spec: TaskSpec, owner: Owner): Shape {
    const { cores, workers, memoryBytes, gpus, features, site: request } = spec;
    // The partition and the QOS decide whom a job may preempt.
    const key = `${owner.partition.name} ${owner.qos?.name} ${cores} ${workers} ${memoryBytes} ${gpus} ${features} ${request?.nodes} ${request?.memoryPerCoreBytes} ${request?.isExclusive} ${request?.gpuTypes} ${request?.reservation}`;
    if (this.known.size > MOST_KEPT) {
      this.known.clear();
    }
    return getOrCreate(this.known, key, () => this.build(spec, owner));
  }

  private build(spec: TaskSpec, { partition }: Owner): Shape {
    const { site } = this;
    const demand = demandOf(spec, partition);
    const suited = suitedNodes(spec, partition, site).filter((node) => supplyWhenIdle(demand, node, site) > 0);
    const mostSupply = suited.reduce((most, node) => Math.max(most, supplyWhenIdle(demand, node, site)), 1);
    return {
      demand,
      leastNodes: Math.ceil(demand.needed / mostSupply),
      suited: new NodeSet(site.nodes.length, suited),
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
