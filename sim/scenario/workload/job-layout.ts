import { couldRun, type Demands, type WorkerKind } from '../../../src/protocol/capacity.js';
import { ANY_WORKERS, hasFeatures } from '../../../src/protocol/task.js';
import type { JobRequest } from '../readers/job-log.js';
import type { GpuFeatures } from './gpu-types.js';

/** A log gives a job's totals, and a task takes equal shares of its workers. Shares are rounded up. */
function inShares(workers: number, cores: number, { memoryBytes, gpus, features }: JobRequest): Demands {
  return {
    workers,
    cores: Math.ceil(cores / workers),
    memoryBytes: Math.ceil(memoryBytes / workers),
    diskBytes: 0,
    gpus: Math.ceil(gpus / workers),
    features,
  };
}

function ascending(numbers: readonly number[]): number[] {
  return [...new Set(numbers)].sort((left, right) => left - right);
}

/** Lays out logged jobs on one cluster. A job that cannot fit gets the layout that it asked for, to be refused. */
export class JobLayouts {
  readonly limitsMemory: boolean;
  private readonly workerCount: number;

  constructor(
    private readonly kinds: readonly WorkerKind[],
    private readonly gpuFeatures: GpuFeatures,
  ) {
    this.limitsMemory = kinds.some(({ capacity }) => capacity.memoryBytes !== Infinity);
    this.workerCount = kinds.reduce((sum, { count }) => sum + count, 0);
  }

  of(cores: number, asked: JobRequest): Demands {
    const { gpuTypes, features, nodes, holdsWholeNodes, holdsAllMemory } = asked;
    const request = { ...asked, features: [...new Set([...features, ...this.gpuFeatures(gpuTypes)])] };
    const rounded = nodes === undefined ? this.anywhere(cores, request) : this.onNodes(nodes, cores, request);
    const layout = holdsWholeNodes ? this.withAll('cores', rounded) : this.keepingTotals(rounded, cores, request);
    return holdsAllMemory && this.limitsMemory ? this.withAll('memoryBytes', layout) : layout;
  }

  /** Shares that were rounded up would invent work, so the count of nodes gives way where it can. */
  private keepingTotals(rounded: Demands, cores: number, request: JobRequest): Demands {
    const isExact = (workers: number): boolean => cores % workers === 0 && request.gpus % workers === 0;
    if (rounded.workers === ANY_WORKERS || isExact(rounded.workers) || !couldRun(rounded, this.kinds)) {
      return rounded;
    }
    const needsShares = request.gpus > 0 || (this.limitsMemory && (request.memoryBytes > 0 || request.holdsAllMemory));
    const exact = Array.from({ length: needsShares ? 2 * rounded.workers : 0 }, (_, index) => index + 1)
      .filter(isExact)
      .sort((left, right) => Math.abs(left - rounded.workers) - Math.abs(right - rounded.workers))
      .map((workers) => inShares(workers, cores, request))
      .find((layout) => couldRun(layout, this.kinds));
    // Gathered cores come with a node's share of the memory on each worker. That would multiply GPUs.
    const canGather = request.gpus === 0 && !request.holdsAllMemory;
    return exact ?? (canGather ? { ...rounded, workers: ANY_WORKERS, cores } : rounded);
  }

  /** With no count of nodes, a job spans workers for the sake of its cores alone. */
  private anywhere(cores: number, request: JobRequest): Demands {
    const whole = inShares(1, cores, request);
    if (request.gpus === 0 && (request.memoryBytes === 0 || !this.limitsMemory)) {
      return { ...whole, workers: ANY_WORKERS, memoryBytes: 0 };
    }
    const counts = ascending(this.kinds.map(({ capacity }) => Math.ceil(cores / capacity.cores)));
    const layouts = counts.map((workers) => inShares(workers, cores, request));
    return layouts.find((layout) => couldRun(layout, this.kinds)) ?? layouts[0] ?? whole;
  }

  /** A job that ran on nodes of different sizes may fit in equal shares only if it takes more of the smaller. */
  private onNodes(nodes: number, cores: number, request: JobRequest): Demands {
    const even = inShares(nodes, cores, request);
    if (nodes > this.workerCount || couldRun(even, this.kinds) || !this.fitsUnevenly(nodes, cores, request)) {
      return even;
    }
    const counts = this.kinds.map(({ capacity }) =>
      Math.ceil(
        Math.max(
          cores / capacity.cores,
          request.memoryBytes / capacity.memoryBytes,
          request.gpus && request.gpus / capacity.gpus,
        ),
      ),
    );
    const layouts = ascending(counts.filter((workers) => workers > nodes && workers <= this.workerCount)).map(
      (workers) => inShares(workers, cores, request),
    );
    return layouts.find((layout) => couldRun(layout, this.kinds)) ?? even;
  }

  /** Whether, for each resource, that many of the workers with the most of it have enough together. */
  private fitsUnevenly(nodes: number, cores: number, { memoryBytes, gpus, features }: JobRequest): boolean {
    const suited = this.kinds.filter((kind) => hasFeatures(features, kind.features));
    const hasEnough = (resource: 'cores' | 'memoryBytes' | 'gpus', needed: number): boolean => {
      let nodesLeft = nodes;
      let total = 0;
      for (const { capacity, count } of suited.toSorted((a, b) => b.capacity[resource] - a.capacity[resource] || 0)) {
        total += nodesLeft > 0 ? Math.min(count, nodesLeft) * capacity[resource] : 0;
        nodesLeft -= count;
      }
      return total >= needed;
    };
    return hasEnough('cores', cores) && hasEnough('memoryBytes', memoryBytes) && hasEnough('gpus', gpus);
  }

  /** It takes as much as the smallest worker that suits it has. */
  private withAll(resource: 'cores' | 'memoryBytes', layout: Demands): Demands {
    const suited = this.kinds.filter((kind) => couldRun({ ...layout, workers: 1 }, [kind]));
    const [least = Infinity] = ascending(suited.map(({ capacity }) => capacity[resource]));
    return layout.workers === ANY_WORKERS || least === Infinity ? layout : { ...layout, [resource]: least };
  }
}
