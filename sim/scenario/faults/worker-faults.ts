import * as z from 'zod';
import type { Place } from '../../input/data-document.js';
import { names, onDemand, period, time } from '../../input/fields.js';
import { quote } from '../../input/quote.js';
import { MANAGER_FAULT_KINDS } from '../part.js';
import { share, timing } from './common-keys.js';
import { type Directory, RACKS, WORKERS, WORKERS_OR_MANAGER } from './directory.js';
import { type Aim, aimAt, type UntimedFault } from './targets.js';

const LARGEST_SLOWDOWN = 1_000_000;

const onWorkers = timing.extend({ worker: names.optional(), rack: names.optional() });

export const workerFault = onDemand(() =>
  z.discriminatedUnion('kind', [
    onWorkers.extend({ kind: z.literal('crash'), silent: z.boolean().default(false) }),
    onWorkers.extend({ kind: z.enum(['pause', 'join', 'drain', 'disk-full']) }),
    onWorkers.extend({ kind: z.literal('slow'), factor: z.number().gt(1).max(LARGEST_SLOWDOWN) }),
    onWorkers.extend({ kind: z.literal('idle-exit'), idle: period }),
    onWorkers.extend({ kind: z.literal('fail-tasks'), share, failAfter: time.prefault(0) }),
  ]),
);

type WorkerFaultKeys = z.output<typeof workerFault>;

export type WorkerEffect =
  | { readonly kind: 'crash'; readonly silent: boolean }
  | { readonly kind: 'pause' }
  | { readonly kind: 'slow'; readonly factor: number }
  /** The worker is absent from the start of the run until the fault fires. */
  | { readonly kind: 'join' }
  | { readonly kind: 'drain' }
  | { readonly kind: 'idle-exit'; readonly idleUs: number }
  /** A `share` of the processes that start fail `afterUs` in, or at their end if that is sooner. */
  | { readonly kind: 'fail-tasks'; readonly share: number; readonly afterUs: number }
  | { readonly kind: 'disk-full' };

function effectOf(keys: WorkerFaultKeys): WorkerEffect {
  switch (keys.kind) {
    case 'crash':
      return { kind: keys.kind, silent: keys.silent };
    case 'slow':
      return { kind: keys.kind, factor: keys.factor };
    case 'idle-exit':
      return { kind: keys.kind, idleUs: keys.idle };
    case 'fail-tasks':
      return { kind: keys.kind, share: keys.share, afterUs: keys.failAfter };
    default:
      return { kind: keys.kind };
  }
}

function aimOf({ kind, worker, rack }: WorkerFaultKeys, directory: Directory, place: Place): Aim {
  if (worker !== undefined && rack !== undefined) {
    throw place.at('rack').error('"rack" cannot stand beside "worker"', 'Keep one, or write two faults.');
  }
  if (worker !== undefined) {
    const takesManager = MANAGER_FAULT_KINDS.some((managerKind) => managerKind === kind);
    return aimAt(worker, takesManager ? WORKERS_OR_MANAGER : WORKERS, directory, place.at('worker'));
  }
  if (rack !== undefined) {
    return aimAt(rack, RACKS, directory, place.at('rack'));
  }
  throw place.error(`nothing says which host this ${kind} fault applies to`, 'Add "worker" or "rack".');
}

function checkJoin({ targets, pick }: Aim, directory: Directory, place: Place): void {
  if (pick !== 'each') {
    throw place.error(`a join cannot take "${pick}"`, 'Name the workers, as they are absent from the start.');
  }
  for (const host of targets.flatMap(({ hosts }) => hosts)) {
    const worker = directory.cluster.workers[host];
    if (worker?.elasticity !== undefined) {
      throw place.error(`${quote(worker.name)} is elastic, and joins when the pool asks`, 'Name a fixed worker.');
    }
    if (worker !== undefined && worker.joinAtUs > 0) {
      throw place.error(`${quote(worker.name)} already has a "joinAt"`, 'Remove that, or this fault.');
    }
  }
}

export function buildWorkerFault(keys: WorkerFaultKeys, directory: Directory, place: Place): UntimedFault {
  const aim = aimOf(keys, directory, place);
  if (keys.kind === 'join') {
    checkJoin(aim, directory, place.at(keys.worker === undefined ? 'rack' : 'worker'));
  }
  return { effect: effectOf(keys), ...aim };
}
