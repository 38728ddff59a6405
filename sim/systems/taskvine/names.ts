import type { FileId, HostId, TaskId, WorkerId } from '../../../src/protocol/ids.js';
import { MANAGER } from '../../../src/protocol/ids.js';
import type { WorkerHost } from '../../world/worker-host.js';

/** What things are called on the wire and in the manager's logs. Each name gives its id back. */

/** Time 0 on the manager's clock: the start of 2025. */
export const EPOCH_US = 1_735_689_600_000_000;
export const MANAGER_PORT = 9123;
export const TRANSFER_PORT = 1024;
const MEBIBYTE = 1 << 20;
/** 10.0.0.1. */
const FIRST_ADDRESS = 0x0a000001;
const WORKER_DIGITS = 24;
const INCARNATION_DIGITS = 8;
const EARLIEST_MODIFICATION = 1_000_000_000;

export function addressOf(worker: WorkerId): number {
  return FIRST_ADDRESS + worker;
}

export function urlOf(file: FileId): string {
  return `http://server/${file}`;
}

/** The host that serves a URL. The web server stands beside the manager. */
export function hostOfUrl(url: string): HostId {
  const octets = /^worker(?:ip)?:\/\/([\d.]+):/.exec(url)?.[1]?.split('.');
  return octets === undefined ? MANAGER : octets.reduce((sum, octet) => sum * 256 + Number(octet), 0) - FIRST_ADDRESS;
}

export function fileOfUrl(url: string): FileId {
  return Number(url.slice(url.lastIndexOf('/') + 1));
}

/** A machine that has restarted has a new name, so that an order to drain the old one does not reach it. */
export function hostnameOf({ config, incarnation }: WorkerHost): string {
  return `${encodeURIComponent(config.name)}${incarnation === 0 ? '' : `.${incarnation}`}`;
}

export function workerIdOf({ id, incarnation }: WorkerHost): string {
  return `worker-${id.toString(16).padStart(WORKER_DIGITS, '0')}${incarnation.toString(16).padStart(INCARNATION_DIGITS, '0')}`;
}

export function workerOfId(workerId: string): WorkerId {
  return Number.parseInt(workerId.slice('worker-'.length, -INCARNATION_DIGITS), 16);
}

export function commandLineOf(task: TaskId): string {
  return `task-${task}`;
}

export function taskOfCommandLine(line: string): TaskId {
  return Number(line.slice('task-'.length));
}

/** The manager sends an input before it says which it is, but for the time at which the file was last changed. */
export function modificationTimeOf(file: FileId): number {
  return EARLIEST_MODIFICATION + file;
}

export function fileOfModificationTime(seconds: number): FileId {
  return seconds - EARLIEST_MODIFICATION;
}

/** Rounded down for tasks and workers alike, so that what fits in bytes fits here. */
export function wholeMebibytes(bytes: number): number {
  return bytes === 0 ? 0 : Math.max(1, Math.floor(bytes / MEBIBYTE));
}
