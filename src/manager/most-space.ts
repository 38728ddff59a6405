import { leastShare } from '../protocol/capacity.js';
import { NONE } from '../protocol/ids.js';
import type { TaskSpec } from '../protocol/task.js';
import type { Space } from '../seams/queue.js';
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
