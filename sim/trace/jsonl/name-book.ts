import { NONE } from '../../../src/protocol/ids.js';
import { NameIndex } from './name-index.js';

/** The names of one kind in a saved trace, both ways: those known beforehand, and any that turn up. */
export class NameBook {
  readonly index: NameIndex = new NameIndex();
  private readonly met: Map<number, string> = new Map();
  private nextNumber: number;

  constructor(
    private readonly knownCount: number = 0,
    private readonly knownName: (number: number) => string = () => '',
  ) {
    for (let number = 0; number < knownCount; number++) {
      this.index.define(knownName(number), number);
    }
    this.nextNumber = knownCount;
  }

  nameOf(number: number): string {
    return number >= 0 && number < this.knownCount ? this.knownName(number) : (this.met.get(number) ?? '');
  }

  /** A new name gets `number`, or else the next in turn. */
  numberFor(name: string, number?: number): number {
    const found = this.index.numberOf(name);
    if (found !== NONE) {
      return found;
    }
    const given = number ?? this.nextNumber++;
    this.index.define(name, given);
    this.met.set(given, name);
    return given;
  }
}
