import { leastShare } from '../protocol/capacity.js';
import { NONE } from '../protocol/ids.js';
import type { TaskSpec } from '../protocol/task.js';
import type { Room, Space } from '../seams/queue.js';
import { mostFootprintBytes } from './disk-space.js';
import type { RoomIndex } from './room-index.js';
import type { WorkerPlan } from './worker-plan.js';
import type { WorkerPool } from './worker-pool.js';
import type { WorkerRecord } from './worker-record.js';

export const NO_SPACE: Space = { memoryBytes: 0, diskBytes: 0 };

/** Each step asks the index for a worker with a byte more than the best so far, so few workers are visited. */
function mostOf(resource: keyof Space, index: RoomIndex, spec: TaskSpec, plan: WorkerPlan | undefined): number {
  const { cores, gpus } = leastShare(spec);
  const need = { cores, memoryBytes: 0, diskBytes: 0, gpus };
  let most = 0;
  let position = -1;
  while (most < Infinity) {
    need[resource] = most + 1;
    position = index.nextWithRoom(need, cores, position + 1);
    if (position === NONE) {
      break;
    }
    const worker = index.members[position] as WorkerRecord;
    most = Math.max(
      most,
      plan === undefined ? worker.freeBesideCores[resource] : plan.spaceNow(worker, spec, resource),
    );
  }
  return most;
}

/** See `Offer.mostSpaceFor`. Given a plan, it counts only what that leaves until the task's limit. */
export function mostSpace(workers: WorkerPool, spec: TaskSpec, plan: WorkerPlan | undefined): Space {
  const index = workers.indexFor(spec.features);
  return {
    memoryBytes: spec.memoryBytes > 0 ? mostOf('memoryBytes', index, spec, plan) : Infinity,
    diskBytes: spec.diskBytes > 0 ? mostOf('diskBytes', index, spec, plan) : Infinity,
  };
}

/** See `Obstacle.mostRoom`. Each amount is below zero if no worker that is not avoided has the cores. */
export function mostRoom(workers: WorkerPool, spec: TaskSpec, avoided: ReadonlySet<WorkerRecord> | undefined): Room {
  const index = workers.indexFor(spec.features);
  const { cores, gpus } = leastShare(spec);
  const need = { cores, memoryBytes: 0, diskBytes: 0, gpus };
  const most = { memoryBytes: -1, diskBytes: -1, footprintBytes: -1 };
  for (let at = index.nextWithRoom(need, cores, 0); at !== NONE; at = index.nextWithRoom(need, cores, at + 1)) {
    const worker = index.members[at] as WorkerRecord;
    if (!avoided?.has(worker)) {
      most.memoryBytes = Math.max(most.memoryBytes, worker.freeBesideCores.memoryBytes);
      most.diskBytes = Math.max(most.diskBytes, worker.freeBesideCores.diskBytes);
      most.footprintBytes = Math.max(most.footprintBytes, mostFootprintBytes(worker));
    }
  }
  return most;
}
