// What a system in JavaScript is written against. Times are in milliseconds, on the clock of `performance.now()`.
import type { SchedulerMove, SchedulerTask } from '../../plugins/wire/protocol.js';

/** What all hosts know from the start. */
export interface SystemSetup {
  readonly seed: number;
  /** The scenario's `system.options`. */
  readonly options: Readonly<Record<string, unknown>>;
  /** The scenario's `scheduler.retry.maxFailures`. */
  readonly retries: number;
  readonly managers: readonly string[];
  readonly workers: readonly string[];
}

export interface Message {
  readonly type: string;
  readonly data: unknown;
  /** A host's name, or `user` for the requests `submit`, `cancel`, `release` and `drain`. */
  readonly sender: string;
}

/** The `data` of a `submit`. */
export interface Submission {
  readonly tasks: readonly string[];
  readonly spec: SchedulerTask;
}

/** Aborting rejects the promise with the signal's reason. */
export interface Abortable {
  readonly signal?: AbortSignal;
}

/** One end of an ordered, reliable connection. Once it has ended, its errors have the name `ConnectionClosed`. */
export interface Connection {
  readonly peer: string;
  /** Why it has ended, once it has. */
  readonly cause: 'closed' | 'refused' | 'reset' | 'timeout' | undefined;
  /** Sends JSON data. Faults can select the message by `type` and by `task`. */
  send(type: string, data?: unknown, task?: string): void;
  /** Rejects after the last message. */
  receive(options?: Abortable): Promise<Message>;
  /** What has been sent still arrives. */
  close(): void;
}

/** One incarnation of one host. */
export interface Host {
  readonly name: string;
  readonly role: 'manager' | 'worker' | 'client';
  readonly cores: number;
  /** How often this host has started before. */
  readonly incarnation: number;
  /** The entries that earlier incarnations appended and synced. */
  readonly log: readonly unknown[];
  /** The files that they left. */
  readonly files: readonly string[];
  readonly setup: SystemSetup;
  /** Sends JSON data. A fault may lose, delay, repeat or reorder it, and select it by `type` and by `task`. */
  send(to: string, type: string, data?: unknown, task?: string): void;
  /** The next message from `send`, or request from the user. */
  receive(options?: Abortable): Promise<Message>;
  listen(port: number, handler: (connection: Connection) => unknown): void;
  unlisten(port: number): void;
  /** Rejects if it is refused or times out. */
  connect(to: string, port: number): Promise<Connection>;
  /** Runs a task on this worker. Gives `success`, `task-failed` or `disk-full`. Aborting kills the process. */
  run(task: string, options?: Abortable): Promise<string>;
  /** Copies a file to this host. Gives `success` or the failure. Aborting ends the transfer. */
  fetch(file: string, source?: string, options?: Abortable): Promise<string>;
  delete(file: string): void;
  /** Adds JSON data to the host's log. A crash loses what came after the last `sync`. */
  append(entry: unknown): void;
  sync(): void;
  move(task: string, to: SchedulerMove['to'], reason?: SchedulerMove['reason'], triesLeft?: number): void;
  /** Reports that this manager owns the task: until it crashes or disclaims it, or its lease ends. */
  claim(task: string, untilMs?: number): void;
  disclaim(task: string): void;
  reportSize(label: string, size: number, cap?: number): void;
  /** How much of something this host has in use, and how much it may have. Reports draw it; no check reads it. */
  reportGauge(label: string, value: number, limit?: number): void;
  /** Ends this incarnation. Nothing that it does from here on has any effect. */
  exit(restartAfterMs?: number): void;
  /** Ends the run as bad input: the system does not support this scenario. */
  refuse(message: string): void;
  /** If this incarnation lives to the end of the run, it is told why that stopped. What it throws is a violation. */
  atEnd(check: (stoppedBy: string) => void): void;
}

/** A module's default export is one of these, or a function that makes one from a `SystemSetup`. */
export interface System {
  manager(host: Host): unknown;
  worker(host: Host): unknown;
  /** Without one, the user's requests go to every manager. */
  client?(host: Host): unknown;
  /** A run in which nothing happens for twice as long has stalled. */
  readonly longestTimeoutMs: number;
  /** After so long without contact, a connection ends. */
  readonly connectionTimeoutMs?: number;
  /** The kinds of fault that it supports. By default, those that need no help from it and spare the managers. */
  readonly faults?: readonly string[];
  /** The safety rules that it does not promise to keep, each with the reason. */
  readonly waives?: Readonly<Record<string, string>>;
  readonly name?: string;
  readonly version?: string;
}
