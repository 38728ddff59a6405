const PAGE_BITS = 8;
const PAGE_SIZE = 1 << PAGE_BITS;

interface Page {
  readonly values: Float64Array;
  setCount: number;
}

/**
 * A column for what holds only while a task or an attempt is live. A page whose values are all unset again is reused,
 * so it takes memory for the live ids, and not for all that there have been.
 */
export class SparseColumn {
  private readonly pages: (Page | undefined)[] = [];
  private readonly sparePages: Page[] = [];

  constructor(private readonly unset: number = 0) {}

  get(index: number): number {
    const page = this.pages[index >> PAGE_BITS];
    return page === undefined ? this.unset : (page.values[index & (PAGE_SIZE - 1)] as number);
  }

  set(index: number, value: number): void {
    const page = this.pages[index >> PAGE_BITS] ?? this.open(index >> PAGE_BITS);
    const place = index & (PAGE_SIZE - 1);
    page.setCount += Number(value !== this.unset) - Number(page.values[place] !== this.unset);
    page.values[place] = value;
    if (page.setCount === 0) {
      this.pages[index >> PAGE_BITS] = undefined;
      this.sparePages.push(page);
    }
  }

  add(index: number, amount: number): void {
    this.set(index, this.get(index) + amount);
  }

  private open(pageNumber: number): Page {
    const page = this.sparePages.pop() ?? { values: new Float64Array(PAGE_SIZE).fill(this.unset), setCount: 0 };
    this.pages[pageNumber] = page;
    return page;
  }
}
