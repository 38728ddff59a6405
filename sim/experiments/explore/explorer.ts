import type { DataObject } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { Simulation } from '../../run/simulation.js';
import type { LoadedScenario } from '../../scenario/resolve-document.js';
import type { Scenario } from '../../scenario/scenario.js';
import type { Finding, RunResult } from '../../verdict/result.js';
import type { Baseline } from './baseline.js';
import { causeOf, failuresOf, isHang, mayFaultsExcuse } from './cause.js';
import { watchProbes } from './coverage-probes.js';
import { type DrawnKind, drawFaultSchedule, kindsFor } from './schedule/draw-schedule.js';
import { type SearchSpace, searchSpaceOf } from './search-space.js';
import { countOnce, type FailureGroup, mergeTallies, type Tally } from './tally.js';

/** All that decides what a seed comes to. It is plain data, so that it can be sent to a thread. */
export interface SearchPlan {
  /** The scenario, as it is saved. */
  readonly document: DataObject;
  readonly baseline: Baseline;
  readonly kinds: readonly DrawnKind[];
  /** It is among the seeds that are run twice, so that even a short search has one. */
  readonly firstSeed: number;
  readonly stopsAtFailure: boolean;
}

/** How documents become results. The edges supply it, since a scheduler may be a file or a process. */
export interface Runner {
  load(document: unknown): LoadedScenario;
  run(simulation: Simulation): RunResult;
}

export interface SeedRange {
  readonly first: number;
  readonly last: number;
}

export const NONDETERMINISM = 'nondeterminism';

const SEEDS_PER_RERUN = 25;
/** A stuck run is cut short and judged after so many times the healthy run's work, and some to spare. */
const EVENTS_PER_HEALTHY_RECORD = 20;
const SPARE_EVENTS = 100_000;

/** Each hang costs a whole timeout of real time, so the first ends any search. */
export function endsSearch({ failures }: Tally, stopsAtFailure: boolean): boolean {
  return failures.some(({ hung }) => stopsAtFailure || hung);
}

/** Turns seeds into scenarios with faults, runs them and tallies the outcomes. */
export class Explorer {
  readonly space: SearchSpace;
  private readonly kinds: readonly DrawnKind[];

  /** The plan's document, expecting `ok`, and with a limit that keeps a stuck run cheap. */
  private readonly base: DataObject;
  private readonly loaded: LoadedScenario;

  constructor(
    private readonly plan: SearchPlan,
    private readonly runner: Runner,
  ) {
    const { expect: _expect, ...document } = plan.document;
    const limits = document.limits as { readonly events?: number } | undefined;
    const ampleEvents = SPARE_EVENTS + EVENTS_PER_HEALTHY_RECORD * plan.baseline.records;
    this.base = { ...document, limits: { ...limits, events: Math.min(ampleEvents, limits?.events ?? Infinity) } };
    this.loaded = runner.load(this.base);
    this.space = searchSpaceOf(this.loaded.scenario, plan.baseline);
    this.kinds = kindsFor(this.space, plan.kinds);
  }

  /** A scenario that gives this seed's run by itself; or, for failed tasks, the run that they were judged by. */
  documentFor(seed: number, cause: string = ''): DataObject {
    const faults = mayFaultsExcuse(cause) ? this.ownFaults : this.faultsFor(seed);
    return { ...this.base, seed, faults: faults.map((fault) => ({ ...fault, optional: true })) };
  }

  /** It may stop early, but tries at least one seed and skips none. */
  trySeeds({ first, last }: SeedRange, isLate: () => boolean = (): boolean => false): Tally {
    const tallies: Tally[] = [];
    for (let seed = first; seed <= last; seed++) {
      const tally = this.trySeed(seed);
      tallies.push(tally);
      if (isLate() || endsSearch(tally, this.plan.stopsAtFailure)) {
        break;
      }
    }
    return mergeTallies(tallies);
  }

  private trySeed(seed: number): Tally {
    const simulation = new Simulation(this.load(seed));
    const probesReached = watchProbes(simulation.trace, this.space);
    const result = this.runner.run(simulation);
    const failures = new Map<string, FailureGroup>();
    const findings = failuresOf(result).flatMap((finding) =>
      mayFaultsExcuse(causeOf(finding)) ? this.unexcusedFailedTasks(seed) : [finding],
    );
    for (const finding of findings.toReversed()) {
      const cause = causeOf(finding);
      failures.set(cause, {
        kind: finding.kind,
        cause,
        seeds: [seed],
        message: finding.message,
        hung: isHang(finding),
      });
    }
    const isSampled = seed === this.plan.firstSeed || seed % SEEDS_PER_RERUN === 0;
    const isRerun = isSampled && !result.findings.some(isHang);
    if (isRerun && this.runner.run(new Simulation(this.load(seed))).digest !== result.digest) {
      const message = `Two runs of seed ${seed} gave different traces.`;
      failures.set(NONDETERMINISM, {
        kind: NONDETERMINISM,
        cause: NONDETERMINISM,
        seeds: [seed],
        message,
        hung: false,
      });
    }
    return {
      runs: 1,
      reruns: isRerun ? 1 : 0,
      verdicts: countOnce([result.verdict]),
      failedTasks: { [result.verdict]: result.tasks.failed },
      cancelledTasks: { [result.verdict]: result.tasks.cancelled },
      inconclusive: failures.size === 0 && result.findings.some(({ kind }) => kind === 'inconclusive') ? 1 : 0,
      faults: countOnce(result.faults.filter(({ fired }) => fired > 0).map(({ kind }) => kind)),
      situations: countOnce(probesReached),
      failures: [...failures.values()],
    };
  }

  /**
   * Drawn faults can use up any scheduler's retries, so failed tasks count only if they fail without those too.
   * The scenario's own faults excuse them if the shipped scheduler does no better.
   */
  private unexcusedFailedTasks(seed: number): Finding[] {
    const failedIn = ({ findings }: RunResult): Finding[] => findings.filter(({ kind }) => kind === 'tasks-failed');
    const scenario = this.load(seed, this.ownFaults);
    const result = this.runner.run(new Simulation(scenario));
    if (failedIn(result).length === 0 || result.faults.every(({ fired }) => fired === 0)) {
      return failedIn(result);
    }
    const shipped = this.runner.run(new Simulation({ ...scenario, parts: {}, system: undefined }));
    return shipped.verdict === 'ok' ? failedIn(result) : [];
  }

  private get ownFaults(): readonly DataObject[] {
    return (this.base.faults ?? []) as readonly DataObject[];
  }

  /** The scenario's own faults come first, so that they keep their random draws. */
  private faultsFor(seed: number): DataObject[] {
    return [...this.ownFaults, ...drawFaultSchedule(this.space, this.kinds, seed)];
  }

  /** A workload's draws may be valid for one seed and not for another. */
  private load(seed: number, faults: readonly DataObject[] = this.faultsFor(seed)): Scenario {
    try {
      return this.loaded.redraw(seed, faults);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`with seed ${seed}, ${error.problem}`, error.hint) : error;
    }
  }
}
