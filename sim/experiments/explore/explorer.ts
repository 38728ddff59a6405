import type { DataObject } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import type { InvariantMaker } from '../../run/api/checked-simulation.js';
import { Simulation } from '../../run/simulation.js';
import type { ManagerFaultKind } from '../../scenario/part.js';
import { survivesManagerFault } from '../../scenario/part.js';
import type { LoadedScenario } from '../../scenario/resolve-document.js';
import type { Scenario } from '../../scenario/scenario.js';
import type { RunResult } from '../../verdict/result.js';
import type { Tried } from './amplify.js';
import { amplify, isGrowth } from './amplify.js';
import type { Baseline, EventCounts } from './baseline.js';
import { watchEvents } from './baseline.js';
import { isHang } from './cause.js';
import type { Rival } from './comparison.js';
import { watchProbes } from './coverage-probes.js';
import type { Criteria, Examination } from './examine.js';
import { examine } from './examine.js';
import type { Failure } from './failure.js';
import type { FailureCase } from './failure-case.js';
import { GrowthWatch } from './growth.js';
import type { Coverage } from './guide/coverage.js';
import { CoverageWatch } from './guide/coverage.js';
import type { Lesson } from './guide/guide.js';
import { mutate } from './guide/mutate.js';
import type { FaultKeys } from './schedule/aim.js';
import type { DrawnKind } from './schedule/draw-schedule.js';
import { drawFaultSchedule, kindsFor } from './schedule/draw-schedule.js';
import { drawLongFaults } from './schedule/recurring-faults.js';
import type { SearchSpace } from './search-space.js';
import { unpinned } from './shrink/shrink.js';
import type { Tally } from './tally.js';
import { countOnce } from './tally.js';
import type { Mutation, Recipe, Shape, Trial } from './trial.js';
import type { ShapedScenario } from './vary/shapes.js';
import { ifValid, Shapes } from './vary/shapes.js';

/** All that decides what a seed comes to. It is plain data, so that it can be sent to a thread. */
export interface SearchPlan {
  /** The scenario, as it is saved. */
  readonly document: DataObject;
  readonly baseline: Baseline;
  readonly kinds: readonly DrawnKind[];
  /** It is among the seeds that are run twice, so that even a short search has one. */
  readonly firstSeed: number;
  readonly stopsAtFailure: boolean;
  readonly isGuided: boolean;
  /** Whether seeds may change the settings and the workload's shape. */
  readonly varies: boolean;
}

/** How documents become results. The edges supply it, since a scheduler may be a file or a process. */
export interface Runner {
  load(document: unknown): LoadedScenario;
  /** Loads users' modules anew, without the state that earlier runs left in them. */
  readonly loadAfresh?: Runner['load'];
  run(simulation: Simulation): RunResult;
  /** Reports the branches that users' modules take, from now until it is called again. */
  listenToBranches?(listener: ((branch: number) => void) | undefined): void;
  readonly invariants?: InvariantMaker | undefined;
  readonly rival?: Rival['swap'] | undefined;
}

export interface SeedRange {
  readonly first: number;
  readonly last: number;
}

export interface SeedOutcome extends Lesson {
  readonly tally: Tally;
  /** One for each of the tally's failures, not yet shrunk. */
  readonly cases: readonly FailureCase[];
}

export const NONDETERMINISM = 'nondeterminism';

const SEEDS_PER_RERUN = 25;

/** Each hang costs a whole timeout of real time, so the first ends any search. */
export function endsSearch({ failures }: Tally, stopsAtFailure: boolean): boolean {
  return failures.some(({ hung }) => stopsAtFailure || hung);
}

interface Prepared {
  readonly trial: Trial;
  readonly origin: 'drawn' | 'varied' | 'miniature' | 'long' | 'mutated' | 'saved';
  readonly shaped: ShapedScenario;
  readonly scenario: Scenario;
}

interface Run extends Examination, Tried {
  readonly prepared: Prepared;
  readonly probesReached: ReadonlySet<string>;
  readonly coverage: Coverage | undefined;
}

interface Found {
  readonly failure: Failure;
  readonly prepared: Prepared;
  readonly result: RunResult;
}

function originOf({ variation, miniature }: Shape): Prepared['origin'] {
  if (variation === undefined) {
    return 'drawn';
  }
  return miniature === true ? 'miniature' : 'varied';
}

function faultsIn({ document }: ShapedScenario, { faults }: Trial): DataObject[] {
  // The scenario's own faults come first, so that they keep their random draws.
  return [...((document.faults ?? []) as readonly DataObject[]), ...faults];
}

/** Turns seeds into scenarios with faults, runs them and tallies the outcomes. */
export class Explorer {
  readonly space: SearchSpace;
  readonly criteria: Criteria;
  private readonly shapes: Shapes;

