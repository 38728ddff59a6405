import type { Dialect } from './dialect.js';
import type { DriverCommand, DriverNews, DriverSetup } from './driver-commands.js';

/** The real manager's process, as the simulation sees it. Its connections are numbered from 1, as they arrive. */

/** Something that it did. */
export type Action = { readonly timeUs: number } & (
  | { readonly kind: 'text'; readonly socket: number; readonly text: string }
  | { readonly kind: 'close'; readonly socket: number }
  /** A line of its transactions log, without the time and the process id. */
  | { readonly kind: 'transaction'; readonly text: string }
);

/** What it did from its last resumption to its next wait. */
export interface Stretch {
  /** In order of time. */
  readonly actions: readonly Action[];
  readonly news: DriverNews;
  /** `idle` in its main loop, `blocked` on one worker, or `turn` when the driver asks for commands. */
  readonly waits: 'idle' | 'blocked' | 'turn';
  readonly sinceUs: number;
  readonly untilUs: number;
  readonly cpuMs: number;
}

/** Something that reaches one of its connections. */
export interface Delivery {
  readonly kind: 'open' | 'text' | 'zeros' | 'acknowledge' | 'close';
  readonly socket: number;
  /** The peer's address, the text, or a number of bytes. */
  readonly value: string | number;
}

export interface Resumption {
  readonly nowUs: number;
  /** Nothing will reach it before this time, so it may sit out earlier waits by itself. */
  readonly horizonUs: number;
  readonly deliveries: readonly Delivery[];
  /** Only a driver whose turn it is takes any. */
  readonly commands: readonly DriverCommand[];
  readonly hasMoreCommands: boolean;
}

/** A call throws a `SchedulerFault` if the manager has crashed or hangs. */
export interface RealManager {
  readonly dialect: Dialect;
  start(setup: DriverSetup): Stretch;
  resume(resumption: Resumption): Stretch;
  /** The transactions log does not say what a recovery task is for. */
  recoveryOf(vineId: number): { readonly commandLine: string; readonly cachedName: string };
  lastMessages(): readonly string[];
  /** Ends the process. Its logs are copied into the folder, if one is given. */
  close(logFolder: string | undefined): void;
}
