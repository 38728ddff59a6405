import { nearest } from '../../input/nearest.js';

/** `count` consecutive ids from `first`, named PREFIX-0, PREFIX-1 and so on. */
interface NumberedRun {
  readonly prefix: string;
  readonly first: number;
  readonly count: number;
}

interface ListedRun {
  readonly first: number;
  readonly names: string[];
}

const NUMBERED_NAME = /^(.*)-(0|[1-9]\d*)$/s;

/** The last of some runs, which are in order and leave no gaps, that starts at or before `id`. */
export function runHolding<Run extends { readonly first: number }>(runs: readonly Run[], id: number): Run {
  let low = 0;
  let high = runs.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((runs[middle] as Run).first <= id) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return runs[low] as Run;
}

/** Gives dense ids to names. Numbered names take no memory: they are made and parsed on demand. */
export class NameTable {
  size = 0;
  private readonly runs: (NumberedRun | ListedRun)[] = [];
  private readonly indexed: Map<string, number> = new Map();
  private readonly unindexed: ListedRun[] = [];
  private readonly numbered: Map<string, NumberedRun> = new Map();

  /** `suffix` ends every numbered name. */
  constructor(private readonly suffix: string) {}

  add(name: string): number {
    const last = this.runs.at(-1);
    if (last !== undefined && 'names' in last) {
      last.names.push(name);
    } else {
      this.runs.push({ first: this.size, names: [name] });
    }
    this.indexed.set(name, this.size);
    return this.size++;
  }

  /** Takes over a long list of distinct names. It is indexed only if a name is looked up, which most runs never do. */
  addAll(names: string[]): number {
    const run = { first: this.size, names };
    this.runs.push(run);
    this.unindexed.push(run);
    this.size += names.length;
    return run.first;
  }

  /** Returns the first of the new ids. */
  addNumbered(prefix: string, count: number): number {
    const run = { prefix, first: this.size, count };
    this.runs.push(run);
    this.numbered.set(prefix, run);
    this.size += count;
    return run.first;
  }

  find(name: string): number | undefined {
    return this.listed.get(name) ?? this.findNumbered(name);
  }

  nameOf(id: number): string {
    const run = runHolding(this.runs, id);
    return 'names' in run ? (run.names[id - run.first] as string) : `${run.prefix}-${id - run.first}${this.suffix}`;
  }

  /** The id of a listed name that is also a numbered one. */
  findClash(): number | undefined {
    for (const [name, id] of this.numbered.size === 0 ? [] : this.listed) {
      if (this.findNumbered(name) !== undefined) {
        return id;
      }
    }
    return undefined;
  }

  nearest(name: string, others: Iterable<string>): string | undefined {
    const lastOfRuns = [...this.numbered.values()].map(({ first, count }) => this.nameOf(first + count - 1));
    return nearest(name, [...others, ...this.listed.keys(), ...lastOfRuns]);
  }

  private get listed(): ReadonlyMap<string, number> {
    for (let run = this.unindexed.pop(); run !== undefined; run = this.unindexed.pop()) {
      for (const [index, name] of run.names.entries()) {
        this.indexed.set(name, run.first + index);
      }
    }
    return this.indexed;
  }

  private findNumbered(name: string): number | undefined {
    if (this.numbered.size === 0 || !name.endsWith(this.suffix)) {
      return undefined;
    }
    const match = NUMBERED_NAME.exec(name.slice(0, name.length - this.suffix.length));
    const run = match === null ? undefined : this.numbered.get(match[1] as string);
    const index = Number(match?.[2]);
    return run !== undefined && index < run.count ? run.first + index : undefined;
  }
}
