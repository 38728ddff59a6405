import { totalCores } from '../protocol/capacity.js';
import { ANY_WORKERS, type TaskSpec } from '../protocol/task.js';
import type { Partition, Site, SiteNode, Tres } from './site.js';
import { tresOf } from './tres.js';

/** What a job needs of its nodes. */
export interface Demand {
  /** `ANY_WORKERS` if it gathers its cores from as many as it takes. */
  readonly nodes: number;
  readonly totalCores: number;
  /** These four are for each node. */
  readonly cores: number;
  readonly memoryBytes: number;
  readonly memoryPerCoreBytes: number;
  readonly gpus: number;
  readonly isExclusive: boolean;
  /** What the supplies of its nodes must add up to. */
  readonly needed: number;
}

export function demandOf(spec: TaskSpec, partition: Partition): Demand {
  const nodes = spec.site?.nodes ?? spec.workers;
  const total = totalCores(spec);
  const gathers = nodes === ANY_WORKERS;
  return {
    nodes,
    totalCores: total,
    cores: gathers ? 1 : Math.ceil(total / nodes),
    memoryBytes: spec.memoryBytes,
    memoryPerCoreBytes: spec.site?.memoryPerCoreBytes ?? 0,
    gpus: spec.gpus,
    isExclusive: partition.isExclusive || spec.site?.isExclusive === true,
    needed: gathers ? total : nodes,
  };
}

/** What a node with this much free gives towards a job: 1 or 0, or its cores for a job that gathers them. */
export function supplyOf(demand: Demand, cores: number, memoryBytes: number, gpus: number): number {
  if (cores < demand.cores || memoryBytes < demand.memoryBytes || gpus < demand.gpus) {
    return 0;
  }
  if (demand.nodes !== ANY_WORKERS) {
    return 1;
  }
  return demand.memoryPerCoreBytes === 0 ? cores : Math.min(cores, Math.floor(memoryBytes / demand.memoryPerCoreBytes));
}

export function usableMemoryBytes(node: SiteNode, site: Site): number {
  return site.tracksMemory ? node.memoryBytes : Infinity;
}

export function supplyWhenIdle(demand: Demand, node: SiteNode, site: Site): number {
  return supplyOf(demand, node.cores, usableMemoryBytes(node, site), node.gpus);
}

export function requestedTres(spec: TaskSpec, partition: Partition, site: Site): Tres {
  const { nodes: asked, totalCores: cores, memoryBytes, memoryPerCoreBytes, gpus } = demandOf(spec, partition);
  const nodes = Math.max(asked, asked === ANY_WORKERS ? partition.minNodes : 0, 1);
  const gpuTypes = spec.site?.gpuTypes ?? [];
  return tresOf(
    { cores, nodes, memoryBytes: memoryBytes * nodes + memoryPerCoreBytes * cores, gpus: gpus * nodes, gpuTypes },
    partition,
    site,
  );
}
