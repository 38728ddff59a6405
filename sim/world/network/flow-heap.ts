import type { RoutedFlow } from './link.js';

/** A binary min-heap of flows, by key and then by order of starting. A flow is in one heap at most. */
export class FlowHeap {
  /** In no useful order, but for the first. */
  readonly flows: RoutedFlow[] = [];
  private readonly keys: number[] = [];

  get size(): number {
    return this.flows.length;
  }

  /** The heap must not be empty. */
  get firstKey(): number {
    return this.keys[0] as number;
  }

  add(flow: RoutedFlow, key: number): void {
    this.flows.push(flow);
    this.keys.push(key);
    this.place(flow, key, this.flows.length - 1);
  }

  /** Returns the flow's key. */
  remove(flow: RoutedFlow): number {
    const key = this.keys[flow.heapPosition] as number;
    const last = this.flows.pop() as RoutedFlow;
    const lastKey = this.keys.pop() as number;
    if (last !== flow) {
      this.place(last, lastKey, flow.heapPosition);
    }
    return key;
  }

  /** Puts the flow as far above or below the hole as it belongs. */
  private place(flow: RoutedFlow, key: number, start: number): void {
    const { flows, keys } = this;
    let hole = start;
    while (hole > 0 && this.precedes(flow, key, (hole - 1) >> 1)) {
      hole = this.fill(hole, (hole - 1) >> 1);
    }
    for (let left = 2 * hole + 1; left < keys.length; left = 2 * hole + 1) {
      const right = left + 1;
      const isRightFirst =
        right < keys.length && this.precedes(flows[right] as RoutedFlow, keys[right] as number, left);
      const child = isRightFirst ? right : left;
      if (this.precedes(flow, key, child)) {
        break;
      }
      hole = this.fill(hole, child);
    }
    flows[hole] = flow;
    keys[hole] = key;
    flow.heapPosition = hole;
  }

  private precedes(flow: RoutedFlow, key: number, position: number): boolean {
    const otherKey = this.keys[position] as number;
    return key < otherKey || (key === otherKey && flow.sequence < (this.flows[position] as RoutedFlow).sequence);
  }

  /** Moves a flow into the hole, and returns the hole that this leaves. */
  private fill(hole: number, from: number): number {
    const flow = this.flows[from] as RoutedFlow;
    this.flows[hole] = flow;
    this.keys[hole] = this.keys[from] as number;
    flow.heapPosition = hole;
    return from;
  }
}
