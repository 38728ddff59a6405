import type { Outcome, TransferFailure } from '../../../../src/protocol/reasons.js';
import type { WorkerHost } from '../../../world/worker-host.js';
import type { Dialect } from '../dialect.js';
import { EPOCH_US, hostnameOf, TRANSFER_PORT, wholeMebibytes, workerIdOf } from '../names.js';

/** The lines that a `vine_worker` sends. */

/** What a worker declares for a resource that the scenario does not limit: a pebibyte. */
const UNLIMITED_MIB = 1 << 30;
/** A regular file that all may read, which a worker before 7.17 reports where the time of its last change belongs. */
const FILE_MODE = 0o100644;
export const FILE_TYPES = { none: 0, local: 1, url: 2 } as const;

/** TaskVine's result and the process's exit code. Any other outcome is a forsaken attempt. */
const CODES: Readonly<Partial<Record<Outcome, string>>> = {
  success: '0 0',
  'task-failed': '0 1',
  'disk-full': '0 1',
  'time-limit': '56 9',
};
const FORSAKEN = '40 1';

/** From the start of a process or transfer to its end. */
export interface Span {
  readonly startUs: number;
  readonly endUs: number;
}

function epochSeconds(timeUs: number): number {
  return Math.floor((EPOCH_US + timeUs) / 1_000_000);
}

function declared(bytes: number): number {
  return bytes === Infinity ? UNLIMITED_MIB : wholeMebibytes(bytes);
}

export function aliveLines({ config: { capacity } }: WorkerHost, lastVineId: number): string {
  const { cores, memoryBytes, diskBytes, gpus } = capacity;
  const resources = `cores ${cores}\nmemory ${declared(memoryBytes)}\ndisk ${declared(diskBytes)}\ngpus ${gpus}`;
  return `alive\nresources\n${resources}\nworkers 1\ntag ${lastVineId}\nend\n`;
}

export function greetingLines(host: WorkerHost, { protocol, version }: Dialect): string {
  return [
    `taskvine ${protocol} ${hostnameOf(host)} Linux x86_64 ${version}`,
    `info worker-id ${workerIdOf(host)}`,
    ...host.config.features.map((feature) => `feature ${encodeURIComponent(feature)}`),
    `transfer-port ${TRANSFER_PORT}`,
    'info worker-end-time 0',
    aliveLines(host, 0),
  ].join('\n');
}

export function resultLine(vineId: number, outcome: Outcome, span: Span, { holdsResults }: Dialect): string {
  const codes = CODES[outcome] ?? FORSAKEN;
  const times = `${EPOCH_US + span.startUs} ${EPOCH_US + span.endUs}`;
  return holdsResults ? `result ${codes} 0 ${times} ${vineId}\n` : `complete ${codes} 0 0 ${times} 0 ${vineId}\n`;
}

export interface Arrival extends Span {
  readonly name: string;
  readonly type: number;
  /** The cache level that the manager asked for. A task's output has 0. */
  readonly level: number;
  readonly bytes: number;
  readonly modifiedAt?: number;
  /** The manager's id of the transfer, if there was one. */
  readonly uuid: string | undefined;
}

export function cacheUpdateLine(
  { name, type, level, bytes, modifiedAt, uuid = 'X', ...span }: Arrival,
  dialect: Dialect,
): string {
  const stamp = dialect.confirmsPuts ? (modifiedAt ?? epochSeconds(span.endUs)) : FILE_MODE;
  const times = `${span.endUs - span.startUs} ${EPOCH_US + span.startUs}`;
  return `cache-update ${name} ${type} ${level} ${bytes} ${stamp} ${times} ${uuid}\n`;
}

export function cacheInvalidLines(name: string, cause: TransferFailure, uuid: string | undefined): string {
  const message = `${cause}\n`;
  return `cache-invalid ${name} ${message.length}${uuid === undefined ? '' : ` ${uuid}`}\n${message}`;
}

export function fileLine(name: string, bytes: number, nowUs: number): string {
  return `file ${name} ${bytes} 0644 ${epochSeconds(nowUs)}\n`;
}

export function noSuchFileLine(name: string): string {
  return `error ${name} 2\n`;
}
