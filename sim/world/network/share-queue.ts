import { grown } from './grown.js';

const ROOT = 1;

/**
 * The open links of one solution, by a key. It is a knockout tournament among seats that are given out in order, so
 * its depth follows the number of open links, and a new key costs one match in each round.
 */
export class ShareQueue {
  size: number = 0;
  private seatCount: number = 0;
  /** How many of the seats the tournament has been played for. */
  private playedCount: number = 0;
  private leafCount: number = 1;
  /** By link. */
  private seats: Int32Array = new Int32Array(0);
  /** By seat. A vacant one has the key Infinity. */
  private links: Int32Array = new Int32Array(1);
  private keys: Float64Array = new Float64Array(1).fill(Infinity);
  /** The seat that wins at each node. Node n has the children 2n and 2n + 1. */
  private winners: Int32Array = new Int32Array(2);

  /** Of equal keys, the one added first. The queue must not be empty. */
  get first(): number {
    if (this.playedCount < this.seatCount) {
      this.playNewSeats();
    }
    return this.links[this.winners[ROOT] as number] as number;
  }

  keyOf(link: number): number {
    return this.keys[this.seats[link] as number] as number;
  }

  /** Keys are finite. */
  add(link: number, key: number): void {
    if (link >= this.seats.length) {
      this.seats = grown(this.seats, new Int32Array(2 * (link + 1)));
    }
    if (this.seatCount === this.keys.length) {
      this.links = grown(this.links, new Int32Array(2 * this.seatCount));
      this.keys = grown(this.keys, new Float64Array(2 * this.seatCount).fill(Infinity));
    }
    const seat = this.seatCount++;
    this.seats[link] = seat;
    this.links[seat] = link;
    this.keys[seat] = key;
    this.size += 1;
  }

  update(link: number, key: number): void {
    const seat = this.seats[link] as number;
    this.keys[seat] = key;
    if (seat < this.playedCount) {
      this.replay(seat);
    }
  }

  remove(link: number): void {
    this.update(link, Infinity);
    if (--this.size === 0) {
      this.seatCount = 0;
      this.playedCount = 0;
    }
  }

  private playNewSeats(): void {
    if (this.playedCount === 0 || this.seatCount > this.leafCount) {
      this.playAll();
    } else {
      for (let seat = this.playedCount; seat < this.seatCount; seat++) {
        this.replay(seat);
      }
    }
    this.playedCount = this.seatCount;
  }

  private playAll(): void {
    this.leafCount = 1 << (32 - Math.clz32(this.seatCount - 1));
    if (this.winners.length < 2 * this.leafCount) {
      this.winners = new Int32Array(2 * this.leafCount);
    }
    const { winners, leafCount } = this;
    for (let seat = 0; seat < leafCount; seat++) {
      winners[leafCount + seat] = seat;
    }
    for (let node = leafCount - 1; node >= ROOT; node--) {
      playMatch(node, winners, this.keys);
    }
  }

  private replay(seat: number): void {
    const { winners, keys } = this;
    for (let node = (this.leafCount + seat) >> 1; node >= ROOT; node >>= 1) {
      playMatch(node, winners, keys);
    }
  }
}

function playMatch(node: number, winners: Int32Array, keys: Float64Array): void {
  const left = winners[2 * node] as number;
  const right = winners[2 * node + 1] as number;
  // A sum, because a processor would guess a branch wrongly half of the time.
  winners[node] = left + (right - left) * +((keys[right] as number) < (keys[left] as number));
}
