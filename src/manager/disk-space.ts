import { type FileId, NONE } from '../protocol/ids.js';
import { type TaskSpec, totalBytes } from '../protocol/task.js';
import type { Replica } from './records.js';
import type { WorkerRecord } from './worker-record.js';

/** What is left beside the attempts' own disk, their coming outputs and the cached files. */
export function freeDiskBytes(worker: WorkerRecord): number {
  return worker.freeBesideCores.diskBytes - worker.fileBytes;
}

function isDispensable(replica: Replica): boolean {
  const file = replica.file;
  const isSpent = file.spec.readers > 0 && file.readersLeft === 0;
  return replica.isReady && replica.readers === 0 && (isSpent || file.isOnManager || file.readyCount > 1);
}

/** It leaves out the inputs that tasks made, which may be on a worker already and not be allowed to leave it. */
export function footprintBytes(spec: TaskSpec): number {
  const outsideInputs = spec.inputs.filter((input) => input.producer === NONE);
  return spec.diskBytes + totalBytes(spec.outputs) + totalBytes(outsideInputs);
}

/** No task with a larger footprint fits on the worker now. */
export function mostFootprintBytes(worker: WorkerRecord): number {
  let bytes = freeDiskBytes(worker);
  if (bytes === Infinity) {
    return bytes;
  }
  const inUse = filesOf(worker.attempts.list().map((attempt) => attempt.spec));
  for (const [id, replica] of worker.replicas) {
    const { spec, readersLeft } = replica.file;
    const mayBeItsInput = spec.producer === NONE && readersLeft > (inUse.has(id) ? 1 : 0);
    bytes += mayBeItsInput || (!inUse.has(id) && isDispensable(replica)) ? spec.bytes : 0;
  }
  return bytes;
}

function filesOf(users: readonly TaskSpec[]): Set<FileId> {
  return new Set(users.flatMap((user) => [...user.inputs, ...user.outputs].map((file) => file.id)));
}

const NOTHING: readonly Replica[] = [];

/** The copies, oldest first, that must go for the task and its files to fit; or undefined if that is not enough. */
export function evictionsToFit(spec: TaskSpec, worker: WorkerRecord): readonly Replica[] | undefined {
  return worker.capacity.diskBytes === Infinity ? NOTHING : evictionsFromLimitedDisk(spec, worker);
}

function evictionsFromLimitedDisk(spec: TaskSpec, worker: WorkerRecord): readonly Replica[] | undefined {
  const missingInputs = spec.inputs.filter((input) => !worker.hasReplica(input.id));
  const neededBytes = spec.diskBytes + totalBytes(spec.outputs) + totalBytes(missingInputs);
  let shortBytes = neededBytes - freeDiskBytes(worker);
  if (shortBytes <= 0) {
    return NOTHING;
  }
  const inUse = filesOf([spec, ...worker.attempts.list().map((attempt) => attempt.spec)]);
  const evictions: Replica[] = [];
  for (const [file, replica] of worker.replicas) {
    if (!inUse.has(file) && isDispensable(replica)) {
      evictions.push(replica);
      shortBytes -= replica.file.spec.bytes;
      if (shortBytes <= 0) {
        return evictions;
      }
    }
  }
  return undefined;
}
