import { US_PER_SECOND } from '../../../input/text/quantities.js';
import type { Holding } from './film.js';

/** The manager always learns a little late. A shorter difference is only news on its way. */
const AT_ODDS_AFTER_US = US_PER_SECOND;

type Sides = Pick<Holding, 'belief' | 'truth'>;
type Describe = (id: number) => Pick<Holding, 'name' | 'cores' | 'isFollowed'>;

/** The tasks or the files of one worker, by belief and in truth. */
export class Holdings {
  private readonly byId: Map<number, { readonly holding: Holding; readonly sinceUs: number }> = new Map();
  private readonly followed: Set<number> = new Set();
  private drawn: readonly Holding[] | undefined;

  constructor(
    private readonly describe: Describe,
    private readonly mostDrawn: number,
  ) {}

  get size(): number {
    return this.byId.size;
  }

  ids(): Iterable<number> {
    return this.byId.keys();
  }

  get(id: number): Holding | undefined {
    return this.byId.get(id)?.holding;
  }

  update(id: number, change: Partial<Sides & Pick<Holding, 'cores'>>, nowUs: number): void {
    const old = this.get(id);
    const { belief = old?.belief ?? 'absent', truth = old?.truth ?? 'absent' } = change;
    if (belief === (old?.belief ?? 'absent') && truth === (old?.truth ?? 'absent')) {
      return;
    }
    this.judge(id, nowUs);
    this.drawn = undefined;
    if (belief === 'absent' && truth === 'absent') {
      this.byId.delete(id);
      this.followed.delete(id);
      return;
    }
    const holding = { ...(old ?? this.describe(id)), ...change, belief, truth, isAtOdds: false };
    this.byId.set(id, { holding, sinceUs: nowUs });
    if (holding.isFollowed) {
      this.followed.add(id);
    }
  }

  /** The followed ones first. It is the same list until something changes. */
  list(): readonly Holding[] {
    if (this.drawn === undefined) {
      const drawn = [...this.followed].slice(0, this.mostDrawn).map((id) => this.get(id) as Holding);
      for (const { holding } of this.byId.values()) {
        if (drawn.length === this.mostDrawn) {
          break;
        }
        if (!holding.isFollowed) {
          drawn.push(holding);
        }
      }
      this.drawn = drawn;
    }
    return this.drawn;
  }

  finish(endUs: number): void {
    for (const id of this.byId.keys()) {
      this.judge(id, endUs);
    }
  }

  private judge(id: number, untilUs: number): void {
    const held = this.byId.get(id);
    if (held !== undefined) {
      const { holding, sinceUs } = held;
      const isAwaitingInputs = holding.cores > 0 && holding.belief === 'there' && holding.truth === 'coming';
      holding.isAtOdds = holding.belief !== holding.truth && !isAwaitingInputs && untilUs - sinceUs >= AT_ODDS_AFTER_US;
    }
  }
}
