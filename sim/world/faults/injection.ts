import type { HostId, TaskId } from '../../../src/protocol/ids.js';
import type { RandomStream } from '../../engine/random.js';
import type { Target } from '../../scenario/faults/fault.js';

/** One message, process or write that a fault has affected. */
export interface Hit {
  readonly host: HostId;
  readonly peer?: HostId;
  readonly task?: TaskId;
  /** Its type. */
  readonly message?: string;
  /** For a message that still arrives. */
  readonly arrivesUs?: number;
}

/** One fault at work on one target. */
export interface Injection {
  readonly target: Target;
  readonly random: RandomStream;
  /** From here on it counts as firing with each hit, and not by having begun. */
  awaitHits(): void;
  hit(hit: Hit): void;
  /** Calls `repair` when the fault's time is up, counted from now; or never, for a fault that lasts. */
  endWith(repair: () => void): void;
  /** The fault is over, with nothing to repair. */
  end(): void;
}

export type ApplyEffect = (injection: Injection) => void;
