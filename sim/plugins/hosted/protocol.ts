import type { DataObject } from '../../input/data-document.js';
import type { StopReason } from '../../trace/record.js';
import type { CloseCause } from '../../world/connections.js';
import type { SchedulerMove, SchedulerTask } from '../wire/protocol.js';

/** Within a version, inputs and keys may be added, and nothing else changes. */
export const HOST_PROTOCOL = 1;

interface HostDescription {
  readonly name: string;
  readonly role: 'manager' | 'worker' | 'client';
  /** One way, between it and `manager`. */
  readonly latencyUs: number;
  /** A worker's. Null is unlimited. */
  readonly cores?: number;
  readonly memoryBytes?: number | null;
  readonly diskBytes?: number | null;
  readonly gpus?: number;
  readonly features?: readonly string[];
}

/** The first line of a run. */
export interface HostStart {
  readonly kind: 'start';
  readonly protocol: number;
  readonly seed: number;
  readonly options: DataObject;
  /** How often the scenario has a failed task tried again. */
  readonly retries: number;
  /** Whether the scenario prices work, so that it is worth counting. */
  readonly countsWork: boolean;
  readonly hosts: readonly HostDescription[];
}

/** The answer to `start`: what a system says of itself. */
export interface Declaration {
  readonly protocol: number;
  readonly name?: string;
  readonly version?: string;
  readonly longestTimeoutUs: number;
  readonly connectionTimeoutUs?: number;
  /** Without a program on the client, the user's requests go to every manager. */
  readonly hasClient?: boolean;
  readonly faults?: readonly string[];
  /** The safety rules that it does not promise to keep, each with the reason. */
  readonly waives?: Readonly<Record<string, string>>;
}

export type UserRequest =
  | { readonly kind: 'submit'; readonly tasks: readonly string[]; readonly spec: SchedulerTask }
  | { readonly kind: 'release'; readonly tasks: readonly string[] }
  | { readonly kind: 'cancel'; readonly task: string };

export type ProgramInput =
  | UserRequest
  | {
      readonly kind: 'boot';
      readonly incarnation: number;
      readonly log: readonly unknown[];
      readonly files: readonly string[];
    }
  | { readonly kind: 'halt' | 'pause' | 'resume' | 'drain' }
  | { readonly kind: 'message'; readonly from: string; readonly type: string; readonly data: unknown }
  | { readonly kind: 'connection'; readonly connection: number; readonly from: string; readonly port: number }
  | { readonly kind: 'connected'; readonly connection: number }
  | { readonly kind: 'data'; readonly connection: number; readonly type: string; readonly data: unknown }
  | { readonly kind: 'closed'; readonly connection: number; readonly cause: CloseCause }
  | { readonly kind: 'process-ended'; readonly process: number; readonly outcome: string }
  | { readonly kind: 'fetch-ended'; readonly transfer: number; readonly outcome: string };

export type TurnInput =
  | (ProgramInput & { readonly host: string })
  | { readonly kind: 'end'; readonly host?: undefined; readonly stoppedBy: StopReason };

interface Content {
  readonly type: string;
  readonly data?: unknown;
  readonly task?: string;
}

export type ProgramOutput = { readonly host: string } & (
  | ({ readonly kind: 'send'; readonly to: string } & Content)
  | { readonly kind: 'listen' | 'unlisten'; readonly port: number }
  | { readonly kind: 'connect'; readonly connection: number; readonly to: string; readonly port: number }
  | ({ readonly kind: 'write'; readonly connection: number; readonly delivered?: boolean } & Content)
  | { readonly kind: 'close'; readonly connection: number }
  | { readonly kind: 'start-process'; readonly process: number; readonly task: string }
  | { readonly kind: 'kill-process'; readonly process: number }
  | { readonly kind: 'fetch'; readonly transfer: number; readonly file: string; readonly source: string }
  | { readonly kind: 'abort-fetch'; readonly transfer: number }
  | { readonly kind: 'delete-file'; readonly file: string }
  | { readonly kind: 'append'; readonly entry?: unknown }
  | { readonly kind: 'sync' }
  | ({ readonly kind: 'move' } & SchedulerMove)
  | { readonly kind: 'claim' | 'disclaim'; readonly task: string; readonly untilUs?: number }
  | { readonly kind: 'work'; readonly label: string; readonly steps: number }
  | { readonly kind: 'size'; readonly label: string; readonly size: number; readonly cap?: number }
  | { readonly kind: 'gauge'; readonly label: string; readonly value: number; readonly limit?: number }
  | { readonly kind: 'exit'; readonly restartAfterUs?: number }
  | { readonly kind: 'refuse'; readonly message: string }
  | {
      readonly kind: 'error';
      readonly message: string;
      readonly place?: string;
      readonly traceback?: readonly string[];
    }
);

/** All the inputs of one instant. */
export interface Turn {
  readonly nowUs: number;
  /** Nothing happens in the world before this time, so the programs may run their own timers up to it. */
  readonly untilUs: number;
  readonly inputs: readonly TurnInput[];
  /** If present, no fault will touch or wait for any other message before `untilUs`, so the peer may deliver it itself. */
  readonly watched?: { readonly hosts: readonly string[]; readonly types: readonly string[] } | undefined;
}

interface Moment {
  readonly nowUs: number;
  readonly outputs: readonly unknown[];
}

export interface TurnAnswer {
  /** The writes that the peer went past, in order. */
  readonly earlier?: readonly Moment[];
  /** The time that the programs have reached, at which the outputs take effect. */
  readonly nowUs?: number;
  /** When their next timer is due. */
  readonly wakeUs?: number;
  readonly outputs: readonly unknown[];
}

/** The programs of all the hosts of one run, however they are reached. Their answers are checked by the caller. */
export interface HostPeer {
  /** Answers with a `Declaration`. */
  start(start: HostStart): unknown;
  /** Answers with a `TurnAnswer`. What it throws is a finding. */
  turn(turn: Turn): unknown;
  /** The run is over, however it ended. */
  release(): void;
}
