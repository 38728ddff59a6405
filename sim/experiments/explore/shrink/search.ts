import { InputError } from '../../../input/input-error.js';
import { Simulation } from '../../../run/simulation.js';
import type { Scenario } from '../../../scenario/scenario.js';
import { decodeRecord } from '../../../trace/decode-record.js';
import type { TraceEntry } from '../../../trace/trace-entry.js';
import type { RunResult } from '../../../verdict/result.js';
import type { Declared } from '../../../world/programs/host-programs.js';
import { failuresOf } from '../cause.js';
import type { Criteria, Examination } from '../examine.js';
import { examine } from '../examine.js';
import type { Failure } from '../failure.js';
import type { Draft } from './draft.js';
import { hasLastingWorkers } from './lasting-workers.js';

const MOST_RUNS = 3000;
/** Large scenarios get fewer runs: all of them together may take about this many events, and tasks to load. */
const MOST_WORK = 30_000_000;
/** A candidate may take this many events, plus twice what the first run took. Beyond that it is no smaller. */
const LEAST_EVENT_ALLOWANCE = 20_000;
const EVENT_ALLOWANCE_FACTOR = 2;
/** The shipped core must get to the end, which the failing run may have been far from. */
const CORE_EVENTS_PER_TASK = 200;

const SPARE_SYSTEM_US = 10_000_000;

export interface SearchSetup {
  /** As `causeOf` gives it. */
  readonly cause: string;
  readonly criteria?: Criteria;
  /** Throws an `InputError` for a scenario that is not valid. */
  readonly load: (document: unknown) => Scenario;
  readonly run: (simulation: Simulation) => RunResult;
  /** Asked before each run. Once it says so, the smallest scenario so far is the answer. */
  readonly shouldStop: () => boolean;
}

/** A scenario that shows the failure. */
export interface Reproduction {
  readonly draft: Draft;
  readonly scenario: Scenario;
  readonly result: RunResult;
  readonly endUs: number;
  readonly timeouts: Declared['timeouts'];
  /** Undefined only if the first scenario did not show it. */
  readonly failure: Failure | undefined;
  /** The run of the shipped core, unless that fails too. It stands in for the fixed scheduler. */
  readonly reference: RunResult | undefined;
  /** Whether a correct scheduler can be expected to end it with the verdict `ok`. */
  readonly isFair: boolean;
}

function limitedTo(scenario: Scenario, allowance: number): Scenario {
  return { ...scenario, limits: { ...scenario.limits, events: Math.min(scenario.limits.events, allowance) } };
}

function needsMore({ limits }: Scenario, { stoppedBy }: RunResult, allowance: number): boolean {
  return stoppedBy === 'event-limit' && allowance < limits.events;
}

/** Holds the best scenario so far, and tries others in its place. */
export class Search {
  runs: number = 0;
  best: Reproduction;
  /** Every scenario that was taken shows its failure within so many events. */
  readonly eventAllowance: number;
  private work: number = 0;
  private readonly refused: Set<string> = new Set();
  private traced: { readonly draft: Draft; readonly entries: readonly TraceEntry[] } | undefined = undefined;

  constructor(
    first: Draft,
    private readonly setup: SearchSetup,
  ) {
    const scenario = setup.load(first);
    const examination = this.examine(scenario);
    this.eventAllowance = LEAST_EVENT_ALLOWANCE + EVENT_ALLOWANCE_FACTOR * examination.eventCount;
    this.best = this.withReference(first, scenario, examination);
  }

  get draft(): Draft {
    return this.best.draft;
  }

  get isOver(): boolean {
    return this.runs >= MOST_RUNS || this.work >= MOST_WORK || this.setup.shouldStop();
  }

  /** Takes the candidate as the best if it shows the same failure, is no less fair, and is wanted. */
  attempt(candidate: Draft, isWanted: (reproduction: Reproduction) => boolean = () => true): boolean {
    if (this.isOver) {
      return false;
    }
    const key = JSON.stringify(candidate);
    const reproduction = this.refused.has(key) ? undefined : this.reproduce(candidate);
    if (reproduction === undefined) {
      this.refused.add(key);
      return false;
    }
    const isTaken = (reproduction.isFair || !this.best.isFair) && isWanted(reproduction);
    this.best = isTaken ? reproduction : this.best;
    return isTaken;
  }

