/** Keeps the few smallest of the numbers that it is given, in a heap with the largest on top. */
export class SmallestNumbers {
  private readonly heap: Float64Array;
  private count: number = 0;

  constructor(capacity: number) {
    this.heap = new Float64Array(capacity + 1);
  }

  reset(count: number): void {
    this.count = Math.min(count, this.heap.length);
    this.heap.fill(Infinity, 0, this.count);
  }

  /** For a number below the largest that is kept. Returns the new largest, which is Infinity until there are enough. */
  add(value: number): number {
    const { heap, count } = this;
    let hole = 0;
    for (let child = 1; child < count; child = 2 * hole + 1) {
      const larger = child + 1 < count && (heap[child + 1] as number) > (heap[child] as number) ? child + 1 : child;
      if ((heap[larger] as number) <= value) {
        break;
      }
      heap[hole] = heap[larger] as number;
      hole = larger;
    }
    heap[hole] = value;
    return heap[0] as number;
  }
}
