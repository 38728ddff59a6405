import type { DataObject, DataPath } from '../../../input/data-document.js';
import type { Fault } from '../../../scenario/faults/fault.js';
import { RECOVERY_MARK } from '../../../trace/record.js';
import type { TraceEntry } from '../../../trace/trace-entry.js';
import { writeTime } from './amounts.js';
import { compact, faultsOf, without, withValue } from './draft.js';
import { type FaultInRun, faultInRun, hitMessages, occurrencesOf, TIMING_KEYS } from './explicit-faults.js';
import type { Search } from './search.js';
import { keepingTasks } from './tasks.js';

const MOST_ANCHORS = 6;
const MOST_ANCHORED_FAULTS = 6;
const MOST_SPLIT_MESSAGES = 200;
const EARLY_US = 1_000_000;
const MESSAGE_FAULTS: readonly unknown[] = ['drop', 'delay', 'repeat', 'reorder'];

/** A fault that follows a task wherever and whenever it runs. */
interface Anchored {
  readonly task: string;
  readonly keys: DataObject;
}

function eventOf({ kind, type, task }: TraceEntry): string | undefined {
  if (task === undefined || task.includes(RECOVERY_MARK)) {
    return undefined;
  }
  if (kind === 'message') {
    return type === 'dispatch' || type === 'result' ? type : undefined;
  }
  return kind === 'process-started' ? kind : undefined;
}

function workerOf({ worker, from, to }: TraceEntry): string | undefined {
  return worker ?? (from === 'manager' ? to : from);
}

/** For each task that the fault's worker had to do with, the fault as timed from its last event. The latest first. */
function anchorsOf({ keys, position, entries }: FaultInRun): Anchored[] {
  const start = entries.findIndex((entry) => entry.fault === position && entry.phase === 'began');
  const began = entries[start];
  if (began === undefined) {
    return [];
  }
  const targetKey = ['worker', 'link', 'hosts', 'rack'].find((key) => keys[key] !== undefined);
  const follows = targetKey !== undefined && targetKey !== 'hosts' && began.host !== 'manager';
  const isOnHost = (entry: TraceEntry): boolean => !follows || workerOf(entry) === began.host;
  const earlier = entries.slice(0, start).filter((entry) => eventOf(entry) !== undefined);
  const lastByTask = new Map(earlier.filter(isOnHost).map((entry) => [entry.task as string, entry]));
  return [...lastByTask]
    .sort(([, left], [, right]) => right.timeUs - left.timeUs)
    .map(([task, last]) => {
      const event = eventOf(last);
      const nth = earlier.filter((entry) => entry.task === task && eventOf(entry) === event).indexOf(last) + 1;
      const on = compact({ event, task, nth: nth > 1 ? nth : undefined });
      const target = follows ? { [targetKey]: 'trigger' } : {};
      return {
        task,
        keys: { ...without(keys, ...TIMING_KEYS), ...target, on, after: writeTime(began.timeUs - last.timeUs) },
      };
    });
}

/** The fault, narrowed to the messages of one task, between whichever hosts. */
function messageAnchorsOf(fault: FaultInRun): Anchored[] {
  return hitMessages(fault)
    .filter(({ task }) => task !== undefined)
    .map((keys) => ({ task: keys.task as string, keys: without(keys, 'from', 'to') }));
}

/**
 * A fault at 73 s misses its mark once the tasks before it are gone. So each is tied to a task that it hit,
 * if that lets other tasks go, or at least shows the same failure.
 */
export function anchorFaults(search: Search): void {
  const count = Math.min(faultsOf(search.draft).length, MOST_ANCHORED_FAULTS);
  for (let position = 0; position < count && !search.isOver; position++) {
    const { draft } = search;
    const fault = faultInRun(search, position);
    const suspects = search.best.failure?.tasks ?? [];
    const all = MESSAGE_FAULTS.includes(fault.keys.kind) ? messageAnchorsOf(fault) : anchorsOf(fault);
    const rankOf = ({ task }: Anchored): number => (task === suspects[0] ? 0 : 2 - Number(suspects.includes(task)));
    const anchors = all.toSorted((left, right) => rankOf(left) - rankOf(right)).slice(0, MOST_ANCHORS);
    const alone = anchors.map(({ task, keys }) => keepingTasks(withValue(draft, ['faults', position], keys), [task]));
    const among = anchors.map(({ keys }) => withValue(draft, ['faults', position], keys));
    search.attemptAny([...alone.filter((each) => faultsOf(each).length === faultsOf(draft).length), ...among]);
  }
}

/** Gives each fault that waits for an event, or has many targets, the time and the target that it had. */
export function pinFaults(search: Search): void {
  for (let position = faultsOf(search.draft).length - 1; position >= 0 && !search.isOver; position--) {
    const { draft, scenario, result } = search.best;
    const fault = scenario.faults[position];
    const fired = result.faults[position]?.fired ?? 0;
    const isOnMessages = MESSAGE_FAULTS.includes(fault?.effect.kind);
    const targetsMany =
      (fault?.targets.length ?? 0) > 1 || Object.values(faultsOf(draft)[position] ?? {}).includes('all');
    const isLoose = isOnMessages ? fired > 1 && fired <= MOST_SPLIT_MESSAGES : targetsMany;
    if (isLoose || fault?.timing.kind === 'event') {
      const pinned = (isOnMessages ? hitMessages : occurrencesOf)(faultInRun(search, position));
      const choices = pinned.length > MOST_ANCHORS ? [...pinned.slice(0, 3), ...pinned.slice(-3)] : pinned;
      search.attemptAny(choices.map((keys) => withValue(draft, ['faults', position], keys)));
    }
  }
}

/** Most failures need no long history, so each fault is tried near the start. That frees the tasks before it. */
export function hastenFaults(search: Search): void {
  const count = Math.min(faultsOf(search.draft).length, MOST_ANCHORED_FAULTS);
  for (let position = 0; position < count; position++) {
    const { draft, scenario } = search.best;
    const { timing, effect } = scenario.faults[position] as Fault;
    const edits: [DataPath, unknown][] = [];
    // A fault that waits for something to match loses nothing by being there from the start.
    if (timing.kind === 'at' && timing.atUs > 0 && 'share' in effect) {
      edits.push([['at'], 0]);
    } else if (timing.kind === 'at' && timing.atUs > EARLY_US) {
      edits.push([['at'], writeTime(EARLY_US)], [['at'], 0]);
    } else if (timing.kind === 'event' && timing.filter.nth > 1) {
      edits.push([['on', 'nth'], undefined]);
    }
    if ('filter' in effect && effect.filter.nth > 1) {
      edits.unshift([['nth'], 1]);
    }
    search.attemptAny(edits.map(([path, value]) => withValue(draft, ['faults', position, ...path], value)));
  }
}
