import { ANY_OF } from '../../../src/protocol/task.js';
import { InputError } from '../../input/input-error.js';
import { quote } from '../../input/quote.js';
import type { LoggedJob } from '../readers/job-log.js';

export interface GroupFeatures {
  readonly gpus: number;
  readonly features: readonly string[];
}

/** Gives the features that a worker needs for any of these types of GPU. */
export type GpuFeatures = (types: readonly string[]) => string[];

/** A cluster need not say which GPUs it has. But if its features may say so, each job's type must be among them. */
export function matchGpuTypes(jobs: readonly LoggedJob[], groups: readonly GroupFeatures[], file: string): GpuFeatures {
  const offered = [...new Set(groups.flatMap(({ features }) => features))];
  const matching = (types: readonly string[]): string[] =>
    offered.filter((feature) => types.some((type) => type.toLowerCase() === feature.toLowerCase()));
  const typed = jobs.filter(({ request }) => request.gpuTypes.length > 0);
  const types = [...new Set(typed.flatMap(({ request }) => request.gpuTypes.map((type) => type.toLowerCase())))];
  const ofGpuWorkers = groups.flatMap(({ gpus, features }) => (gpus > 0 ? features : []));
  const isShared = (feature: string): boolean =>
    groups.some(({ gpus, features }) => gpus === 0 && features.includes(feature));
  const isInDoubt = types.length > 1 ? ofGpuWorkers.length > 0 : !ofGpuWorkers.every(isShared);
  if (!isInDoubt && matching(types).length === 0) {
    return () => [];
  }
  const unmatched = typed.find(({ request }) => matching(request.gpuTypes).length === 0);
  if (unmatched !== undefined) {
    const type = quote(unmatched.request.gpuTypes.join(ANY_OF));
    const problem = `job ${quote(unmatched.id)} asks for a GPU of type ${type}, which no worker has as a feature`;
    const hint =
      'Add it to "features" under cluster.workers; or, if any GPU will do, add features to "ignore" beside "file".';
    throw new InputError(problem, hint, { file, line: unmatched.line });
  }
  return (asked) => (asked.length === 0 ? [] : [matching(asked).join(ANY_OF)]);
}