  constructor(
    private readonly plan: SearchPlan,
    private readonly runner: Runner,
  ) {
    const { invariants, rival: swap } = runner;
    this.shapes = new Shapes(plan.document, plan.baseline, runner);
    this.space = this.shapes.asWritten.space;
    this.criteria = {
      invariants,
      // A batch client gives up a whole computation for one job, and no one task shows whether that was needless.
      hasWitness: this.space.scenario.system === undefined && !this.space.features.has('batch'),
      rival: swap && { swap, leastDelayUs: plan.baseline.meanProcessUs },
    };
  }

  /** A scenario that gives this trial's run by itself. */
  documentFor(trial: Trial): DataObject {
    const shaped = this.shapes.get(trial.shape) as ShapedScenario;
    const faults = faultsIn(shaped, trial).map((fault) => ({ ...fault, optional: true }));
    return { ...shaped.document, seed: trial.seed, faults };
  }

  try(recipe: Recipe): SeedOutcome {
    const { seed } = recipe;
    const prepared = this.prepare(recipe);
    const { trial } = prepared;
    const origin = recipe.saved !== undefined && prepared.origin !== 'saved' ? 'replacing' : prepared.origin;
    const run = this.run(prepared, this.criteria);
    const { result, failures, standing, probesReached, coverage } = run;
    const found = this.foundIn(run);
    if (found.length === 0 && this.plan.varies && this.shapes.mayReshape) {
      found.push(...this.amplified(run, seed));
    }
    const runs = [run];
    if (found.length === 0 && seed === this.plan.firstSeed) {
      // Drawn faults and shapes can hide a failure that needs neither, or leave a scheduler too few choices to differ in.
      const asWritten = this.run(this.load({ seed, shape: {}, faults: [] }, 'drawn'), this.criteria);
      found.push(...this.foundIn(asWritten));
      runs.push(asWritten);
    }
    const isRerun = (seed === this.plan.firstSeed || seed % SEEDS_PER_RERUN === 0) && !result.findings.some(isHang);
    const unrepeated = isRerun && runs.find((each) => !each.result.findings.some(isHang) && !this.repeats(each, seed));
    if (unrepeated) {
      const message = `Two runs of seed ${seed} gave different traces. Look for real time, unseeded randomness, or state outside a module's factory.`;
      const failure = {
        kind: NONDETERMINISM,
        cause: NONDETERMINISM,
        message,
        tasks: [],
        hung: false,
        isExcusable: false,
      } as const;
      found.push({ ...unrepeated, failure });
    }
    const byCause = new Map(found.toReversed().map((each) => [each.failure.cause, each]));
    const cases = [...byCause.values()].map((each) => this.caseOf(each, seed));
    const isCutShort = result.findings.some(({ kind }) => kind === 'inconclusive');
    const tally: Tally = {
      runs: 1,
      reruns: Number(isRerun),
      verdicts: countOnce([result.verdict]),
      failedTasks: { [result.verdict]: result.tasks.failed },
      cancelledTasks: { [result.verdict]: result.tasks.cancelled },
      inconclusive: Number(cases.length === 0 && isCutShort),
      excused: Number(cases.length === 0 && failures.length > 0),
      origins: countOnce([origin]),
      standings: countOnce(standing === undefined ? [] : [standing]),
      faults: countOnce(result.faults.filter(({ fired }) => fired > 0).map(({ kind }) => kind)),
      situations: countOnce(probesReached),
      failures: cases.map(({ group }) => group),
    };
    const failing = new Map([...byCause].map(([cause, each]) => [cause, each.prepared.trial]));
    return { seed, trial, tally, cases, failing, coverage: cases.length > 0 || isCutShort ? undefined : coverage };
  }

  private run(prepared: Prepared, criteria: Criteria): Run {
    const { trial, scenario } = prepared;
    const isCovered = this.plan.isGuided && trial.shape.copies === undefined;
    let seen: Pick<Run, 'growth' | 'probesReached' | 'coverage'> | undefined;
    const examination = examine(scenario, this.runner.run, criteria, (simulation) => {
      const { trace } = simulation;
      const watches = { growth: new GrowthWatch(trace), probesReached: watchProbes(trace, this.space) };
      const watch = isCovered ? new CoverageWatch(trace, scenario, trial.faults.length) : undefined;
      this.runner.listenToBranches?.(watch?.seeBranch.bind(watch));
      const result = this.runner.run(simulation);
      this.runner.listenToBranches?.(undefined);
      seen = { ...watches, coverage: watch?.coverage };
      return result;
    });
    return { ...examination, ...(seen as NonNullable<typeof seen>), trial, prepared };
  }

  private foundIn({ failures, prepared, result }: Run): Found[] {
    return this.unexcused(failures.map((failure) => ({ failure, prepared, result })));
  }

  /** State that a module keeps between runs can be the same in any two but the first, so one seed also starts afresh. */
  private repeats({ prepared: { scenario, shaped }, result }: Run, seed: number): boolean {
    const fresh = seed === this.plan.firstSeed ? this.runner.loadAfresh?.(shaped.document) : undefined;
    const reruns = fresh === undefined ? [scenario] : [scenario, { ...scenario, parts: fresh.scenario.parts }];
    return reruns.every((each) => this.runner.run(new Simulation(each)).digest === result.digest);
  }

