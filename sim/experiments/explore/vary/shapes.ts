import { randomStream } from '../../../engine/random.js';
import type { DataObject } from '../../../input/data-document.js';
import { valueAt } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import type { LoadedScenario } from '../../../scenario/resolve-document.js';
import type { Baseline } from '../baseline.js';
import { measureBaseline } from '../baseline.js';
import { Dice } from '../dice.js';
import type { Runner } from '../explorer.js';
import type { SearchSpace } from '../search-space.js';
import { searchSpaceOf } from '../search-space.js';
import type { Draft } from '../shrink/draft.js';
import { without } from '../shrink/draft.js';
import { withNamedSources } from '../shrink/list-tasks.js';
import type { Shape } from '../trial.js';
import { Miniatures } from './miniatures.js';
import { repeated } from './repeat.js';
import { withOtherPolicies, withOtherTimeouts } from './settings.js';
import { withVisitors } from './turnover.js';
import { RESHAPINGS } from './workload-shape.js';

/** The scenario in one shape, ready for faults to be drawn. */
export interface ShapedScenario {
  /** It expects `ok`, and has a limit that keeps a stuck run cheap. */
  readonly document: DataObject;
  readonly loaded: LoadedScenario;
  readonly space: SearchSpace;
}

const SEEDS_PER_LONG_RUN = 64;
/** Most bugs need only a few tasks, and a run of so few costs a tenth as much. */
const MINIATURE_SHARE = 0.7;
/** Of the rest. */
const VARIED_SHARE = 0.5;
/** To load one and measure it costs more than to run it. Only a few of these seeds draw a run of their own. */
const SEEDS_PER_MINIATURE = 10;
const LONG_RUNS_PER_TURNOVER = 3;
const RETIMED_SHARE = 0.4;
/** Few enough that each is loaded once for many runs. */
const SETS_OF_TIMEOUTS = 24;
/** A larger scenario is long enough as it is, and too dear to load again and again. */
const MOST_RESHAPED_TASKS = 1000;
/** A long run has about this many tasks, and at least two copies of the workload in each quarter. */
const LONG_RUN_TASKS = 800;
const LEAST_REPEATS = 8;
const MOST_REPEATS = 200;
const MOST_KEPT_SHAPES = 256;

/** A stuck run is cut short and judged after so many times the healthy run's work, and some to spare. */
const EVENTS_PER_HEALTHY_RECORD = 20;
const SPARE_EVENTS = 100_000;
/** How much more work than the scenario's a reshaped workload may be. */
const MOST_GROWTH = 30;

export function isLongSeed(seed: number): boolean {
  return seed % SEEDS_PER_LONG_RUN === SEEDS_PER_LONG_RUN / 2;
}

/** Undefined if the scenario is not valid, or the scheduler refuses it. */
export function ifValid<Value>(make: () => Value): Value | undefined {
  try {
    return make();
  } catch (thrown) {
    if (thrown instanceof InputError) {
      return undefined;
    }
    throw thrown;
  }
}

function withEventLimit(document: DataObject, healthyRecords: number): DataObject {
  const limits = document.limits as { readonly events?: number } | undefined;
  const ampleEvents = SPARE_EVENTS + EVENTS_PER_HEALTHY_RECORD * healthyRecords;
  return { ...document, limits: { ...limits, events: Math.min(ampleEvents, limits?.events ?? Infinity) } };
}

/** Makes the versions of a scenario that seeds use, and keeps the latest. */
export class Shapes {
  readonly asWritten: ShapedScenario;
  private readonly draft: Draft;
  private miniatures: Miniatures | undefined;
  private readonly kept: Map<string, ShapedScenario | undefined> = new Map();

  constructor(
    document: DataObject,
    baseline: Baseline,
    private readonly runner: Runner,
  ) {
    this.draft = without(document, 'expect') as Draft;
    this.asWritten = this.shaped(this.draft, baseline);
  }

  /** The scenario's own limits are for its own workload, and would cut another short. */
  get mayReshape(): boolean {
    return this.draft.limits === undefined && this.asWritten.space.scenario.workload.taskCount <= MOST_RESHAPED_TASKS;
  }

  draw(seed: number, hasCrashes: boolean): Shape {
    const { workload, system, site } = this.asWritten.space.scenario;
    const { taskCount } = workload;
    // A real system, or a site, has more to say of its tasks and workers than the scenario's keys show.
    const mayInvent = this.mayReshape && system === undefined && site === undefined && taskCount > 0;
    if (taskCount > MOST_RESHAPED_TASKS) {
      return {};
    }
    if (isLongSeed(seed) && this.mayReshape && this.asWritten.space.baseline.hosted?.isMetered !== false) {
      const copies = Math.min(MOST_REPEATS, Math.max(LEAST_REPEATS, Math.ceil(LONG_RUN_TASKS / taskCount)));
      const isTurn = Math.ceil(seed / SEEDS_PER_LONG_RUN) % LONG_RUNS_PER_TURNOVER === 0;
      return mayInvent && isTurn && hasCrashes ? { copies, turnover: true } : { copies };
    }
    const dice = new Dice(randomStream(seed, 'explore shape'));
    const isVaried = dice.chance(VARIED_SHARE);
    if (mayInvent && dice.chance(MINIATURE_SHARE)) {
      return { variation: seed - (seed % SEEDS_PER_MINIATURE), miniature: true };
    }
    return isVaried ? this.retime({ variation: seed }, seed) : {};
  }

