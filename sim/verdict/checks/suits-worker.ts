import type { WorkerId } from '../../../src/protocol/ids.js';
import type { TaskSpec } from '../../../src/protocol/task.js';
import { hasFeatures } from '../../../src/protocol/task.js';
import type { Ledger } from '../ledger/ledger.js';

/** Whether the worker has the task's features, and surely the disk: what its files may take there is not judged. */
export function suitsWorker({ facts }: Ledger, spec: TaskSpec, worker: WorkerId): boolean {
  const { capacity, features = [] } = facts.workers[worker] ?? {};
  const usesDisk = spec.diskBytes > 0 || spec.inputs.length > 0 || spec.outputs.length > 0;
  return hasFeatures(spec.features, features) && (!usesDisk || capacity?.diskBytes === Infinity);
}
