import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../../input/input-error.js';
import { suggest } from '../../../input/nearest.js';
import { guardHeap } from '../../../input/node/heap-guard.js';
import { quote } from '../../../input/quote.js';
import type { Scenario } from '../../../scenario/scenario.js';
import type { RunResult } from '../../../verdict/result.js';
import { watchedAdvance } from '../../node/run-to-end.js';
import { openRequest, type ScenarioRequest } from '../../node/scenario-request.js';
import type { Invariant } from '../invariants.js';
import { attachOrigin } from '../origin.js';
import { type ScenarioData, type SchedulerCode, separateCode, standInPath } from '../scenario-data.js';
import { type Run, SteppedRun } from '../stepped-run.js';
import { replayLines } from './replay-lines.js';

/** A scenario as data; or its file, by path or `file:` URL; or the name of a bundled one. */
export type ScenarioSource = ScenarioData | string | { readonly href: string };

/** All but `invariants` are the flags of `clustersim run`. */
export interface SimulateOptions {
  readonly variant?: string;
  readonly seed?: number;
  /** Each is `path=value`. */
  readonly set?: readonly string[];
  /** Replaces the whole manager: what a scheduler's module exports, or the module's path. */
  readonly scheduler?: SchedulerCode | string;
  /** A shell command that does, run in the working folder. */
  readonly schedulerCommand?: string;
  /** The real time after which your code counts as hung. Raise it to stop in a debugger. */
  readonly schedulerTimeoutMs?: number;
  /** The interpreter that has the scenario's `system` installed. */
  readonly python?: string;
  /** By name. Each that breaks is a finding of the kind `violation`. */
  readonly invariants?: Readonly<Record<string, Invariant>>;
}

const EVENTS_PER_TURN = 256;

const OPTION_NAMES: readonly string[] = [
  'variant',
  'seed',
  'set',
  'scheduler',
  'schedulerCommand',
  'schedulerTimeoutMs',
  'python',
  'invariants',
] satisfies (keyof SimulateOptions)[];

/** A test runner checks no types, and a misspelt option would leave a test that tests nothing. */
function checkOptions(options: SimulateOptions): void {
  const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (unknown !== undefined) {
    throw new InputError(`there is no option ${quote(unknown)}`, suggest(unknown, OPTION_NAMES, 'options'));
  }
  if (options.set !== undefined && !Array.isArray(options.set)) {
    throw new InputError('"set" is not a list', "Write, for example, set: ['cluster.workers.0.count=8'].");
  }
  if (options.scheduler !== undefined && options.schedulerCommand !== undefined) {
    throw new InputError('"scheduler" cannot stand beside "schedulerCommand"', 'Keep one of the two.');
  }
}

function pathOf(source: ScenarioSource): string | undefined {
  if (source instanceof URL) {
    return fileURLToPath(source);
  }
  return typeof source === 'string' ? source : undefined;
}

interface LoadedForTest {
  readonly scenario: Scenario;
  readonly replay: Parameters<typeof replayLines>[0];
}

export function loadForTest(source: ScenarioSource, options: SimulateOptions): LoadedForTest {
  checkOptions(options);
  guardHeap();
  const { invariants, scheduler, ...flags } = options;
  const path = pathOf(source);
  const { document, code } = separateCode(path ?? source);
  const isObject = scheduler !== undefined && typeof scheduler !== 'string';
  if (isObject) {
    code.set(standInPath('manager'), scheduler);
  }
  const request: ScenarioRequest = {
    ...flags,
    scenario: path ?? 'scenario',
    scheduler: isObject ? standInPath('manager') : scheduler,
  };
  const data = path === undefined ? { data: document } : {};
  const { scenario } = openRequest(request, { ...data, code }).load();
  const replay = { request, ...data, standIns: [...code.keys()], hasInvariants: invariants !== undefined };
  return { scenario, replay };
}

function openRun(source: ScenarioSource, options: SimulateOptions): SteppedRun {
  const { scenario, replay } = loadForTest(source, options);
  const origin = { scenario, watch: watchedAdvance, replayLines: (): string[] => replayLines(replay) };
  return new SteppedRun(scenario, {
    invariants: options.invariants,
    watch: watchedAdvance,
    onResult: (result): void => attachOrigin(result, origin),
  });
}

/** Loads a scenario, and returns its run at time 0, to be stepped. Bad input throws an `InputError`. */
export function startRun(source: ScenarioSource, options: SimulateOptions = {}): Run {
  return openRun(source, options);
}

/** Runs a scenario to its end, and returns what `clustersim run --json` prints. Bad input throws an `InputError`. */
export function simulate(source: ScenarioSource, options: SimulateOptions = {}): RunResult {
  return startRun(source, options).result();
}

/** Gives what `simulate` gives, and lets the caller's timers, I/O and other runs go on meanwhile. */
export async function simulateAsync(source: ScenarioSource, options: SimulateOptions = {}): Promise<RunResult> {
  const run = openRun(source, options);
  while (run.advance(EVENTS_PER_TURN)) {
    if (!run.hasAsyncWork) {
      await yieldToOthers();
    }
  }
  return run.result();
}
