/** The value of a position that holds nothing. It is below every demand. */
export const VACANT = -1;

export const ROOT = 1;

/** A binary tree in an array. Each node holds the largest value among its leaves. */
export class MaxTree {
  private readonly nodes: Float64Array;

  /** `leafCount` is a power of two. */
  constructor(private readonly leafCount: number) {
    this.nodes = new Float64Array(2 * leafCount).fill(VACANT);
  }

  largestUnder(node: number): number {
    return this.nodes[node] as number;
  }

  set(position: number, value: number): void {
    const nodes = this.nodes;
    let node = this.leafCount + position;
    let largest = value;
    while (node >= ROOT && nodes[node] !== largest) {
      nodes[node] = largest;
      const sibling = nodes[node ^ 1] as number;
      if (sibling > largest) {
        largest = sibling;
      }
      node >>= 1;
    }
  }
}
