import { getOrCreate } from '../../../../src/support/maps.js';
import { randomStream } from '../../../engine/random.js';
import { Dice } from '../dice.js';
import type { Recipe, Trial } from '../trial.js';
import { isLongSeed } from '../vary/shapes.js';
import { Corpus } from './corpus.js';
import type { Coverage } from './coverage.js';

export interface Guidance {
  readonly firstSeed: number;
  readonly isGuided: boolean;
  /** The trials of a corpus that is being resumed. The first seeds run them again. */
  readonly saved?: readonly Trial[] | undefined;
}

/** What the guide learns from a run. One that failed, or was cut short, has no coverage: it is nothing to build on. */
export interface Lesson {
  readonly seed: number;
  readonly trial: Trial;
  readonly coverage: Coverage | undefined;
  /** The trial that shows each of its failures, by cause. It may be a longer one than the seed's own. */
  readonly failing: ReadonlyMap<string, Trial>;
}

/** The corpus starts empty again after so many seeds, which bounds what a shard has to repeat. */
const ROUND_SEEDS = 4096;
const MUTATED_SHARE = 0.7;

/** Small at first, where each run teaches much, and then large enough for many threads. */
function generationSize(position: number): number {
  return Math.min(256, Math.max(8, Math.floor(position / 16)));
}

/**
 * Plans each seed from the runs of earlier generations. The one just before is left out, so that threads need not wait
 * for it. What a seed does therefore never depends on which run happened to finish first.
 */
export class Guide {
  private corpus: Corpus = new Corpus();
  private lessons: Lesson[] = [];
  private readonly failing: Map<string, Trial> = new Map();
  private roundStart: number;
  /** The first seeds of this generation and of the next. */
  private starts: readonly [number, number];
  private heardUpTo: number;
  nextSeed: number;

  /** To plan `fromSeed`, it has to begin at the start of that seed's round. */
  constructor(
    private readonly guidance: Guidance,
    fromSeed: number,
  ) {
    const { isGuided, firstSeed } = guidance;
    this.roundStart = isGuided ? fromSeed - ((fromSeed - firstSeed) % this.roundSeeds) : fromSeed;
    this.nextSeed = this.roundStart;
    this.heardUpTo = this.roundStart;
    this.starts = [this.roundStart, this.roundStart];
  }

  /** All that is worth keeping: the first trial of each failure, the corpus, and saved ones that were not yet run again. */
  get trials(): Trial[] {
    const { saved = [], firstSeed } = this.guidance;
    const latest = this.lessons.filter(({ coverage }) => coverage !== undefined && this.corpus.gainsFrom(coverage));
    const reaching = [...this.corpus.trials, ...latest.map(({ trial }) => trial)];
    return [...new Set(this.failing.values()), ...reaching, ...saved.slice(this.heardUpTo - firstSeed)];
  }

  /** How many seeds can be planned together. */
  get generationSize(): number {
    return this.guidance.isGuided ? generationSize(this.nextSeed - this.roundStart) : Infinity;
  }

  /** Whether any seed up to `last` is planned from the run of this one. */
  learnsFrom(seed: number, last: number): boolean {
    let [before, start] = [this.roundStart, this.roundStart];
    while (start + generationSize(start - this.roundStart) <= last && before <= seed) {
      [before, start] = [start, start + generationSize(start - this.roundStart)];
    }
    return seed < before;
  }

  /** Lessons must come in the order of their seeds. */
  learn(lesson: Lesson): void {
    this.heardUpTo = Math.max(this.heardUpTo, lesson.seed + 1);
    for (const [cause, trial] of lesson.failing) {
      getOrCreate(this.failing, cause, () => trial);
    }
    if (this.guidance.isGuided && lesson.seed >= this.roundStart) {
      this.lessons.push(lesson);
    }
  }

  /** Undefined until more lessons have come. */
  next(): Recipe | undefined {
    const { isGuided, saved, firstSeed } = this.guidance;
    const seed = this.nextSeed;
    if (isGuided && !this.enterGenerationOf(seed)) {
      return undefined;
    }
    this.nextSeed += 1;
    if (saved?.[seed - firstSeed] !== undefined) {
      return { seed, saved: saved[seed - firstSeed] };
    }
    const dice = new Dice(randomStream(seed, 'explore guide'));
    const mutates = isGuided && !isLongSeed(seed) && dice.chance(MUTATED_SHARE);
    return { seed, mutation: mutates ? this.corpus.nextMutation(dice) : undefined };
  }

  /** A corpus that is kept is never emptied. */
  private get roundSeeds(): number {
    return this.guidance.saved === undefined ? ROUND_SEEDS : Infinity;
  }

  private enterGenerationOf(seed: number): boolean {
    if (seed - this.roundStart === this.roundSeeds) {
      this.corpus = new Corpus();
      this.lessons = [];
      this.roundStart = seed;
      this.starts = [seed, seed];
    }
    const [current, next] = this.starts;
    if (seed < next) {
      return true;
    }
    if (current > this.roundStart && this.heardUpTo < current) {
      return false;
    }
    for (const { trial, coverage } of this.lessons.filter((lesson) => lesson.seed < current)) {
      if (coverage !== undefined) {
        this.corpus.add(trial, coverage);
      }
    }
    this.lessons = this.lessons.filter((lesson) => lesson.seed >= current);
    this.starts = [seed, seed + generationSize(seed - this.roundStart)];
    return true;
  }
}
