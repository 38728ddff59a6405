/** A queue whose `shift` takes constant time at any length, which an array's does not. */
export class Fifo<Item> {
  size: number = 0;
  private incoming: Item[] = [];
  /** In reverse, so that the oldest is popped first. */
  private outgoing: Item[] = [];

  push(item: Item): void {
    this.incoming.push(item);
    this.size += 1;
  }

  shift(): Item | undefined {
    if (this.size === 0) {
      return undefined;
    }
    this.size -= 1;
    if (this.outgoing.length === 0) {
      const emptied = this.outgoing;
      this.outgoing = this.incoming.reverse();
      this.incoming = emptied;
    }
    return this.outgoing.pop();
  }
}
