import { type HostId, MANAGER } from '../../../../src/protocol/ids.js';
import { ANY_WORKERS, fitsWithin, hasFeatures, type TaskSpec } from '../../../../src/protocol/task.js';
import type { Fault } from '../../../scenario/faults/fault.js';
import type { Scenario, WorkerConfig } from '../../../scenario/scenario.js';

/** The hosts that a fault may put out of use for good. The manager stands for every worker. */
function hostsLostTo({ effect, targets, pick, forUs }: Fault): readonly HostId[] {
  if (forUs !== Infinity) {
    return [];
  }
  const hit = (pick === 'each' ? targets : targets.slice(0, 1)).flatMap(({ hosts }) => hosts);
  switch (effect.kind) {
    case 'crash':
    case 'pause':
    case 'drain':
    case 'idle-exit':
      return hit;
    case 'cut':
    case 'partition':
      return hit.includes(MANAGER) ? [...(effect.route.peers ?? hit)] : hit;
    case 'drop': {
      const { from, to, worker } = effect.filter;
      const named = [...(from ?? []), ...(to ?? []), ...(worker ?? [])].filter((host) => host !== MANAGER);
      const ends = named.length === 0 ? [MANAGER] : named;
      return effect.count === Infinity && effect.share === 1 ? ends : [];
    }
    default:
      return [];
  }
}

function canRun(spec: TaskSpec, workers: readonly WorkerConfig[]): boolean {
  const suited = workers.filter(({ features }) => hasFeatures(spec.features, features));
  if (spec.workers === ANY_WORKERS) {
    return suited.reduce((cores, { capacity }) => cores + capacity.cores, 0) >= spec.cores;
  }
  return suited.filter(({ capacity }) => fitsWithin(spec, capacity)).length >= spec.workers;
}

/** Whether the workers that outlast every fault can run every task. It is judged without a run. */
export function hasLastingWorkers({ cluster, faults, workload }: Scenario): boolean {
  const lost = new Set(faults.flatMap(hostsLostTo));
  const lasting = lost.has(MANAGER) ? [] : cluster.workers.filter((_, worker) => !lost.has(worker));
  const specs = new Set(Array.from({ length: workload.taskCount }, (_, task) => workload.spec(task)));
  return [...specs].every((spec) => canRun(spec, lasting));
}
