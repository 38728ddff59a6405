import { MANAGER, NONE } from '../../../../src/protocol/ids.js';
import type { DataObject } from '../../../input/data-document.js';
import { parseTimeUs, type Quantity } from '../../../input/units.js';
import type { Fault } from '../../../scenario/faults/fault.js';
import type { Scenario } from '../../../scenario/scenario.js';
import type { TraceEntry } from '../../../trace/trace-entry.js';
import { writeTime } from './amounts.js';
import { compact, type Draft, faultsOf, namesIn, without, withValue } from './draft.js';
import type { Search } from './search.js';

export const TIMING_KEYS: readonly string[] = ['at', 'on', 'after', 'mtbf', 'mttr', 'until'];
const TARGET_KEYS: readonly string[] = ['worker', 'rack', 'link'];
const JITTER_SHARES: readonly number[] = [0, 1, 0.5, 0.25, 0.75, 0.1, 0.9];

/** One of the scenario's faults, in the run that showed the failure. */
export interface FaultInRun {
  readonly keys: DataObject;
  readonly position: number;
  readonly scenario: Scenario;
  readonly entries: readonly TraceEntry[];
}

export function faultInRun(search: Search, position: number): FaultInRun {
  const keys = faultsOf(search.draft)[position] as DataObject;
  return { keys, position, scenario: search.best.scenario, entries: search.entries() };
}

function hasShare({ share }: DataObject): boolean {
  return share !== undefined && share !== 1;
}

function dependsOnChance(keys: DataObject): boolean {
  const picksAny = TARGET_KEYS.some((key) => namesIn(keys[key]).includes('any'));
  return picksAny || hasShare(keys) || keys.mtbf !== undefined || keys.jitter !== undefined;
}

/** The fault's key for its target, set to the one that holds this host. */
function aimedAt({ keys, position, scenario }: FaultInRun, host: string | undefined): DataObject {
  const key = TARGET_KEYS.find((each) => keys[each] !== undefined);
  if (key === undefined || host === undefined) {
    return {};
  }
  const { workers, racks } = scenario.cluster;
  const id = host === 'manager' ? MANAGER : workers.findIndex(({ name }) => name === host);
  const target = (scenario.faults[position] as Fault).targets.find(({ hosts }) => hosts.includes(id));
  return { [key]: racks[target?.rack ?? NONE]?.name ?? host };
}

/** One fault, with a time and a target, for each time that this one began. */
export function occurrencesOf(fault: FaultInRun): DataObject[] {
  const { keys, position, entries } = fault;
  const own = entries.filter((entry) => entry.kind === 'fault' && entry.fault === position);
  const occurrences = new Map<string, DataObject>();
  for (const [index, { phase, host, timeUs }] of own.entries()) {
    if (phase !== 'began') {
      continue;
    }
    const aimed = { ...without(keys, ...TIMING_KEYS), ...aimedAt(fault, host), at: writeTime(timeUs) };
    const end = own.find((later, place) => place > index && later.phase === 'ended' && later.host === host);
    // A drained worker's time away counts from its exit.
    const exit = keys.kind === 'drain' ? exitAfter(entries, host, timeUs) : undefined;
    const lengthUs = (end?.timeUs ?? (entries.at(-1) as TraceEntry).timeUs + 1) - (exit?.timeUs ?? timeUs);
    const occurrence = keys.mttr === undefined ? aimed : { ...aimed, for: writeTime(lengthUs) };
    occurrences.set(JSON.stringify(aimed), occurrence);
  }
  return [...occurrences.values()];
}

function exitAfter(entries: readonly TraceEntry[], host: string | undefined, fromUs: number): TraceEntry | undefined {
  return entries.find(({ event, worker, timeUs }) => event === 'exited' && worker === host && timeUs >= fromUs);
}

/** One fault for each message that this one hit, named by its type, its ends and its task. */
export function hitMessages({ keys, position, entries }: FaultInRun): DataObject[] {
  const sentCounts = new Map<string, number>();
  const faults: DataObject[] = [];
  for (const entry of entries) {
    if (entry.kind === 'message') {
      const key = JSON.stringify([entry.type, entry.from, entry.to, entry.task]);
      sentCounts.set(key, (sentCounts.get(key) ?? 0) + 1);
    } else if (entry.fault === position && entry.message !== undefined) {
      const { message: type, host, peer, task, timeUs } = entry;
      const nth = sentCounts.get(JSON.stringify([type, host, peer, task]));
      const ends = nth === undefined ? {} : { from: host, to: peer };
      // Heartbeats are sent only while a fault can match them, so their count says nothing.
      const when = nth === undefined || type === 'heartbeat' ? { at: writeTime(timeUs), nth: 1 } : { nth };
      faults.push(compact({ kind: keys.kind, type, ...ends, task, ...when, by: keys.by }));
    }
  }
  return faults;
}

/** For `fail-tasks`: one fault for the instant at which each failed process started. */
function hitProcesses({ keys, position, entries }: FaultInRun): DataObject[] {
  const startsUs = new Map<string, number>();
  const faults: DataObject[] = [];
  for (const { kind, fault, phase, worker, host, task, timeUs } of entries) {
    if (kind === 'process-started') {
      startsUs.set(JSON.stringify([worker, task]), timeUs);
    } else if (fault === position && phase === 'hit') {
      const at = writeTime(startsUs.get(JSON.stringify([host, task])) ?? timeUs);
      faults.push(compact({ kind: keys.kind, worker: host, at, for: '1us', failAfter: keys.failAfter }));
    }
  }
  return faults;
}

function withoutJitter(keys: DataObject): DataObject[] {
  const [addUs = 0, jitterUs = 0] = [keys.add, keys.jitter].map((time) => parseTimeUs((time ?? 0) as Quantity));
  return JITTER_SHARES.map((share) => ({
    ...without(keys, 'jitter'),
    add: writeTime(Math.round(addUs + share * jitterUs)),
  }));
}

/** Lists of faults that could stand for this one with less left to chance. */
function standIns(fault: FaultInRun): DataObject[][] {
  const { keys } = fault;
  if (hasShare(keys)) {
    const always = [without(keys, 'share')];
    return keys.kind === 'fail-tasks' ? [always, hitProcesses(fault), []] : [hitMessages(fault), always, []];
  }
  if (dependsOnChance(without(keys, 'jitter'))) {
    return [occurrencesOf(fault), []];
  }
  return [[], ...withoutJitter(keys).map((each) => [each])];
}

/** A fault's draws depend on its position, so the others keep theirs where they can. */
function replaced(draft: Draft, position: number, [first, ...more]: readonly DataObject[]): Draft {
  return { ...draft, faults: [...withValue(faultsOf(draft), [position], first), ...more] };
}

/** Replaces each random fault with what it did in the failing run. */
export function makeFaultsExplicit(search: Search): void {
  // From the end, since removing a fault changes the draws of those after it.
  for (let position = faultsOf(search.draft).length - 1; position >= 0 && !search.isOver; position--) {
    const { draft } = search;
    if (dependsOnChance(faultsOf(draft)[position] as DataObject)) {
      search.attemptAny(standIns(faultInRun(search, position)).map((faults) => replaced(draft, position, faults)));
    }
  }
}
