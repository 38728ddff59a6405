import { getOrCreate } from '../../../src/support/maps.js';
import { exponential, type RandomStream, randomStream } from '../../engine/random.js';
import type { Place } from '../../input/data-document.js';
import { US_PER_SECOND } from '../../input/text/quantities.js';
import { type Distribution, draw } from './distribution.js';
import type { Arrivals } from './source-schema.js';

/** A value for each task of a block, by its position there. */
export type Series = (index: number) => number;

/** The random values of one source. Each key has a stream of its own, so that no change reshuffles another's draws. */
export class SourceDraws {
  private readonly streams: Map<string, RandomStream> = new Map();

  constructor(
    private readonly seed: number,
    private readonly sourceName: string,
    private readonly place: Place,
  ) {}

  /** The draws of one of the source's numbered parts, which has streams of its own. */
  forPart(part: number, place: Place): SourceDraws {
    return new SourceDraws(this.seed, `${this.sourceName}/${part}`, place);
  }

  one(key: string, distribution: Distribution, index: number): number {
    if (typeof distribution === 'number') {
      return distribution;
    }
    return this.bounded(key, draw(distribution, index, this.stream(key)));
  }

  /** Only random values take memory. A cycle goes on from where `drawnBefore` values left it. */
  series(key: string, distribution: Distribution, count: number, drawnBefore: number = 0): Series {
    if (typeof distribution === 'number') {
      return (): number => distribution;
    }
    if (distribution.cycle !== undefined) {
      const { cycle } = distribution;
      return (index: number): number => cycle[(drawnBefore + index) % cycle.length] as number;
    }
    const random = this.stream(key);
    const values = new Float64Array(count);
    for (let index = 0; index < count; index++) {
      values[index] = this.bounded(key, draw(distribution, index, random));
    }
    return (index: number): number => values[index] as number;
  }

  submitTimes(startUs: number, arrivals: Arrivals | undefined, count: number): Series {
    if (arrivals?.poisson === undefined) {
      const everyUs = arrivals?.every ?? 0;
      this.bounded('arrivals', startUs + (count - 1) * everyUs);
      return (index: number): number => startUs + index * everyUs;
    }
    const random = this.stream('arrivals');
    const meanGapUs = US_PER_SECOND / arrivals.poisson;
    const timesUs = new Float64Array(count);
    let elapsedUs = 0;
    for (let index = 0; index < count; index++) {
      elapsedUs += exponential(random, meanGapUs);
      timesUs[index] = this.bounded('arrivals', startUs + Math.round(elapsedUs));
    }
    return (index: number): number => timesUs[index] as number;
  }

  private stream(key: string): RandomStream {
    return getOrCreate(this.streams, key, () => randomStream(this.seed, `workload/${this.sourceName}/${key}`));
  }

  private bounded(key: string, value: number): number {
    if (!(value <= Number.MAX_SAFE_INTEGER)) {
      const hint = 'Times must stay below 285 years, and sizes below 9PB.';
      throw this.place.at(key).error(`"${key}" gives a value that is too large`, hint);
    }
    return value;
  }
}