  /** Takes the first of these that will do. */
  attemptAny(candidates: Iterable<Draft>, isWanted?: (reproduction: Reproduction) => boolean): boolean {
    for (const candidate of candidates) {
      if (this.attempt(candidate, isWanted)) {
        return true;
      }
    }
    return false;
  }

  /** The trace of the best scenario. It costs a run. */
  entries(): readonly TraceEntry[] {
    if (this.traced?.draft !== this.draft) {
      const entries: TraceEntry[] = [];
      const simulation = new Simulation(this.best.scenario);
      simulation.trace.onEvery((record) => entries.push(decodeRecord(record, simulation.names)));
      this.run(simulation);
      this.traced = { draft: this.draft, entries };
    }
    return this.traced.entries;
  }

  run(simulation: Simulation): RunResult {
    const result = this.setup.run(simulation);
    this.runs += 1;
    this.work += simulation.eventCount + simulation.taskCount;
    return result;
  }

  private examine(scenario: Scenario): Examination {
    return examine(scenario, (simulation) => this.run(simulation), this.setup.criteria ?? {});
  }

  private failureIn({ failures }: Examination): Failure | undefined {
    return failures.find(({ cause }) => cause === this.setup.cause);
  }

  private reproduce(draft: Draft): Reproduction | undefined {
    try {
      const scenario = this.setup.load(draft);
      const limited = this.endingInTime(limitedTo(scenario, this.eventAllowance));
      const examination = this.examine(limited);
      const isLate = examination.result.stoppedBy === 'time-limit' && limited.limits.timeUs < scenario.limits.timeUs;
      const isShown =
        !isLate && !needsMore(scenario, examination.result, this.eventAllowance) && this.failureIn(examination);
      return isShown ? this.withReference(draft, scenario, examination) : undefined;
    } catch (thrown) {
      if (thrown instanceof InputError) {
        return undefined;
      }
      throw thrown;
    }
  }

  /** A system's heartbeats make virtual time dear, and a candidate that fails much later than the best is no smaller. */
  private endingInTime(scenario: Scenario): Scenario {
    const timeUs = Math.min(scenario.limits.timeUs, 2 * this.best.endUs + SPARE_SYSTEM_US);
    return this.best.timeouts === undefined ? scenario : { ...scenario, limits: { ...scenario.limits, timeUs } };
  }

  /** Undefined if the run needs more events than that. */
  private runWithin(scenario: Scenario, allowance: number): RunResult | undefined {
    const result = this.run(new Simulation(limitedTo(scenario, allowance)));
    return needsMore(scenario, result, allowance) ? undefined : result;
  }

  private withReference(draft: Draft, scenario: Scenario, examination: Examination): Reproduction {
    const { result, eventCount, endUs, timeouts } = examination;
    const shown = { draft, scenario, result, endUs, timeouts, failure: this.failureIn(examination) };
    const allowance = LEAST_EVENT_ALLOWANCE + eventCount + CORE_EVENTS_PER_TASK * scenario.workload.taskCount;
    const isCore = Object.keys(scenario.parts).length === 0 && scenario.system === undefined;
    const ofCore = isCore ? result : this.runWithin({ ...scenario, parts: {}, system: undefined }, allowance);
    if (ofCore === undefined || failuresOf(ofCore).every(({ kind }) => kind === 'tasks-failed')) {
      return { ...shown, reference: ofCore, isFair: ofCore?.verdict === 'ok' };
    }
    // The bug is in the core, so no correct scheduler is at hand.
    const bugs = failuresOf(ofCore).filter(({ kind }) => kind !== 'tasks-failed');
    const isFair = bugs.length === ofCore.findings.length && hasLastingWorkers(scenario);
    return { ...shown, reference: undefined, isFair };
  }
}
