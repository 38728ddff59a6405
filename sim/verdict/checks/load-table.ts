import type { WorkerId } from '../../../src/protocol/ids.js';
import { needsOnlyCores, type Resources, type TaskSpec } from '../../../src/protocol/task.js';
import { counted, formatBytes, formatCount } from '../../input/text/quantities.js';

export const RESOURCES = ['cores', 'memoryBytes', 'diskBytes', 'gpus'] as const;
const UNITS = { cores: 'cores', memoryBytes: 'of memory', diskBytes: 'of disk', gpus: 'GPUs' } as const;

export interface Excess {
  readonly resource: (typeof RESOURCES)[number];
  readonly used: number;
  readonly capacity: number;
}

/** The room that is left on each worker, in flat arrays since it changes four times for each task. */
export class LoadTable {
  private readonly cores: Int32Array;
  private readonly memoryBytes: Float64Array;
  private readonly diskBytes: Float64Array;
  private readonly gpus: Int32Array;
  private hasUseBesideCores: boolean = false;

  constructor(private readonly capacities: readonly Resources[]) {
    this.cores = new Int32Array(capacities.length);
    this.memoryBytes = new Float64Array(capacities.length);
    this.diskBytes = new Float64Array(capacities.length);
    this.gpus = new Int32Array(capacities.length);
    for (let worker = 0; worker < capacities.length; worker++) {
      this.clear(worker);
    }
  }

  clear(worker: WorkerId): void {
    const capacity = this.capacities[worker] as Resources;
    this.cores[worker] = capacity.cores;
    this.memoryBytes[worker] = capacity.memoryBytes;
    this.diskBytes[worker] = capacity.diskBytes;
    this.gpus[worker] = capacity.gpus;
  }

  /** Takes (`sign` -1) or gives back (`sign` 1) a task's share. Returns whether the worker is overcommitted. */
  adjust(worker: WorkerId, spec: TaskSpec, cores: number, sign: 1 | -1): boolean {
    const coresLeft = (this.cores[worker] as number) + sign * cores;
    this.cores[worker] = coresLeft;
    return needsOnlyCores(spec) ? coresLeft < 0 : this.adjustBesideCores(worker, spec, sign);
  }

  private adjustBesideCores(worker: WorkerId, spec: TaskSpec, sign: 1 | -1): boolean {
    this.hasUseBesideCores = true;
    this.memoryBytes[worker] = (this.memoryBytes[worker] as number) + sign * spec.memoryBytes;
    this.diskBytes[worker] = (this.diskBytes[worker] as number) + sign * spec.diskBytes;
    this.gpus[worker] = (this.gpus[worker] as number) + sign * spec.gpus;
    const leastLeft = Math.min(
      this.coresLeft(worker),
      this.memoryBytes[worker],
      this.diskBytes[worker],
      this.gpus[worker],
    );
    return leastLeft < 0;
  }

  coresLeft(worker: WorkerId): number {
    return this.cores[worker] as number;
  }

  left(worker: WorkerId): Resources {
    return {
      cores: this.coresLeft(worker),
      memoryBytes: this.memoryBytes[worker] as number,
      diskBytes: this.diskBytes[worker] as number,
      gpus: this.gpus[worker] as number,
    };
  }

  copy(other: LoadTable): void {
    this.hasUseBesideCores ||= other.hasUseBesideCores;
    for (const resource of RESOURCES) {
      this[resource].set(other[resource]);
    }
  }

  /** Keeps the lesser of each resource. */
  lowerTo(other: LoadTable, worker: WorkerId): void {
    this.cores[worker] = Math.min(this.coresLeft(worker), other.coresLeft(worker));
    if (!other.hasUseBesideCores) {
      return;
    }
    this.memoryBytes[worker] = Math.min(this.memoryBytes[worker] as number, other.memoryBytes[worker] as number);
    this.diskBytes[worker] = Math.min(this.diskBytes[worker] as number, other.diskBytes[worker] as number);
    this.gpus[worker] = Math.min(this.gpus[worker] as number, other.gpus[worker] as number);
  }

  excess(worker: WorkerId): Excess | undefined {
    const resource = RESOURCES.find((each) => (this[each][worker] as number) < 0);
    if (resource === undefined) {
      return undefined;
    }
    const capacity = (this.capacities[worker] as Resources)[resource];
    return { resource, used: capacity - (this[resource][worker] as number), capacity };
  }
}

/** "5 of its 4 cores". */
export function describeExcess({ resource, used, capacity }: Excess): string {
  const format = resource === 'cores' || resource === 'gpus' ? formatCount : formatBytes;
  return `${format(used)} of its ${format(capacity)} ${UNITS[resource]}`;
}

/** "2 cores", "4 GB of memory". */
export function describeAmount(resource: Excess['resource'], amount: number): string {
  if (resource === 'cores' || resource === 'gpus') {
    return counted(amount, resource === 'cores' ? 'core' : 'GPU');
  }
  return amount === Infinity ? `any amount ${UNITS[resource]}` : `${formatBytes(amount)} ${UNITS[resource]}`;
}

/** "2 cores and 1 GPU": the amounts of those resources that a task needs. */
export function describeResources(amounts: Resources, need: Resources): string {
  const needed = RESOURCES.filter((resource) => resource === 'cores' || need[resource] > 0);
  return needed.map((resource) => describeAmount(resource, amounts[resource])).join(' and ');
}
