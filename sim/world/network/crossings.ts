/**
 * How many flows one link has in common with each of some others. The solver walks these in place of single flows.
 * One plain array of small integers is the quickest to walk, and walks far outnumber the searches.
 */
export class Crossings {
  /** Pairs: a link's id, and then its count of flows. */
  readonly entries: number[] = [];

  /** Counts one more flow. Returns false, having done nothing, if the link is not listed. */
  addIfListed(link: number): boolean {
    const index = this.indexOf(link);
    if (index >= 0) {
      this.entries[index + 1] = (this.entries[index + 1] as number) + 1;
    }
    return index >= 0;
  }

  /** Lists the link, with one flow. */
  addNew(link: number): void {
    this.entries.push(link, 1);
  }

  remove(link: number): void {
    const { entries } = this;
    const index = this.indexOf(link);
    const flowCount = entries[index + 1] as number;
    if (flowCount > 1) {
      entries[index + 1] = flowCount - 1;
      return;
    }
    entries[index] = entries[entries.length - 2] as number;
    entries[index + 1] = entries[entries.length - 1] as number;
    entries.pop();
    entries.pop();
  }

  /** Negative if the link is not listed. */
  private indexOf(link: number): number {
    const { entries } = this;
    let index = entries.length - 2;
    while (index >= 0 && entries[index] !== link) {
      index -= 2;
    }
    return index;
  }
}
