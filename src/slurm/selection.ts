import { NONE, type WorkerId } from '../protocol/ids.js';
import { ANY_WORKERS } from '../protocol/task.js';
import { NodeSet } from '../support/node-set.js';
import type { Demand } from './demand.js';
import type { Job, Share } from './job.js';
import type { Room } from './room.js';
import type { Site } from './site.js';

/** Consecutive nodes of one weight, each with room for a share of the job. */
interface Stretch {
  readonly first: WorkerId;
  readonly weight: number;
  count: number;
  supply: number;
  freeCores: number;
}

/** The lightest; then the smallest that is enough; or else the largest. */
function isBetter(stretch: Stretch, best: Stretch, missing: number): boolean {
  if (stretch.weight !== best.weight) {
    return stretch.weight < best.weight;
  }
  if (stretch.supply >= missing) {
    return best.supply < missing || stretch.freeCores < best.freeCores;
  }
  return stretch.freeCores > best.freeCores;
}

/** Chooses a job's nodes, as `select/cons_tres` does without a topology. */
export class Selection {
  private readonly weights: Float64Array;
  private readonly candidates: NodeSet;

  constructor(
    site: Site,
    private readonly room: Room,
  ) {
    this.weights = Float64Array.from(site.nodes, ({ weight }) => weight);
    this.candidates = new NodeSet(site.nodes.length);
  }

  /** Nothing if the allowed nodes lack the room. */
  choose({ shape: { demand }, owner }: Job, allowed: NodeSet): Share[] | undefined {
    const stretches = this.stretches(demand, allowed);
    if (stretches.reduce((sum, { supply }) => sum + supply, 0) < demand.needed) {
      return undefined;
    }
    return this.sharesOf(
      demand,
      owner.partition.prefersLeastLoaded ? this.leastLoaded(demand, stretches) : this.bestFit(demand, stretches),
    );
  }

  private stretches(demand: Demand, allowed: NodeSet): Stretch[] {
    const { room } = this;
    const nodes = this.candidates.setToBoth(allowed, room.open);
    const stretches: Stretch[] = [];
    let last: Stretch | undefined;
    for (let node = nodes.next(0); node !== NONE; node = nodes.next(node + 1)) {
      const supply = room.supply(demand, node);
      if (supply === 0) {
        continue;
      }
      const weight = this.weights[node] as number;
      if (last === undefined || last.first + last.count !== node || last.weight !== weight) {
        last = { first: node, weight, count: 0, supply: 0, freeCores: 0 };
        stretches.push(last);
      }
      last.count += 1;
      last.supply += supply;
      last.freeCores += room.cores[node] as number;
    }
    return stretches;
  }

  private bestFit(demand: Demand, stretches: Stretch[]): WorkerId[] {
    const chosen: WorkerId[] = [];
    let missing = demand.needed;
    while (missing > 0) {
      let best = stretches[0] as Stretch;
      for (const stretch of stretches) {
        best = isBetter(stretch, best, missing) ? stretch : best;
      }
      const isLastNode = demand.nodes === ANY_WORKERS || missing === 1;
      const tightest = isLastNode ? this.tightest(demand, best, missing) : NONE;
      if (tightest !== NONE) {
        chosen.push(tightest);
        break;
      }
      for (let node = best.first; node < best.first + best.count && missing > 0; node++) {
        chosen.push(node);
        missing -= this.room.supply(demand, node);
      }
      stretches.splice(stretches.indexOf(best), 1);
    }
    return chosen;
  }

  /** The fullest node that can supply all the rest alone. */
  private tightest(demand: Demand, { first, count }: Stretch, missing: number): WorkerId {
    const { cores } = this.room;
    let best = NONE;
    for (let node = first; node < first + count; node++) {
      if (
        (best === NONE || (cores[node] as number) < (cores[best] as number)) &&
        this.room.supply(demand, node) >= missing
      ) {
        best = node;
      }
    }
    return best;
  }

  private leastLoaded(demand: Demand, stretches: readonly Stretch[]): WorkerId[] {
    const { room, weights } = this;
    const freeShare = (node: WorkerId): number => (room.cores[node] as number) / (room.allCores[node] as number);
    const nodes = stretches
      .flatMap(({ first, count }) => Array.from({ length: count }, (_, offset) => first + offset))
      .sort((a, b) => (weights[a] as number) - (weights[b] as number) || freeShare(b) - freeShare(a));
    let count = 0;
    for (let missing = demand.needed; missing > 0; count++) {
      missing -= room.supply(demand, nodes[count] as WorkerId);
    }
    return nodes.slice(0, count);
  }

  private sharesOf(demand: Demand, nodes: readonly WorkerId[]): Share[] {
    const { room } = this;
    let coresLeft = demand.totalCores;
    return nodes.map((node, rank): Share => {
      const used =
        demand.nodes === ANY_WORKERS
          ? Math.min(coresLeft, room.supply(demand, node))
          : Math.ceil(coresLeft / (nodes.length - rank));
      coresLeft -= used;
      return {
        node,
        cores: demand.isExclusive ? (room.cores[node] as number) : used,
        memoryBytes: demand.memoryBytes + used * demand.memoryPerCoreBytes,
        gpus: demand.isExclusive ? (room.gpus[node] as number) : demand.gpus,
      };
    });
  }
}
