import { NONE } from '../../../../src/protocol/ids.js';
import type { Resources } from '../../../../src/protocol/task.js';
import { LIMITS } from '../../../input/limits.js';
import type { TraceReason } from '../../../trace/record.js';
import { BadLine, parseObject } from '../line-reading.js';

/** What TaskVine calls a megabyte. */
export const BYTES_PER_MB = 1 << 20;

/** Starts a comment in which an exported log keeps what the format has no place for. */
export const OWN_COMMENT = '# clustersim';

export const UNKNOWN_KIND = 'is of an unknown kind';

/** A record's words, after its time and process id. */
export type Words = readonly (string | undefined)[];

/** The results of TaskVine and of Work Queue that have a reason of their own. Any other is the task's failure. */
const OUTCOMES: ReadonlyMap<string, TraceReason> = new Map([
  ['FORSAKEN', 'forsaken'],
  ['INPUT_MISSING', 'input-missing'],
  ['INPUT_MISS', 'input-missing'],
  ['FIXED_LOCATION_MISSING', 'input-missing'],
  ['CANCELLED', 'cancelled'],
  ['MAX_WALL_TIME', 'time-limit'],
  ['MAX_END_TIME', 'time-limit'],
  ['END_TIME', 'time-limit'],
  ['TASK_TIMEOUT', 'time-limit'],
  ['SANDBOX_EXHAUSTION', 'disk-full'],
  ['DISK_FULL', 'disk-full'],
  ['DISK_ALLOC_FULL', 'disk-full'],
  ['OUTPUT_TRANSFER_ERROR', 'retrieval-failed'],
]);

/** Whether a worker made this file for itself, as by unpacking an archive. */
export function isMadeByMiniTask(name: string): boolean {
  return /^task-(rnd|md5)-/.test(name);
}

/** A record's JSON object, which maps each key to `[value, "unit"]`. */
export class Quantities {
  private readonly values: Readonly<Record<string, unknown>>;

  constructor(text: string | undefined) {
    this.values = parseObject(text);
  }

  /** `NONE` for an instant that is absent or 0. */
  epochUs(key: string): number {
    return Math.round(this.get(key, Number.MAX_SAFE_INTEGER / 1e6) * 1e6) || NONE;
  }

  resources(): Resources {
    return {
      cores: Math.ceil(this.get('cores', LIMITS.cores)),
      memoryBytes: this.bytes('memory'),
      diskBytes: this.bytes('disk'),
      gpus: Math.ceil(this.get('gpus', LIMITS.cores)),
    };
  }

  private bytes(key: string): number {
    return Math.round(this.get(key, Number.MAX_SAFE_INTEGER / BYTES_PER_MB) * BYTES_PER_MB);
  }

  /** A negative value stands for none. */
  private get(key: string, most: number): number {
    const entry = this.values[key] ?? 0;
    const value: unknown = Array.isArray(entry) ? entry[0] : entry;
    if (typeof value !== 'number' || value > most) {
      throw new BadLine(`"${key}" is not a number in range`);
    }
    return Math.max(0, value);
  }
}

export function amount(text: string | undefined, what: string): number {
  const value = Number(text);
  if (!(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    throw new BadLine(`the ${what} is missing or not a number`);
  }
  return value;
}

export function word(text: string | undefined, what: string): string {
  if (text === undefined) {
    throw new BadLine(`the ${what} is missing`);
  }
  return text;
}

/** SUCCESS says only that the command ran to its end, whatever it exited with. */
export function outcomeOf(result: string | undefined, exitCode: string | undefined): TraceReason {
  const name = word(result, 'result').toUpperCase();
  // Until 2019, Work Queue wrote no exit code.
  const isClean = exitCode?.startsWith('{') || amount(exitCode, 'exit code') === 0;
  return name === 'SUCCESS' && isClean ? 'success' : (OUTCOMES.get(name) ?? 'task-failed');
}
