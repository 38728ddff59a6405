import type { DataObject, Place } from '../../input/data-document.js';
import { valueAt } from '../../input/data-document.js';
import type { Workload } from '../workload/workload.js';

/** The keys that put another scheduler in the place of the site's own. */
const OTHER_SCHEDULERS = [
  'system',
  'scheduler.queue',
  'scheduler.placement',
  'parts.manager',
  'parts.queue',
  'parts.placement',
];

/** Nothing if the site's own policies are to schedule its jobs. */
export function otherSchedulerIn(data: DataObject): string | undefined {
  return OTHER_SCHEDULERS.find((path) => valueAt(data, path.split('.')) !== undefined);
}

export function refuseFiles({ files }: Workload, place: Place): void {
  if (files.length > 0) {
    const hint = 'Remove the files, or set "scheduler.queue" to run our own scheduler on its nodes.';
    throw place.error('a Slurm site does not move files between its nodes', hint);
  }
}
