import type { FileId, TaskId } from './ids.js';

export interface Resources {
  readonly cores: number;
  readonly memoryBytes: number;
  readonly diskBytes: number;
  readonly gpus: number;
}

export const NO_RESOURCES: Resources = { cores: 0, memoryBytes: 0, diskBytes: 0, gpus: 0 };

export type BesideCores = Omit<Resources, 'cores'>;

export interface FileSpec {
  readonly id: FileId;
  readonly bytes: number;
  /** `NONE` for a file that starts on the manager. */
  readonly producer: TaskId;
  /** How many tasks read it. Once they have all ended, its copies may make way for others. */
  readonly readers: number;
  /** The manager retrieves it before the producer counts as done. */
  readonly returned: boolean;
}

/** `failure` holds once all the tasks have ended and at least one did not succeed. */
export type DependencyCondition = 'success' | 'failure' | 'end';

/** A condition on the `count` consecutive tasks from `first`. */
export interface Dependency {
  readonly first: TaskId;
  readonly count: number;
  readonly on: DependencyCondition;
  /** The nth task of an array waits only for the nth of these. */
  readonly paired: boolean;
}

export interface TaskArray {
  readonly first: TaskId;
  /** How many of its tasks may be ready or running at once. */
  readonly throttle: number;
}

/** The value of `TaskSpec.workers` for a task that gathers its cores from as many workers as it needs. */
export const ANY_WORKERS = 0;

/** Separates the alternatives within a required feature. */
export const ANY_OF = '|';

/** The pool of a task that names none. */
export const DEFAULT_POOL = 'default';

/** What a job asks of a Slurm site, beyond its resources. Its user is its pool. */
export interface SiteRequest {
  /** These three are undefined for the default. */
  readonly partition: string | undefined;
  readonly account: string | undefined;
  readonly qos: string | undefined;
  readonly reservation: string | undefined;
  /** It takes the place of `workers`, which cannot state a count that does not divide the cores. */
  readonly nodes: number;
  /** For a job that gathers its cores. */
  readonly memoryPerCoreBytes: number;
  readonly isExclusive: boolean;
  /** In lower case. Any of them will do. */
  readonly gpuTypes: readonly string[];
}

/** What the manager is told about a task. Its true duration is not here. */
export interface TaskSpec extends Resources {
  /** How many workers it needs at once, each giving it the resources above; or `ANY_WORKERS`. */
  readonly workers: number;
  /** A worker must have each. One that is written `a|b` is met by either. */
  readonly features: readonly string[];
  /** The wall-time limit, or Infinity. */
  readonly limitUs: number;
  /** How long it is expected to run. Backfilling plans with it in place of the limit, and nothing enforces it. */
  readonly estimateUs?: number | undefined;
  readonly inputs: readonly FileSpec[];
  readonly outputs: readonly FileSpec[];
  /** Includes the producers of its inputs. */
  readonly after: readonly Dependency[];
  readonly array: TaskArray | undefined;
  /** Under the `priority` and `replanning` queues, a higher one goes first. */
  readonly priority: number;
  /** Tasks that do the same kind of work share a stage. */
  readonly stage: number;
  /** Only the `fair` queue heeds it. */
  readonly pool: string;
  readonly site?: SiteRequest | undefined;
}

/** For how long a plan sets room aside for the task. */
export function plannedUs(spec: TaskSpec): number {
  return spec.estimateUs ?? spec.limitUs;
}

export function fitsWithin(need: Resources, room: Resources): boolean {
  return need.cores <= room.cores && fitsBesideCores(need, room);
}

export function needsOnlyCores(need: BesideCores): boolean {
  return need.memoryBytes === 0 && need.diskBytes === 0 && need.gpus === 0;
}

export function fitsBesideCores(need: BesideCores, room: BesideCores): boolean {
  return (
    (need.memoryBytes === 0 || need.memoryBytes <= room.memoryBytes) &&
    (need.diskBytes === 0 || need.diskBytes <= room.diskBytes) &&
    need.gpus <= room.gpus
  );
}

export function hasFeatures(required: readonly string[], offered: readonly string[]): boolean {
  return required.every(
    (feature) =>
      offered.includes(feature) ||
      (feature.includes(ANY_OF) && feature.split(ANY_OF).some((one) => offered.includes(one))),
  );
}

export function totalBytes(files: readonly FileSpec[]): number {
  let bytes = 0;
  for (const file of files) {
    bytes += file.bytes;
  }
  return bytes;
}

/** The tasks that `task` waits for under one of its dependencies. */
export function resolveDependency(task: TaskId, spec: TaskSpec, dependency: Dependency): Dependency {
  if (!dependency.paired) {
    return dependency;
  }
  const position = task - (spec.array?.first ?? task);
  return { first: dependency.first + position, count: 1, on: dependency.on, paired: false };
}