  /** The same shape, at times with other timeouts. A miniature draws its own. */
  retime(shape: Shape, seed: number): Shape {
    const { system, workload } = this.asWritten.space.scenario;
    const dice = new Dice(randomStream(seed, 'explore timeouts'));
    const mayChange = system === undefined && workload.taskCount <= MOST_RESHAPED_TASKS && shape.timeouts === undefined;
    return mayChange && shape.miniature !== true && dice.chance(RETIMED_SHARE)
      ? { ...shape, timeouts: dice.int(1, SETS_OF_TIMEOUTS) }
      : shape;
  }

  /** Undefined for a shape that the scenario or the scheduler does not allow. */
  get(shape: Shape): ShapedScenario | undefined {
    const { variation, miniature, timeouts, copies, turnover } = shape;
    if ((variation ?? timeouts ?? copies) === undefined) {
      return this.asWritten;
    }
    const make = (): ShapedScenario | undefined => {
      if (copies !== undefined) {
        return this.long(shape, copies);
      }
      if (timeouts !== undefined) {
        return this.retimed(this.get({ variation, miniature }), timeouts);
      }
      return miniature === true ? this.miniature(variation as number) : this.varied(variation as number);
    };
    // Of the long shapes, which are large, only the usual ones come again.
    if ((shape.sources ?? shape.periodUs ?? shape.stepCost) !== undefined) {
      return ifValid(make);
    }
    const key = `${variation} ${miniature} ${timeouts} ${copies} ${turnover}`;
    const shaped = this.kept.has(key) ? this.kept.get(key) : ifValid(make);
    this.kept.delete(key);
    this.kept.set(key, shaped);
    if (this.kept.size > MOST_KEPT_SHAPES) {
      this.kept.delete(this.kept.keys().next().value as string);
    }
    return shaped;
  }

  private shaped(draft: Draft, baseline: Baseline): ShapedScenario {
    const document = withEventLimit(draft, baseline.records);
    const loaded = this.runner.load(document);
    return { document, loaded, space: searchSpaceOf(loaded.scenario, baseline) };
  }

  private retimed(shaped: ShapedScenario | undefined, timeouts: number): ShapedScenario | undefined {
    const dice = new Dice(randomStream(timeouts, 'explore set of timeouts'));
    return shaped && this.shaped(withOtherTimeouts(shaped.document as Draft, dice), shaped.space.baseline);
  }

  private long(shape: Shape, copies: number): ShapedScenario {
    const { variation, miniature, timeouts, sources, turnover, stepCost } = shape;
    const { document, space } = this.get({ variation, miniature, timeouts }) as ShapedScenario;
    const { lengthUs, records } = space.baseline;
    const { workload, costs } = withNamedSources(document as Draft);
    const once = {
      ...(without(document, 'limits') as Draft),
      workload: workload.filter((_, position) => sources?.includes(position) ?? true),
    };
    const steps = stepCost && {
      ...(valueAt(costs, ['steps']) as DataObject | undefined),
      [stepCost.label]: `${stepCost.eachUs}us`,
    };
    const priced = steps === undefined ? once : { ...once, costs: { ...(costs as DataObject | undefined), steps } };
    const { periodUs = Number(lengthUs.toPrecision(2)) } = shape;
    const baseline = { ...space.baseline, lengthUs: copies * periodUs, records: copies * records };
    const staffed = turnover === true ? withVisitors(priced, copies * space.scenario.workload.taskCount) : priced;
    return this.shaped(repeated(staffed, copies, periodUs), baseline);
  }

  private varied(variation: number): ShapedScenario {
    const { scenario, baseline } = this.asWritten.space;
    const dice = new Dice(randomStream(variation, 'explore variation'));
    const named = withNamedSources(this.draft);
    // A real system has settings of its own.
    let draft = scenario.system === undefined ? withOtherPolicies(named, scenario.parts, dice) : named;
    for (const reshape of RESHAPINGS.filter(() => this.mayReshape && dice.chance(0.3))) {
      const reshaped = reshape(draft, dice, baseline);
      draft = ifValid(() => this.runner.load(reshaped)) === undefined ? draft : reshaped;
    }
    const bounded = this.runner.load(withEventLimit(draft, MOST_GROWTH * baseline.records));
    return this.shaped(draft, measureBaseline(bounded.scenario, this.runner.run));
  }

  private miniature(variation: number): ShapedScenario {
    const { scenario } = this.asWritten.space;
    const dice = new Dice(randomStream(variation, 'explore miniature'));
    this.miniatures ??= new Miniatures(this.draft, scenario);
    const drawn = withOtherPolicies(this.miniatures.draw(dice), scenario.parts, dice);
    const document = withEventLimit(dice.chance(0.5) ? withOtherTimeouts(drawn, dice) : drawn, 0);
    const loaded = this.runner.load(document);
    return {
      document,
      loaded,
      space: searchSpaceOf(loaded.scenario, measureBaseline(loaded.scenario, this.runner.run)),
    };
  }
}
