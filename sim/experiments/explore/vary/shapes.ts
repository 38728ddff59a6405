import { randomStream } from '../../../engine/random.js';
import type { DataObject } from '../../../input/data-document.js';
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
import { repeated } from './repeat.js';
import { withOtherSettings } from './settings.js';
import { RESHAPINGS } from './workload-shape.js';

/** The scenario in one shape, ready for faults to be drawn. */
export interface ShapedScenario {
  /** It expects `ok`, and has a limit that keeps a stuck run cheap. */
  readonly document: DataObject;
  readonly loaded: LoadedScenario;
  readonly space: SearchSpace;
}

const SEEDS_PER_LONG_RUN = 64;
const VARIED_SHARE = 0.5;
/** A larger scenario is long enough as it is, and too dear to load again and again. */
const MOST_RESHAPED_TASKS = 1000;
/** A long run has about this many tasks, and at least two copies of the workload in each quarter. */
const LONG_RUN_TASKS = 800;
const LEAST_REPEATS = 8;
const MOST_REPEATS = 200;
const MOST_KEPT_SHAPES = 128;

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
  private readonly kept: Map<string, ShapedScenario | undefined> = new Map();

  constructor(
    document: DataObject,
    baseline: Baseline,
    private readonly runner: Runner,
  ) {
    this.draft = without(document, 'expect') as Draft;
    this.asWritten = this.shaped(this.draft, baseline);
  }

  draw(seed: number): Shape {
    if (this.asWritten.space.scenario.workload.taskCount > MOST_RESHAPED_TASKS) {
      return {};
    }
    if (isLongSeed(seed) && this.asWritten.space.baseline.hosted?.isMetered !== false) {
      // The scenario's own limits are for one workload, and would cut the run short.
      return this.draft.limits === undefined ? { isLong: true } : {};
    }
    return randomStream(seed, 'explore shape')() < VARIED_SHARE ? { variation: seed } : {};
  }

  /** Undefined for a shape that the scenario or the scheduler does not allow. */
  get({ variation, isLong }: Shape): ShapedScenario | undefined {
    if (variation === undefined && !isLong) {
      return this.asWritten;
    }
    const key = String(variation);
    const shaped = this.kept.has(key)
      ? this.kept.get(key)
      : ifValid(() => (variation === undefined ? this.long() : this.varied(variation)));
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

  private measured(draft: Draft, growth: number): ShapedScenario {
    const { scenario } = this.runner.load(withEventLimit(draft, growth * this.asWritten.space.baseline.records));
    return this.shaped(draft, measureBaseline(scenario, this.runner.run));
  }

  private long(): ShapedScenario {
    const { scenario, baseline } = this.asWritten.space;
    const times = Math.min(
      MOST_REPEATS,
      Math.max(LEAST_REPEATS, Math.ceil(LONG_RUN_TASKS / scenario.workload.taskCount)),
    );
    return this.measured(repeated(this.draft, times, Number(baseline.lengthUs.toPrecision(2))), times);
  }

  private varied(variation: number): ShapedScenario {
    const { scenario, baseline } = this.asWritten.space;
    const dice = new Dice(randomStream(variation, 'explore variation'));
    const named = withNamedSources(this.draft);
    // A real system has settings of its own.
    let draft = scenario.system === undefined ? withOtherSettings(named, scenario.parts, dice) : named;
    for (const reshape of RESHAPINGS.filter(() => this.draft.limits === undefined && dice.chance(0.3))) {
      const reshaped = reshape(draft, dice, baseline);
      draft = ifValid(() => this.runner.load(reshaped)) === undefined ? draft : reshaped;
    }
    return this.measured(draft, MOST_GROWTH);
  }
}
