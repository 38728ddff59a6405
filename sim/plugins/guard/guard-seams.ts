import { MANAGER } from '../../../src/protocol/ids.js';
import { buildSeam } from '../../../src/seams/context.js';
import type { SeamName, Seams } from '../../scenario/part.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import { excerpt } from '../excerpt.js';
import type { PluginCalls } from '../plugin-calls.js';
import type { Roster } from '../roster.js';
import { refusePromise } from '../shapes.js';
import { WireAdapter } from '../wire/adapter.js';
import { GuardedBatchClient } from './guarded-batch-client.js';
import { GuardedManager } from './guarded-manager.js';
import { GuardedPoolNaming } from './guarded-pool-naming.js';
import { GuardedWorker } from './guarded-worker.js';

const IN_MANAGER: readonly SeamName[] = ['manager', 'queue', 'placement', 'recovery', 'history'];
const IN_WORKER: readonly SeamName[] = ['worker', 'cache', 'transferServer', 'peers'];
const IN_BATCH_CLIENT: readonly SeamName[] = ['batchClient', 'jobMonitor'];

/** Checks what a part's `create` returned. The core would take a promise from one of its methods for an answer. */
export function checkCreated(created: unknown, seam: SeamName): unknown {
  refusePromise(created, `the ${seam} part's "create"`);
  if (typeof created !== 'object' || created === null) {
    throw new SchedulerFault(`the ${seam} part's "create" must return an object, not ${excerpt(created)}`);
  }
  for (let holder = created; holder !== null && holder !== Object.prototype; holder = Object.getPrototypeOf(holder)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (typeof value === 'function' && value[Symbol.toStringTag] === 'AsyncFunction') {
        throw new SchedulerFault(`the ${seam} part's "${name}" must be synchronous: remove "async" and "await"`);
      }
    }
  }
  return created;
}

/** Puts a guard round each machine that holds one of the `fromFiles` seams. The others cost what they did. */
export function guardSeams(seams: Seams, fromFiles: readonly SeamName[], roster: Roster, calls: PluginCalls): Seams {
  let guard: GuardedManager | undefined;
  const manager: Seams['manager'] = (setup, builtin) => {
    const machine = buildSeam(seams.manager, setup, builtin);
    // An adapter checks its scheduler's outputs in the form in which they were given.
    if (machine instanceof WireAdapter) {
      return machine;
    }
    guard = guard?.restart(machine) ?? new GuardedManager(machine, roster, MANAGER, calls);
    return guard;
  };
  const worker: Seams['worker'] = (setup, builtin) =>
    new GuardedWorker(buildSeam(seams.worker, setup, builtin), roster, setup.worker, calls);
  const batchClient: Seams['batchClient'] = (context, builtin) =>
    new GuardedBatchClient(buildSeam(seams.batchClient, context, builtin), roster, MANAGER, calls);
  const poolNaming: Seams['poolNaming'] = (context, builtin) =>
    new GuardedPoolNaming(buildSeam(seams.poolNaming, context, builtin));
  return {
    ...seams,
    ...(fromFiles.includes('poolNaming') ? { poolNaming } : {}),
    ...(fromFiles.some((seam) => IN_BATCH_CLIENT.includes(seam)) ? { batchClient } : {}),
    ...(fromFiles.some((seam) => IN_MANAGER.includes(seam)) ? { manager } : {}),
    ...(fromFiles.some((seam) => IN_WORKER.includes(seam)) ? { worker } : {}),
  };
}
