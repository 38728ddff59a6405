import type { Dice } from '../dice.js';
import type { Mutation, Trial } from '../trial.js';
import type { Coverage, Moment } from './coverage.js';
import { isBroad, momentIn, ROW_LENGTH } from './coverage.js';

interface Entry {
  readonly trial: Trial;
  readonly effectsUs: readonly number[];
}

/** A feature, and the simplest way to it that is known. */
interface Target {
  entry: Entry;
  moment: Moment;
  /** The runs that had it. */
  runs: number;
  /** The faults that were aimed at it. */
  turns: number;
}

type Order = (target: Target) => number;

/** Most bugs need few faults, so states that few faults reach have their turns first. */
const SHALLOW_FIRST: Order = ({ turns, moment }) => (turns + 1) * (moment.depth + 1);
const RARE_FIRST: Order = ({ turns, runs, moment }) => (turns + 1) * (turns + 1) * runs * (moment.depth + 1);

const MOST_AIMS = 4;

function leastOf(targets: readonly Target[], order: Order): Target | undefined {
  let least: Target | undefined;
  let leastRank = Infinity;
  for (const target of targets) {
    const rank = order(target);
    if (rank < leastRank) {
      least = target;
      leastRank = rank;
    }
  }
  return least;
}

/** For each feature, a trial that reached it with the fewest faults. */
export class Corpus {
  private readonly targets: Map<number, Target> = new Map();
  private readonly broad: Target[] = [];
  private readonly narrow: Target[] = [];

  get trials(): Trial[] {
    return [...new Set([...this.targets.values()].map(({ entry }) => entry.trial))];
  }

  gainsFrom({ rows }: Coverage): boolean {
    return rows.some((feature, index) => index % ROW_LENGTH === 0 && !this.targets.has(feature));
  }

  add(trial: Trial, { rows, effectsUs }: Coverage): void {
    const entry = { trial, effectsUs };
    for (let start = 0; start < rows.length; start += ROW_LENGTH) {
      const feature = rows[start] as number;
      const known = this.targets.get(feature);
      if (known === undefined) {
        const target = { entry, moment: momentIn(rows, start), runs: 1, turns: 0 };
        this.targets.set(feature, target);
        (isBroad(feature) ? this.broad : this.narrow).push(target);
        continue;
      }
      known.runs += 1;
      const depth = rows[start + ROW_LENGTH - 1] as number;
      // Whether a fault there does harm depends on what else the workload holds, so other workloads get their turn.
      const isOtherWorkload = trial.shape.variation !== known.entry.trial.shape.variation;
      if (depth < known.moment.depth || (depth === known.moment.depth && isOtherWorkload)) {
        known.entry = entry;
        known.moment = momentIn(rows, start);
      }
    }
  }

  /** Takes the state whose turn it is, and a few more of the same run. Undefined while the corpus is empty. */
  nextMutation(dice: Dice): Mutation | undefined {
    const [targets, order] = dice.pick([
      [this.broad, SHALLOW_FIRST],
      [this.broad, SHALLOW_FIRST],
      [this.narrow, SHALLOW_FIRST],
      [dice.pick([this.broad, this.narrow]), RARE_FIRST],
    ] as const);
    const first = leastOf(targets, order);
    if (first === undefined) {
      return undefined;
    }
    const chosen = [first];
    const siblings = targets.filter(({ entry }) => entry === first.entry);
    for (let more = dice.int(0, MOST_AIMS - 1); more > 0; more--) {
      const isApart = ({ moment }: Target): boolean =>
        chosen.every((other) => other.moment.task !== moment.task && other.moment.atUs !== moment.atUs);
      chosen.push(...[leastOf(siblings.filter(isApart), order) ?? []].flat());
    }
    const aims = chosen.map((target) => ({ moment: target.moment, turn: target.turns++ }));
    return { parent: first.entry.trial, effectsUs: first.entry.effectsUs, aims };
  }
}
