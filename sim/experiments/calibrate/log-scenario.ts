import { NONE } from '../../../src/protocol/ids.js';
import type { DataObject } from '../../input/data-document.js';
import { asWorkload } from '../../scenario/logs/as-workload.js';
import type { History } from '../../scenario/logs/history.js';

/** A few files lack copies because they were made last, or lost. */
const SHARE_OF_FILES_BELOW_TARGET = 0.1;

/** A log does not state its replica count. Nearly every file that stayed on the workers has that many copies. */
function replicasIn({ files }: History): number {
  const kept = files.filter(({ producer, isReturned }) => producer !== undefined && !isReturned);
  const counts = kept.map(({ copies }) => new Set(copies.map(({ worker }) => worker)).size).sort((a, b) => a - b);
  return Math.max(1, counts[Math.floor(counts.length * SHARE_OF_FILES_BELOW_TARGET)] ?? 1);
}

/** Every worker comes and goes when it did. */
function workersAndCrashes({ workers, tasks }: History): { groups: DataObject[]; crashes: DataObject[] } {
  const firstSubmitUs = tasks[0]?.submitUs ?? 0;
  const groups: DataObject[] = [];
  const crashes: DataObject[] = [];
  for (const { capacity, joinUs, leaveUs } of workers.filter(({ capacity }) => capacity.cores > 0)) {
    if (leaveUs !== NONE) {
      crashes.push({ kind: 'crash', worker: `node${groups.length}`, at: `${leaveUs}us` });
    }
    groups.push({
      name: 'node',
      count: 1,
      cores: capacity.cores,
      gpus: capacity.gpus,
      ...(capacity.memoryBytes === Infinity ? {} : { memory: capacity.memoryBytes }),
      ...(joinUs <= firstSubmitUs ? {} : { joinAt: `${joinUs}us` }),
    });
  }
  return { groups, crashes };
}

/** The scenario of a log that comes with none: its tasks for their measured durations, on a network with no limits. */
export function scenarioOfLog(history: History, path: string): DataObject {
  const { groups, crashes } = workersAndCrashes(history);
  const cluster = groups.length > 0 ? { cluster: { workers: groups } } : asWorkload(history).workload.standalone?.keys;
  return {
    version: 1,
    ...cluster,
    scheduler: { replicas: replicasIn(history) },
    workload: [{ file: path }],
    faults: crashes,
  };
}
