const ROOT = 1;

/**
 * A key for each dense id, Infinity until it is set, and the id with the lowest. The keys are the leaves of a binary
 * tree, in which each node holds the lower of its children. Changing a key that is not among the lowest stops early.
 */
export class MinTree {
  private leafCount: number = 1;
  /** Node n has the children 2n and 2n + 1. */
  private nodes: Float64Array = new Float64Array(2).fill(Infinity);

  get lowestKey(): number {
    return this.nodes[ROOT] as number;
  }

  /** The lowest id that has the lowest key. */
  get first(): number {
    const { nodes } = this;
    let node = ROOT;
    while (node < this.leafCount) {
      node = nodes[2 * node] === nodes[node] ? 2 * node : 2 * node + 1;
    }
    return node - this.leafCount;
  }

  set(id: number, key: number): void {
    while (id >= this.leafCount) {
      this.grow();
    }
    const { nodes } = this;
    let lowest = key;
    for (let node = this.leafCount + id; node >= ROOT && nodes[node] !== lowest; node >>= 1) {
      nodes[node] = lowest;
      const sibling = node ^ 1;
      lowest = Math.min(lowest, nodes[sibling] as number);
    }
  }

  /** The tree becomes the left half of a new one. */
  private grow(): void {
    const nodes = new Float64Array(4 * this.leafCount).fill(Infinity);
    for (let width = 1; width <= this.leafCount; width *= 2) {
      nodes.set(this.nodes.subarray(width, 2 * width), 2 * width);
    }
    nodes[ROOT] = this.lowestKey;
    this.nodes = nodes;
    this.leafCount *= 2;
  }
}
