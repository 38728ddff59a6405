import type { FileId, TaskId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import type { FileSpec, TaskSpec } from '../../../src/protocol/task.js';
import { commandLineOf, modificationTimeOf, urlOf, wholeMebibytes } from './names.js';

/** What python/clustersim/taskvine/driver.py is told, and what it tells. */

export interface DriverSetup {
  readonly seed: number;
  readonly epochUs: number;
  readonly startUs: number;
  readonly tune: Readonly<Record<string, number>>;
  /** The end of the name of one of the constants `VINE_SCHEDULE_*`. */
  readonly scheduler: string | null;
  readonly maxForsaken: number | null;
}

export type DriverCommand =
  | {
      readonly kind: 'declare';
      readonly file: FileId;
      readonly type: 'input' | 'url' | 'temp' | 'returned';
      readonly bytes: number;
      readonly modifiedAt: number;
      readonly url: string;
    }
  | {
      readonly kind: 'submit';
      readonly task: TaskId;
      readonly line: string;
      readonly cores: number;
      readonly gpus: number;
      readonly memoryMiB: number;
      readonly diskMiB: number;
      readonly priority: number;
      readonly features: readonly string[];
      readonly inputs: readonly FileId[];
      readonly outputs: readonly FileId[];
    }
  | { readonly kind: 'cancel'; readonly task: TaskId }
  | { readonly kind: 'drain'; readonly hostname: string }
  | { readonly kind: 'finish' };

export interface DriverNews {
  readonly unknownSettings?: readonly string[];
  /** Each task, with the id that the manager gave it. */
  readonly submitted?: readonly (readonly [TaskId, number])[];
}

export function declaration({ id, bytes, producer, returned }: FileSpec, isUrl: boolean): DriverCommand {
  const fromOutside = isUrl ? 'url' : 'input';
  const made = returned ? 'returned' : 'temp';
  const type = producer === NONE ? fromOutside : made;
  return { kind: 'declare', file: id, type, bytes, modifiedAt: modificationTimeOf(id), url: urlOf(id) };
}

export function submission(task: TaskId, spec: TaskSpec): DriverCommand {
  return {
    kind: 'submit',
    task,
    line: commandLineOf(task),
    cores: spec.cores,
    gpus: spec.gpus,
    memoryMiB: wholeMebibytes(spec.memoryBytes),
    diskMiB: wholeMebibytes(spec.diskBytes),
    priority: spec.priority,
    features: spec.features,
    inputs: spec.inputs.map(({ id }) => id),
    outputs: spec.outputs.map(({ id }) => id),
  };
}