  private amplified(first: Run, seed: number): Found[] {
    const run = (trial: Trial): Run | undefined => ifValid(() => this.run(this.load(trial, 'long'), {}));
    const countEvents = (): EventCounts => {
      const simulation = new Simulation(first.prepared.scenario);
      const counts = watchEvents(simulation.trace);
      this.runner.run(simulation);
      return counts;
    };
    const last = amplify(first, { seed, shapes: this.shapes, kinds: this.plan.kinds, run, countEvents });
    return last?.failures.filter(isGrowth).map((failure) => ({ ...last, failure })) ?? [];
  }

  private caseOf({ failure, prepared, result }: Found, seed: number): FailureCase {
    const { kind, cause, message, hung, expect } = failure;
    return {
      group: { kind, cause, seeds: [seed], message, hung },
      message,
      document: { ...unpinned(this.documentFor(prepared.trial)), expect },
      result,
      workers: prepared.scenario.cluster.workers.length,
      shrinking: kind === NONDETERMINISM ? 'skipped' : 'not-tried',
    };
  }

  /** Faults can use up any scheduler's retries, so failed tasks count only if needless, or if they need no drawn fault. */
  private unexcused(found: readonly Found[]): Found[] {
    const failed = found.find(({ failure }) => failure.isExcusable);
    const withoutDrawn = failed && this.failedWithoutDrawnFaults(failed.prepared);
    return withoutDrawn === undefined
      ? found.filter(({ failure }) => !failure.isExcusable)
      : [...found.filter(({ failure }) => failure.kind !== 'tasks-failed'), withoutDrawn];
  }

  /** The scenario's own faults, or another shape, excuse them if the shipped scheduler does no better. */
  private failedWithoutDrawnFaults({ trial, origin }: Prepared): Found | undefined {
    const prepared = this.load({ ...trial, faults: [] }, origin);
    const { result, failures } = examine(prepared.scenario, this.runner.run, {});
    const failure = failures.find(({ kind }) => kind === 'tasks-failed');
    if (failure === undefined) {
      return undefined;
    }
    const isPlain = prepared.shaped === this.shapes.asWritten && result.faults.every(({ fired }) => fired === 0);
    const { scenario } = prepared;
    // A system has a policy of its own, for which ours is no witness.
    const counts =
      isPlain ||
      (scenario.system === undefined && this.runner.run(new Simulation({ ...scenario, parts: {} })).verdict === 'ok');
    return counts ? { failure, prepared, result } : undefined;
  }

  /** What does not fit the scenario gives way to the next best, and last to faults on the scenario as it is written. */
  private prepare({ seed, saved, mutation }: Recipe): Prepared {
    const shape = this.plan.varies ? this.shapes.draw(seed, this.plan.kinds.includes('crash')) : {};
    const prepared =
      (saved && ifValid(() => this.load(saved, 'saved'))) ??
      (mutation && ifValid(() => this.mutated(mutation, seed))) ??
      ifValid(() => this.drawn(shape, seed));
    try {
      return prepared ?? this.drawn({}, seed);
    } catch (error) {
      // A workload's draws may be valid for one seed and not for another.
      throw error instanceof InputError ? new InputError(`with seed ${seed}, ${error.problem}`, error.hint) : error;
    }
  }

  private mutated(mutation: Mutation, seed: number): Prepared | undefined {
    const { parent } = mutation;
    const shape = this.plan.varies ? this.shapes.retime(parent.shape, seed) : parent.shape;
    const { space } = this.shapedAs(shape);
    const faults = mutate(space, kindsFor(space, this.plan.kinds), mutation, seed);
    return faults.length === 0
      ? undefined
      : this.load({ seed: parent.seed, shape, faults: this.bearable(faults) }, 'mutated');
  }

  private drawn(shape: Shape, seed: number): Prepared {
    const { space } = this.shapedAs(shape);
    const kinds = kindsFor(space, this.plan.kinds);
    const isLong = shape.copies !== undefined;
    const faults = isLong ? drawLongFaults(space, kinds, seed, shape) : drawFaultSchedule(space, kinds, seed);
    return this.load({ seed, shape, faults: this.bearable(faults) }, isLong ? 'long' : originOf(shape));
  }

  /** Leaves out the faults of the manager that the other scheduler of a comparison does not claim to survive. */
  private bearable(faults: readonly FaultKeys[]): readonly FaultKeys[] {
    const other = this.runner.rival?.(this.space.scenario);
    return faults.filter(
      ({ kind, worker }) =>
        other === undefined || worker !== 'manager' || survivesManagerFault(other, kind as ManagerFaultKind),
    );
  }

  private shapedAs(shape: Shape): ShapedScenario {
    const shaped = this.shapes.get(shape);
    if (shaped === undefined) {
      throw new InputError('the scenario does not allow this shape');
    }
    return shaped;
  }

  private load(trial: Trial, origin: Prepared['origin']): Prepared {
    const shaped = this.shapedAs(trial.shape);
    return { trial, origin, shaped, scenario: shaped.loaded.redraw(trial.seed, faultsIn(shaped, trial)) };
  }
}
