import { NONE, type WorkerId } from '../protocol/ids.js';
import { NodeSet } from '../support/node-set.js';
import { type Demand, supplyOf, usableMemoryBytes } from './demand.js';
import type { Share } from './job.js';
import type { Site } from './site.js';

/** What is free on each node. To look ahead, a caller releases shares and takes them again afterwards. */
export class Room {
  readonly cores: Int32Array;
  readonly allCores: Int32Array;
  readonly gpus: Int32Array;
  readonly allGpus: Int32Array;
  readonly allMemoryBytes: Float64Array;
  /** The nodes with a free core. */
  readonly open: NodeSet;
  private readonly memoryBytes: Float64Array;

  constructor(site: Site) {
    this.allCores = Int32Array.from(site.nodes, ({ cores }) => cores);
    this.cores = this.allCores.slice();
    this.gpus = Int32Array.from(site.nodes, ({ gpus }) => gpus);
    this.memoryBytes = Float64Array.from(site.nodes, (node) => usableMemoryBytes(node, site));
    this.allGpus = this.gpus.slice();
    this.allMemoryBytes = this.memoryBytes.slice();
    this.open = new NodeSet(site.nodes.length, site.nodes.keys());
  }

  supply(demand: Demand, node: WorkerId): number {
    const cores = this.cores[node] as number;
    if (demand.isExclusive && cores !== this.allCores[node]) {
      return 0;
    }
    return supplyOf(demand, cores, this.memoryBytes[node] as number, this.gpus[node] as number);
  }

  totalSupply(demand: Demand, nodes: NodeSet): number {
    let total = 0;
    for (let node = nodes.next(0); node !== NONE; node = nodes.next(node + 1)) {
      total += this.supply(demand, node);
    }
    return total;
  }

  take(shares: readonly Share[]): void {
    for (const share of shares) {
      this.adjust(share, -1);
    }
  }

  release(shares: readonly Share[]): void {
    for (const share of shares) {
      this.adjust(share, 1);
    }
  }

  /** Returns what that adds to the supply of the given nodes. */
  releaseFor(demand: Demand, nodes: NodeSet, shares: readonly Share[]): number {
    let gained = 0;
    for (const share of shares) {
      const counts = nodes.has(share.node);
      gained -= counts ? this.supply(demand, share.node) : 0;
      this.adjust(share, 1);
      gained += counts ? this.supply(demand, share.node) : 0;
    }
    return gained;
  }

  empty(node: WorkerId): void {
    this.cores[node] = this.allCores[node] as number;
    this.memoryBytes[node] = this.allMemoryBytes[node] as number;
    this.gpus[node] = this.allGpus[node] as number;
    this.open.add(node);
  }

  adjust({ node, cores, memoryBytes, gpus }: Share, sign: 1 | -1): void {
    const free = (this.cores[node] as number) + sign * cores;
    this.cores[node] = free;
    this.memoryBytes[node] = (this.memoryBytes[node] as number) + sign * memoryBytes;
    this.gpus[node] = (this.gpus[node] as number) + sign * gpus;
    if (free > 0) {
      this.open.add(node);
    } else {
      this.open.delete(node);
    }
  }
}
