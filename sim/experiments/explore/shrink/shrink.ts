import { type DataObject, isDataObject, valueAt } from '../../../input/data-document.js';
import { Simulation } from '../../../run/simulation.js';
import type { RunResult } from '../../../verdict/result.js';
import { anchorFaults, hastenFaults, pinFaults } from './anchors.js';
import { type Draft, faultsOf, lengthOf, without, withValue } from './draft.js';
import { makeFaultsExplicit } from './explicit-faults.js';
import { makeFair, withOptionalFaults } from './fairness.js';
import { leapToSmall } from './leap.js';
import { withNamedSources } from './list-tasks.js';
import { lowerOptions } from './options.js';
import { reduceList } from './reduce.js';
import { Search, type SearchSetup } from './search.js';
import { simplify, simplifyTasksTogether } from './simplify.js';
import { fixDraws, lowerCounts, removeSources, whileListed } from './sources.js';
import { foldTasks, joinLists, removeTasks } from './tasks.js';
import { favourLastWorker, removeWorkers } from './workers.js';

const MOST_ROUNDS = 6;
const EVENT_LIMIT = ['limits', 'events'];
const MAY_NEVER_PASS = 'Even a correct scheduler may not end this run as ok. Check it once the bug is fixed.';
const TASKS_STILL_FAIL = 'Tasks fail here under the shipped scheduler too. Expect ok if yours gets them done.';

interface ShrinkRequest extends SearchSetup {
  /** A failing scenario, in the form of `LoadedScenario.saved`. */
  readonly document: unknown;
}

interface Shrunk {
  /** It expects what a correct scheduler gives, and has no hashes, so that it passes once the bug is fixed. */
  readonly document: unknown;
  readonly result: RunResult;
  readonly runs: number;
}

function withoutHash(value: unknown): unknown {
  if (!isDataObject(value)) {
    return value;
  }
  const rest = without(value, 'sha256');
  return Object.keys(rest).length === 1 && typeof rest.use === 'string' ? rest.use : rest;
}

function withPlainParts(draft: Draft): Draft {
  const parts = Object.entries((draft.parts ?? {}) as DataObject).map(([seam, part]) => [seam, withoutHash(part)]);
  return withValue(draft, ['parts'], parts.length === 0 ? undefined : Object.fromEntries(parts));
}

/** `{ count: 1 }` says more than `{}`. */
function withCountedWorkers(draft: Draft): Draft {
  const workers = draft.cluster.workers.map((group) => ({ count: 1, ...group }));
  return withValue(draft, ['cluster', 'workers'], workers);
}

/** Without the hashes of its files, a scenario still loads once the bug is fixed. */
export function unpinned(document: DataObject): Draft {
  const given = withPlainParts(document as Draft);
  return {
    ...given,
    ...(isDataObject(given.system) && { system: without(given.system, 'sha256') }),
    workload: given.workload.map((source) => without(source, 'sha256')),
  };
}

/** The same run, less what only describes it or pins its files. */
function firstDraft(document: unknown): Draft {
  const given = unpinned(JSON.parse(JSON.stringify(document)));
  return withNamedSources({
    ...without(given, 'name', 'description', 'variants', 'defaultVariant'),
    cluster: given.cluster,
    workload: given.workload,
    faults: faultsOf(given).map((fault) => without(fault, 'optional')),
    expect: { verdict: 'ok' },
  });
}

function removeFaults(search: Search): void {
  const { draft, result } = search.best;
  const fired = faultsOf(draft).filter((_, position) => (result.faults[position]?.fired ?? 0) > 0);
  if (fired.length < faultsOf(draft).length) {
    search.attempt({ ...draft, faults: fired });
  }
  reduceList(faultsOf(search.draft), (faults) => search.attempt({ ...draft, faults }));
}

function shrinkOnce(search: Search): void {
  makeFaultsExplicit(search);
  removeFaults(search);
  makeFair(search);
  hastenFaults(search);
  removeSources(search);
  lowerOptions(search);
  lowerCounts(search);
  whileListed(search, () => {
    anchorFaults(search);
    leapToSmall(search);
    removeTasks(search);
    removeWorkers(search);
    const anchored = search.draft;
    pinFaults(search);
    if (search.draft !== anchored) {
      // A task that stayed only because a fault was tied to it is free now.
      removeTasks(search);
    }
    simplifyTasksTogether(search);
    joinLists(search);
    foldTasks(search);
  });
  removeWorkers(search);
  favourLastWorker(search);
  fixDraws(search);
  simplify(search);
}

/** A run that the shipped core did not finish may be endless once fixed, and its test would then seem to hang. */
function withEventLimit(draft: Draft, search: Search, original: unknown): Draft {
  const { isFair, reference } = search.best;
  if (isFair || reference !== undefined || valueAt(draft, EVENT_LIMIT) !== undefined) {
    return draft;
  }
  const events = Math.max(search.eventAllowance, Number(valueAt(original, EVENT_LIMIT) ?? 0));
  return { ...draft, limits: { ...(draft.limits as DataObject | undefined), events } };
}

/** Some bugs show only once a task has failed for good, and fixing them does not bring that task back. */
function outcomeOnceFixed({ best: { isFair, reference, failure } }: Search): DataObject {
  if (failure?.expect !== undefined) {
    return { expect: failure.expect };
  }
  if (reference?.verdict === 'tasks-failed' && reference.tasks.unfinished === 0 && failure?.kind !== 'tasks-failed') {
    return { description: TASKS_STILL_FAIL, expect: { verdict: 'tasks-failed' } };
  }
  return isFair ? {} : { description: MAY_NEVER_PASS };
}

function sizeOf({ draft, scenario }: Search['best']): number[] {
  return [scenario.workload.taskCount, scenario.cluster.workers.length, scenario.faults.length, lengthOf(draft)];
}

/** Finds a small scenario that fails for the same cause. The same request always gives the same answer. */
export function shrink(request: ShrinkRequest): Shrunk {
  const search = new Search(firstDraft(request.document), request);
  for (let round = 0; round < MOST_ROUNDS && search.best.failure !== undefined && !search.isOver; round++) {
    const before = sizeOf(search.best);
    shrinkOnce(search);
    if (round > 0 && sizeOf(search.best).every((size, index) => size >= (before[index] as number))) {
      break;
    }
  }
  const draft = withEventLimit(withOptionalFaults(search), search, request.document);
  const document = { ...withCountedWorkers(withPlainParts(draft)), ...outcomeOnceFixed(search) };
  const result = search.run(new Simulation(request.load(document)));
  return { document, result, runs: search.runs };
}
