import type { DataObject, Place } from '../../input/data-document.js';
import type { LeftOut } from '../readers/job-log.js';
import type { TaskList } from './listed-tasks.js';
import type { DeclaredFile } from './source-schema.js';

/** What a reader makes of a workload file. Building never changes it, so one may serve many runs. */
export interface ImportedWorkload extends TaskList {
  /** The inputs that no task produces. */
  readonly files: readonly DeclaredFile[];
  readonly filesPlace: Place;
  /** How long each task waited on the real system, if the file is a log. A log's pools are its users. */
  readonly recordedWaitsUs?: readonly (number | undefined)[];
  readonly leftOut?: readonly LeftOut[];
  /** What the reader assumed, changed or left out. */
  readonly notes: readonly string[];
  /** How the file runs when given alone: a scenario's keys other than `workload`, and what they assume. */
  readonly standalone: { readonly keys: DataObject; readonly notes: readonly string[] };
}

/** The same work submitted `delayUs` later, with `prefix` before the name of every task and file. */
export function shifted(imported: ImportedWorkload, prefix: string, delayUs: number): ImportedWorkload {
  if (prefix === '' && delayUs === 0) {
    return imported;
  }
  const rename = (name: string): string => prefix + name;
  return {
    ...imported,
    files: imported.files.map((file) => ({ ...file, name: rename(file.name) })),
    tasks: imported.tasks.map((task) => ({
      ...task,
      id: rename(task.id),
      at: (task.at ?? 0) + delayUs,
      cancelAt: task.cancelAt === undefined ? undefined : task.cancelAt + delayUs,
      inputs: task.inputs?.map(rename),
      after: task.after?.map(rename),
      afterFailure: task.afterFailure?.map(rename),
      afterEnd: task.afterEnd?.map(rename),
      outputs: task.outputs?.map((output) => ({ ...output, name: rename(output.name) })),
    })),
  };
}
