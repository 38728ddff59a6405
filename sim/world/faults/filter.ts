import type { HostId, TaskId } from '../../../src/protocol/ids.js';
import type { Filter } from '../../scenario/faults/fault.js';

/** Whether something between two hosts, or on one, passes the filter. Counting to the nth is the caller's job. */
export function passes(filter: Filter, from: HostId, to: HostId, task: TaskId): boolean {
  return (
    (filter.from?.has(from) ?? true) &&
    (filter.to?.has(to) ?? true) &&
    (filter.worker === undefined || filter.worker.has(from) || filter.worker.has(to)) &&
    (filter.task === undefined || filter.task === task)
  );
}
