import type { TraceRecord } from './record.js';

function avalanche(lane: number): number {
  const once = Math.imul(lane ^ (lane >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** A 64-bit fingerprint of a run's records. It tells runs apart; it is no defence against forgery. */
export class Digest {
  private firstLane: number = 0x243f6a88;
  private secondLane: number = 0x13198a2e;

  /** Each lane takes its own weighted sum of the fields, which the processor can work out side by side. */
  add(record: TraceRecord): void {
    const { imul } = Math;
    const { task, id, host, peer, file, code, detail } = record;
    const timeLow = record.timeUs | 0;
    const timeHigh = (record.timeUs / 0x100000000) | 0;
    const valueLow = record.value | 0;
    const valueHigh = (record.value / 0x100000000) | 0;
    const small = (imul(record.kind, 0x3c6ef373) + imul(record.reason, 0x510e527f) + valueHigh) | 0;
    const when = (imul(timeLow, 0x9e3779b1) + imul(timeHigh, 0x7feb352d)) | 0;
    const what = (imul(small, 0x846ca68b) + imul(code, 0x27d4eb2f) + imul(detail, 0x165667b1)) | 0;
    const who = (imul(task, 0x2c1b3c6d) + imul(id, 0x297a2d39) + imul(valueLow, 0x1b873593)) | 0;
    const where = (imul(host, 0x68e31da5) + imul(peer, 0x3243f6a9) + imul(file, 0x5bd1e995)) | 0;
    this.absorb((when + what + who + where) | 0, imul(when ^ who, 0x21f0aaad) ^ (what + (where >>> 7)));
  }

  addText(text: string): void {
    for (let index = 0; index < text.length; index++) {
      this.absorb(text.charCodeAt(index), index);
    }
  }

  hex(): string {
    const { firstLane: first, secondLane: second } = this;
    const words = [avalanche(first + avalanche(second)), avalanche(second)];
    return words.map((word) => word.toString(16).padStart(8, '0')).join('');
  }

  private absorb(firstWord: number, secondWord: number): void {
    const first = Math.imul(this.firstLane ^ firstWord, 0xcc9e2d51);
    const second = Math.imul(this.secondLane ^ secondWord, 0x735a2d97);
    this.firstLane = first ^ (first >>> 15);
    this.secondLane = ((second ^ (second >>> 13)) + first) | 0;
  }
}
