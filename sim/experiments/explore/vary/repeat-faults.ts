import type { DataObject } from '../../../input/data-document.js';
import { valueAt } from '../../../input/data-document.js';
import type { EventCounts } from '../baseline.js';
import type { FaultKeys } from '../schedule/aim.js';
import { EVENTS_WITH_WORKER } from '../schedule/aim.js';
import { isForGood } from '../schedule/host-faults.js';
import { writeTime } from '../shrink/amounts.js';
import { prefixOfCopy } from './repeat.js';
import { laterBy, withEdited } from './source-keys.js';

/** Of a fault that follows one task wherever and whenever it runs, and that ends. */
export function isTiedToTask(fault: FaultKeys): boolean {
  const task = fault.on === undefined && fault.at === undefined ? fault.task : valueAt(fault, ['on', 'task']);
  return task !== undefined && !isForGood(fault);
}

function withTasksOfCopy(fault: FaultKeys, copy: number): FaultKeys {
  const renamed = (keys: unknown): DataObject =>
    withEdited(keys as DataObject, ['task'], (task) => prefixOfCopy(copy) + task);
  return withEdited(renamed(fault), ['on'], renamed);
}

/** For a fault that is tied to a task, where copies overlap and so may each run elsewhere. */
export function followingCopy(fault: FaultKeys, copy: number): FaultKeys {
  const event = String(valueAt(fault, ['on', 'event']));
  const follows = EVENTS_WITH_WORKER.has(event) && fault.worker !== 'manager' && fault.nth === undefined;
  return withTasksOfCopy(follows ? withEdited(fault, ['worker', 'link'], () => 'trigger') : fault, copy);
}

/** A run that is to come again and again, each time on a cluster that has come to rest. */
export interface Episode {
  readonly periodUs: number;
  readonly events: Readonly<EventCounts>;
}

/** For any fault, where each copy runs as the first did. What lasted for good now ends in time for the next. */
export function inEpisode(fault: FaultKeys, copy: number, { periodUs, events }: Episode): FaultKeys {
  const on = fault.on as { readonly event: string; readonly nth?: number; readonly task?: string } | undefined;
  const isEndless =
    isForGood(fault) || (fault.for === undefined && ['bandwidth', 'latency'].includes(String(fault.kind)));
  const copied = { ...withTasksOfCopy(fault, copy), ...(isEndless && { for: writeTime(periodUs / 2) }) };
  if (on === undefined) {
    return { ...copied, at: laterBy(fault.at, copy * periodUs) };
  }
  const nth = (on.nth ?? 1) + copy * (events[on.event] ?? 0);
  return on.task === undefined ? { ...copied, on: { ...on, nth } } : copied;
}
