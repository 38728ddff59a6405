import type { Resources } from '../../../../src/protocol/task.js';
import { append } from '../../../../src/support/maps.js';
import type { LoggedTask } from '../history.js';
import { byWorker, type Holding, holdingsOf, peakUse } from '../peak-use.js';

interface Call extends Holding {
  readonly task: LoggedTask;
}

/** What the libraries of one worker hold, and the calls that they ran. */
interface Host {
  readonly held: Resources;
  readonly calls: readonly Call[];
}

function hasNoShare({ attempt: { share } }: Holding): boolean {
  return share.cores === 0 && share.gpus === 0 && share.memoryBytes === 0;
}

function heldBy(libraries: readonly Holding[]): Resources {
  const most = (key: keyof Resources): number => peakUse(libraries, ({ share }) => share[key]);
  return { cores: most('cores'), memoryBytes: most('memoryBytes'), diskBytes: most('diskBytes'), gpus: most('gpus') };
}

/** Whether a call was ready, and was sent only once another had ended. */
function wasFull({ calls }: Host): boolean {
  const freesUs = calls.map(({ freedUs }) => freedUs).sort((a, b) => a - b);
  let freed = 0;
  return calls
    .toSorted((a, b) => a.attempt.sentUs - b.attempt.sentUs)
    .some(({ task, attempt }) => {
      while ((freesUs[freed] ?? Infinity) <= attempt.sentUs) {
        freed += 1;
      }
      return attempt === task.attempts[0] && task.eligibleUs < (freesUs[freed - 1] ?? -Infinity);
    });
}

function shareOut(hosts: readonly Host[]): void {
  const mostAtOnce = hosts.reduce(
    (most, { calls }) =>
      Math.max(
        most,
        peakUse(calls, () => 1),
      ),
    1,
  );
  const wereFull = hosts.some(wasFull);
  for (const { held, calls } of hosts) {
    for (const { task, attempt } of calls) {
      // Unless the log shows the limit, a library has TaskVine's default of a slot for each core.
      const slots = Math.max(mostAtOnce, wereFull ? 1 : Math.floor(held.cores / (task.request.cores || 1)));
      attempt.share = {
        cores: Math.floor(held.cores / slots),
        memoryBytes: Math.floor(held.memoryBytes / slots),
        diskBytes: Math.floor(held.diskBytes / slots),
        gpus: Math.ceil(held.gpus / slots),
      };
    }
  }
}

/**
 * A function call is logged with no resources, since its library holds them. This gives each call one slot's part of
 * what the libraries on its worker hold. Libraries of one size are taken to have as many slots.
 */
export function shareLibraries(libraries: readonly Holding[], tasks: readonly LoggedTask[]): void {
  const callsByWorker = byWorker(
    tasks.flatMap((task) => holdingsOf([task]).flatMap((holding) => (hasNoShare(holding) ? { ...holding, task } : []))),
  );
  const hostsBySize = new Map<string, Host[]>();
  for (const [worker, own] of byWorker(libraries)) {
    const held = heldBy(own);
    append(hostsBySize, `${held.cores} ${held.gpus}`, { held, calls: callsByWorker.get(worker) ?? [] });
  }
  for (const hosts of hostsBySize.values()) {
    shareOut(hosts);
  }
}
