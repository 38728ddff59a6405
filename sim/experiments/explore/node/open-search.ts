import { existsSync } from 'node:fs';
import type { DataObject } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { loadInvariants } from '../../../run/node/load-invariants.js';
import { runToEnd } from '../../../run/node/run-to-end.js';
import type { OpenedScenario, ScenarioRequest } from '../../../run/node/scenario-request.js';
import { openRequest } from '../../../run/node/scenario-request.js';
import { Simulation } from '../../../run/simulation.js';
import type { LoadedScenario } from '../../../scenario/resolve-document.js';
import type { Scenario } from '../../../scenario/scenario.js';
import { isHang } from '../cause.js';
import type { Runner } from '../explorer.js';
import type { Draft } from '../shrink/draft.js';
import { generalScenario, PLAIN_SCENARIO } from '../vary/general-scenario.js';
import { ifValid } from '../vary/shapes.js';
import { listenToBranches, reportBranches } from './branches.js';

/** A search as the command line asks for it. It is plain data, so that it can be sent to a thread. */
export interface SearchRequest extends Omit<ScenarioRequest, 'scenario'> {
  /** Without one, the search uses the general scenario. */
  readonly scenario?: string | undefined;
  /** The path of a module. */
  readonly invariants?: string | undefined;
  /** The path of a module, or `SHIPPED`. */
  readonly against?: string | undefined;
  readonly againstCommand?: string | undefined;
}

const SHIPPED = 'builtin';
/** Enough for every task of a piece to be submitted, unless the scheduler polls very often. */
const PROBING_EVENTS = 200_000;

export function openData(request: SearchRequest, data: DataObject): OpenedScenario {
  return openRequest({ ...request, scenario: 'general' }, { data, babelPlugin: reportBranches });
}

function rivalOf({ against, againstCommand, schedulerTimeoutMs }: SearchRequest): Runner['rival'] {
  if (against === SHIPPED) {
    return (scenario): Scenario => ({ ...scenario, parts: {}, system: undefined });
  }
  if (against === undefined && againstCommand === undefined) {
    return undefined;
  }
  if (against !== undefined && !(/\.[cm]?[jt]s$/i.test(against) && existsSync(against))) {
    const hint = `Name a .ts or .js module, or write ${SHIPPED}. For a program in another language, use --against-command.`;
    throw new InputError(`there is no module ${quote(against)}`, hint, { file: '--against' });
  }
  const request = { scheduler: against, schedulerCommand: againstCommand, schedulerTimeoutMs };
  const { manager } = openData(request, PLAIN_SCENARIO).load().scenario.parts;
  return (scenario): Scenario => ({ ...scenario, parts: { ...scenario.parts, manager }, system: undefined });
}

export function runnerFor(opened: OpenedScenario, request: SearchRequest = {}): Runner {
  const invariants = request.invariants === undefined ? undefined : loadInvariants(request.invariants);
  const loadAfresh = (document: unknown): LoadedScenario => {
    const loaded = opened.loadData(document);
    // A hosted system is not loaded into this process, and opening it again would start another.
    return loaded.scenario.system === undefined ? openData(request, PLAIN_SCENARIO).loadData(document) : loaded;
  };
  return { load: opened.loadData, loadAfresh, run: runToEnd, listenToBranches, invariants, rival: rivalOf(request) };
}

interface OpenedSearch {
  readonly loaded: LoadedScenario;
  readonly runner: Runner;
}

/** Fits the general scenario to the scheduler, by trying each of its pieces to see whether it is refused. */
function openGeneral(request: SearchRequest): OpenedSearch {
  const set = request.set?.filter((assignment) => !/^(workload|faults|expect)\b/.test(assignment));
  const plain = openData({ ...request, set }, PLAIN_SCENARIO);
  const runner = runnerFor(plain, request);
  const keys = { ...(plain.load().spelledOut as Draft), limits: { events: PROBING_EVENTS } };
  let hasHung = false;
  const { document, refused } = generalScenario(keys, (draft) => {
    const probe = (): Scenario[] => {
      const { scenario } = plain.loadData(draft);
      const both = [scenario, runner.rival?.(scenario) ?? []].flat();
      // Each hang takes a whole timeout, and the search will end at the first.
      hasHung = hasHung || both.some((each) => runToEnd(new Simulation(each)).findings.some(isHang));
      return both;
    };
    return ifValid(probe) !== undefined;
  });
  const loaded = openData(request, document).load();
  const notes = refused.length === 0 ? [] : [`the general scenario leaves out what is refused: ${refused.join(', ')}.`];
  return { loaded: { ...loaded, notes }, runner };
}

/** Faults are scaled to the run with the scenario's own seed, so that a seed means the same in every search. */
export function openSearch(given: SearchRequest): OpenedSearch {
  const request = { ...given, seed: undefined };
  if (request.scenario === undefined) {
    return openGeneral(request);
  }
  const opened = openRequest({ ...request, scenario: request.scenario }, { babelPlugin: reportBranches });
  return { loaded: opened.load(), runner: runnerFor(opened, request) };
}
