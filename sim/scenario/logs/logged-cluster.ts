import { NONE } from '../../../src/protocol/ids.js';
import type { Resources } from '../../../src/protocol/task.js';
import { append, getOrCreate } from '../../../src/support/maps.js';
import { counted } from '../../input/text/quantities.js';
import type { ImportedWorkload } from '../workload/imported-workload.js';
import type { History, LoggedWorker } from './history.js';

/** A worker, and those that took its place one after another. */
interface Seat {
  capacity: Resources;
  readonly joinUs: number;
}

function kindOf({ capacity }: LoggedWorker): string {
  return `${capacity.cores} ${capacity.gpus}`;
}

/** A worker that comes after a like one has left takes its place, so that turnover does not swell the cluster. */
function seatsOf(workers: readonly LoggedWorker[]): Seat[] {
  const departures = new Map<string, LoggedWorker[]>();
  for (const worker of workers.filter(({ leaveUs }) => leaveUs !== NONE).sort((a, b) => b.leaveUs - a.leaveUs)) {
    append(departures, kindOf(worker), worker);
  }
  const seats = new Map<LoggedWorker | undefined, Seat>();
  for (const worker of workers) {
    const { capacity, joinUs } = worker;
    const departed = departures.get(kindOf(worker)) ?? [];
    const vacated = (departed.at(-1)?.leaveUs ?? Infinity) <= joinUs ? seats.get(departed.pop()) : undefined;
    const seat = vacated ?? { capacity, joinUs };
    seat.capacity = {
      ...capacity,
      memoryBytes: Math.max(capacity.memoryBytes, seat.capacity.memoryBytes),
      diskBytes: Math.max(capacity.diskBytes, seat.capacity.diskBytes),
    };
    seats.set(worker, seat);
  }
  return [...new Set(seats.values())];
}

/** The log's own workers, as a scenario writes them. Their disks are a limit only if tasks ask for disk. */
export function loggedCluster(history: History, hasDisks: boolean): ImportedWorkload['standalone'] {
  const firstSubmitUs = history.tasks[0]?.submitUs ?? 0;
  const sized = history.workers.filter(({ capacity }) => capacity.cores > 0);
  const groups = new Map<string, { count: number }>();
  for (const { capacity, joinUs } of seatsOf(sized)) {
    const kind = {
      cores: capacity.cores,
      ...(capacity.memoryBytes === Infinity ? {} : { memory: capacity.memoryBytes }),
      ...(capacity.diskBytes === Infinity || !hasDisks ? {} : { disk: capacity.diskBytes }),
      ...(capacity.gpus === 0 ? {} : { gpus: capacity.gpus }),
      ...(joinUs <= firstSubmitUs ? {} : { joinAt: `${joinUs}us` }),
    };
    getOrCreate(groups, JSON.stringify(kind), () => ({ count: 0, ...kind })).count += 1;
  }
  const departed = sized.filter(({ leaveUs }) => leaveUs !== NONE).length;
  const loss = `The loss of ${counted(departed, 'worker')} is not replayed, nor the coming of any replacement.`;
  return { keys: { cluster: { workers: [...groups.values()] } }, notes: departed === 0 ? [] : [loss] };
}
