import type { Place } from '../../input/data-document.js';
import { type JobRequest, ONLY_CORES } from '../readers/job-log.js';
import { type ImportedFile, isJobLog } from './imported-file.js';
import type { Source } from './source-schema.js';

const { features, gpuTypes } = ONLY_CORES;

const WITHOUT: Readonly<Record<NonNullable<Source['ignore']>[number], Partial<JobRequest>>> = {
  nodes: { nodes: undefined, askedCores: undefined, holdsWholeNodes: false },
  memory: { memoryBytes: 0, holdsAllMemory: false },
  gpus: { gpus: 0, gpuTypes },
  features: { features, gpuTypes },
};

/** Takes from a log's jobs the requests that the source's `ignore` names. */
export function withoutIgnored(contents: ImportedFile, { ignore = [] }: Source, place: Place): ImportedFile {
  if (ignore.length === 0) {
    return contents;
  }
  if (!isJobLog(contents)) {
    throw place.at('ignore').error(`"ignore" is for logs of jobs, and this is ${contents.report.format}`, 'Remove it.');
  }
  const removal: Partial<JobRequest> = Object.assign({}, ...ignore.map((request) => WITHOUT[request]));
  return {
    ...contents,
    jobs: contents.jobs.map((job) => ({ ...job, request: { ...job.request, ...removal } })),
    peakGpus: ignore.includes('gpus') ? 0 : contents.peakGpus,
    memoryError: ignore.includes('memory') ? undefined : contents.memoryError,
  };
}
