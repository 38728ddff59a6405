import { freeDiskBytes } from './disk-space.js';
import type { FileRecord } from './records.js';
import type { ManagerState } from './state.js';
import type { Transfers } from './transfers.js';
import type { WorkerRecord } from './worker-record.js';

/** On a large cluster a blind pick nearly always suits, which saves listing the workers. */
const BLIND_PICKS = 8;

const MAX_REPLICATION_RETRIES = 3;

function pickDestination({ workers, context }: ManagerState, file: FileRecord): WorkerRecord | undefined {
  const suits = (worker: WorkerRecord): boolean =>
    worker.isStaying && !file.replicas.has(worker.id) && freeDiskBytes(worker) >= file.spec.bytes;
  const pickFrom = (list: readonly WorkerRecord[]): WorkerRecord | undefined =>
    list[Math.floor(context.random() * list.length)];
  for (let pick = 0; pick < BLIND_PICKS; pick++) {
    const worker = pickFrom(workers.all);
    if (worker !== undefined && suits(worker)) {
      return worker;
    }
  }
  return pickFrom(workers.all.filter(suits));
}

/** Copies an output to random workers until it has as many replicas as wanted. Pending ones count. */
export function replicate(state: ManagerState, transfers: Transfers, file: FileRecord): void {
  const isSpent = file.spec.readers > 0 && file.readersLeft === 0;
  if (file.isOnManager || file.readyCount === 0 || isSpent) {
    return;
  }
  while (file.replicas.size < state.settings.replicas) {
    const destination = pickDestination(state, file);
    if (destination === undefined) {
      return;
    }
    transfers.request(file, destination);
  }
}

/** Makes up for a copy that failed to arrive, a few times for each file. */
export function replicateAfterFailure(state: ManagerState, transfers: Transfers, file: FileRecord | undefined): void {
  if (file !== undefined && file.failedReplications++ < MAX_REPLICATION_RETRIES) {
    replicate(state, transfers, file);
  }
}
