import type { HostId, TaskId } from '../../../src/protocol/ids.js';
import { MANAGER } from '../../../src/protocol/ids.js';
import type { ClientEffect } from './client-faults.js';
import type { LinkEffect } from './link-faults.js';
import type { MessageEffect } from './message-faults.js';
import type { WorkerEffect } from './worker-faults.js';

/** What a fault treats as one: a worker, the manager, a rack, or the hosts on one side of a partition. */
export interface Target {
  readonly hosts: readonly HostId[];
  /** `NONE` unless it is a rack. */
  readonly rack: number;
}

/** Each field that is given must match. */
export interface Filter {
  readonly from: ReadonlySet<HostId> | undefined;
  readonly to: ReadonlySet<HostId> | undefined;
  /** Matches either end of a message or transfer, and the worker of any other event. */
  readonly worker: ReadonlySet<HostId> | undefined;
  readonly task: TaskId | undefined;
  /** Which match counts, from 1. */
  readonly nth: number;
}

export interface EventTiming {
  readonly kind: 'event';
  /** One of `TRIGGER_EVENTS`, or a type of message that a system names. */
  readonly event: string;
  readonly filter: Filter;
  readonly delayUs: number;
}

/** Each target fails on its own, after exponential times between `fromUs` and `untilUs`. */
export interface RandomTiming {
  readonly kind: 'random';
  readonly fromUs: number;
  readonly untilUs: number;
  readonly meanUpUs: number;
  /** Without it, each failure lasts the fault's `forUs`. */
  readonly meanDownUs: number | undefined;
}

type Timing = { readonly kind: 'at'; readonly atUs: number } | EventTiming | RandomTiming;

/** Which traffic of a target is meant. */
export interface Route {
  /** The hosts at the far end; without them, every host outside the target. */
  readonly peers: ReadonlySet<HostId> | undefined;
  readonly direction: 'out' | 'in' | 'both';
}

export type Effect = WorkerEffect | LinkEffect | MessageEffect | ClientEffect;

export interface Fault {
  readonly effect: Effect;
  /** Message and client faults have one target, with no hosts. */
  readonly targets: readonly Target[];
  /** Every target, one at random, or the one with the worker of the event that set the fault off. */
  readonly pick: 'each' | 'any' | 'trigger';
  readonly timing: Timing;
  /** How long it lasts; or, for a worker that it ends, how long until that returns. Infinity for good. */
  readonly forUs: number;
  /** The run may meet its expectation though this fault never fired. */
  readonly isOptional: boolean;
}

export function mayCrashManager(faults: readonly Pick<Fault, 'effect' | 'targets'>[]): boolean {
  return faults.some(
    ({ effect, targets }) => effect.kind === 'crash' && targets.some(({ hosts }) => hosts.includes(MANAGER)),
  );
}
