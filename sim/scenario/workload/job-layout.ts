import { couldRun, type Demands, type WorkerKind } from '../../../src/protocol/capacity.js';
import { ANY_OF, ANY_WORKERS, hasFeatures } from '../../../src/protocol/task.js';
import { counted } from '../../input/text/quantities.js';
import type { JobLog, JobRequest } from '../readers/job-log.js';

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

export function notesOnShares({ jobs }: JobLog): string[] {
  const uneven = jobs.filter(({ cores, request: { nodes = 1, gpus } }) => cores % nodes !== 0 || gpus % nodes !== 0);
  const note = `Cores or GPUs do not divide evenly among the nodes of ${counted(uneven.length, 'job')}, so shares are rounded up.`;
  return uneven.length === 0 ? [] : [note];
}

function ascending(numbers: readonly number[]): number[] {
  return [...new Set(numbers)].sort((left, right) => left - right);
}

/** Lays out logged jobs on one cluster. A job that cannot fit gets the layout that it asked for, to be refused. */
export class JobLayouts {
  readonly limitsMemory: boolean;
  private readonly workerCount: number;

  /** Types of GPU count only if `heedsGpuTypes`: a cluster need not say which it has. */
  constructor(
    private readonly kinds: readonly WorkerKind[],
    private readonly heedsGpuTypes: boolean,
  ) {
    this.limitsMemory = kinds.some(({ capacity }) => capacity.memoryBytes !== Infinity);
    this.workerCount = kinds.reduce((sum, { count }) => sum + count, 0);
  }

  of(cores: number, asked: JobRequest): Demands {
    const { gpuTypes, features, nodes } = asked;
    const isTyped = this.heedsGpuTypes && gpuTypes.length > 0;
    const request = isTyped ? { ...asked, features: [...new Set([...features, gpuTypes.join(ANY_OF)])] } : asked;
    const layout = nodes === undefined ? this.anywhere(cores, request) : this.onNodes(nodes, cores, request);
    return request.holdsWholeNodes && layout.workers !== ANY_WORKERS ? this.withWholeNodes(layout) : layout;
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

  /** It takes as many cores as the smallest worker that suits it has. */
  private withWholeNodes(layout: Demands): Demands {
    const suited = this.kinds.filter((kind) => couldRun({ ...layout, workers: 1 }, [kind]));
    const [cores = layout.cores] = ascending(suited.map(({ capacity }) => capacity.cores));
    return { ...layout, cores };
  }
}
