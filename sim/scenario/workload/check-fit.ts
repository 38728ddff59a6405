import { canTakePart, couldRun, leastShare, totalCores, type WorkerKind } from '../../../src/protocol/capacity.js';
import { ANY_WORKERS, hasFeatures, type Resources, type TaskSpec, totalBytes } from '../../../src/protocol/task.js';
import { InputError } from '../../input/input-error.js';
import { nearest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { counted, formatBytes, formatCount } from '../../input/text/quantities.js';
import type { BlockWorkload } from './block-workload.js';

/** A task fits no worker. To a sweep over sizes of cluster, that is an outcome. */
export class MisfitError extends InputError {}

interface Misfit {
  readonly key: string;
  readonly reason: string;
  readonly hint: string;
}

/** Rounded figures alone could look equal. */
function describeBytes(bytes: number): string {
  return bytes < 1000 ? formatBytes(bytes) : `${formatBytes(bytes)} (${formatCount(bytes)} bytes)`;
}

const DEMANDS: readonly { key: string; field: keyof Resources; describe(amount: number): string }[] = [
  { key: 'cores', field: 'cores', describe: (cores) => counted(cores, 'core') },
  { key: 'memory', field: 'memoryBytes', describe: (bytes) => `${describeBytes(bytes)} of memory` },
  { key: 'disk', field: 'diskBytes', describe: (bytes) => `${describeBytes(bytes)} of disk` },
  { key: 'gpus', field: 'gpus', describe: (gpus) => counted(gpus, 'GPU') },
];

function tooLarge(spec: TaskSpec, kinds: readonly WorkerKind[]): Misfit | undefined {
  const need = leastShare(spec);
  for (const { key, field, describe } of DEMANDS) {
    const most = kinds.reduce((largest, { capacity }) => Math.max(largest, capacity[field]), 0);
    if (need[field] > most) {
      const reason = `it needs ${describe(need[field])}, and the most on any worker is ${describe(most)}`;
      return { key, reason, hint: `Lower the task's "${key}", or raise it under cluster.workers.` };
    }
  }
  return undefined;
}

function missingFeature(spec: TaskSpec, kinds: readonly WorkerKind[]): Misfit | undefined {
  const offered = [...new Set(kinds.flatMap(({ features }) => features))];
  const missing = spec.features.find((feature) => !hasFeatures([feature], offered));
  if (missing === undefined) {
    return undefined;
  }
  const close = nearest(missing, offered);
  const hint = close === undefined ? 'Add it to "features" under cluster.workers.' : `Did you mean ${quote(close)}?`;
  return { key: 'requires', reason: `it requires the feature ${quote(missing)}, which no worker has`, hint };
}

function tooFewWorkers(spec: TaskSpec, kinds: readonly WorkerKind[]): Misfit {
  const suitable = kinds.filter((kind) => canTakePart(spec, kind));
  const hint = 'Lower its demands, or add workers that meet them.';
  if (suitable.length === 0) {
    const need = leastShare(spec);
    const demands = DEMANDS.filter(({ field }) => need[field] > 0).map(({ field, describe }) => describe(need[field]));
    const reason = `no one worker has all of ${[...demands, ...spec.features.map(quote)].join(', ')}`;
    return { key: spec.features.length > 0 ? 'requires' : 'cores', reason, hint };
  }
  if (spec.workers === ANY_WORKERS) {
    const cores = suitable.reduce((sum, { count, capacity }) => sum + count * capacity.cores, 0);
    const reason = `it needs ${counted(spec.cores, 'core')}, and the workers that suit it have ${formatCount(cores)} in all`;
    return { key: 'cores', reason, hint };
  }
  const workers = suitable.reduce((sum, { count }) => sum + count, 0);
  const reason = `it needs ${counted(spec.workers, 'worker')} at once, and the cluster has ${formatCount(workers)} to suit it`;
  return { key: 'workers', reason, hint };
}

/** A task's inputs and outputs lie on one worker's disk while it runs, beside the disk that it asks for. */
function filesTooLarge(spec: TaskSpec, kinds: readonly WorkerKind[]): Misfit | undefined {
  const mostBytes = kinds.reduce(
    (most, kind) => Math.max(most, canTakePart(spec, kind) ? kind.capacity.diskBytes : 0),
    0,
  );
  const neededBytes = mostBytes === Infinity ? 0 : spec.diskBytes + totalBytes(spec.inputs) + totalBytes(spec.outputs);
  if (neededBytes <= mostBytes) {
    return undefined;
  }
  return {
    key: spec.outputs.length > 0 ? 'outputs' : 'inputs',
    reason: `with its files it needs ${describeBytes(neededBytes)} of disk, and the most on a worker that suits it is ${describeBytes(mostBytes)}`,
    hint: 'Make its files smaller, or raise "disk" under cluster.workers.',
  };
}

function misfitOf(spec: TaskSpec, kinds: readonly WorkerKind[]): Misfit | undefined {
  if (!couldRun(spec, kinds)) {
    return tooLarge(spec, kinds) ?? missingFeature(spec, kinds) ?? tooFewWorkers(spec, kinds);
  }
  return spec.inputs.length + spec.outputs.length === 0 ? undefined : filesTooLarge(spec, kinds);
}

/** What a job log's `ignore` calls the keys of a task. */
const IGNORABLE: Readonly<Record<string, string>> = {
  workers: 'nodes',
  memory: 'memory',
  gpus: 'gpus',
  requires: 'features',
};

/** A log's jobs are not the user's to edit. */
function hintForLog(specs: readonly TaskSpec[], kinds: readonly WorkerKind[], first: TaskSpec, key: string): string {
  const misfits = specs.filter((spec) => misfitOf(spec, kinds) !== undefined);
  const widest = misfits.reduce((most, spec) => Math.max(most, totalCores(spec)), 0);
  const extent = `That holds for ${counted(misfits.length, 'job')}, of which the widest needs ${counted(widest, 'core')}.`;
  const request = IGNORABLE[key] ?? (first.workers === ANY_WORKERS ? undefined : 'nodes');
  return request === undefined
    ? `${extent} Enlarge the cluster; or, for an SWF log, drop the jobs wider than N cores with --set workload.0.options.machineCores=N.`
    : `${extent} Describe the workers that they need under cluster.workers; or, for a log of jobs, add ${request} to "ignore" beside "file".`;
}

/** Refuses a task that could not run even with every worker present and idle. */
export function checkFit(workload: BlockWorkload, kinds: readonly WorkerKind[]): void {
  for (const { first, specs, history } of workload.blocks) {
    const index = specs.findIndex((spec) => misfitOf(spec, kinds) !== undefined);
    const spec = specs[index];
    if (spec !== undefined) {
      const { key, reason, hint } = misfitOf(spec, kinds) as Misfit;
      const task = first + index;
      const problem = `task ${quote(workload.taskName(task))} fits no worker: ${reason}`;
      const { location } = workload.placeOf(task, key).error(problem);
      throw new MisfitError(problem, history === undefined ? hint : hintForLog(specs, kinds, spec, key), location);
    }
  }
}
