import { InputError } from '../../input/input-error.js';
import { printable } from '../../input/quote.js';
import { listSome } from '../../input/text/quantities.js';

const MOST_LISTED = 20;

/** Part `index` of `count`, counted from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export const WHOLE: Shard = { index: 1, count: 1 };

export function describeShard({ index, count }: Shard): string {
  return `${index}/${count}`;
}

/** Runs are dealt out in turn, so that each shard gets its share of the slow points. */
export function* runsOfShard(total: number, { index, count }: Shard): Generator<number> {
  for (let run = index - 1; run < total; run += count) {
    yield run;
  }
}

export function sizeOfShard(total: number, { index, count }: Shard): number {
  return Math.ceil((total - index + 1) / count);
}

/** What a folder that is offered for merging says of itself. */
export interface ShardFolder {
  readonly folder: string;
  /** Equal among shards of the same work. */
  readonly id: string;
  readonly shard: Shard;
  readonly isComplete: boolean;
}

function familyOf({ id, shard }: ShardFolder): string {
  return `${id}/${shard.count}`;
}

/** The first of those that most others agree with. */
function typicalOf(offered: readonly ShardFolder[]): ShardFolder | undefined {
  const sizes = new Map<string, number>();
  for (const family of offered.map(familyOf)) {
    sizes.set(family, (sizes.get(family) ?? 0) + 1);
  }
  const largest = [...sizes.values()].reduce((most, size) => Math.max(most, size), 0);
  return offered.find((candidate) => sizes.get(familyOf(candidate)) === largest);
}

function problemsOf(offered: readonly ShardFolder[], typical: ShardFolder, noun: string): string[] {
  const { count } = typical.shard;
  const problems: string[] = [];
  const folders = new Map<number, string>();
  for (const { folder, id, shard, isComplete } of offered) {
    const name = `shard ${describeShard(shard)}`;
    if (id !== typical.id) {
      problems.push(`mismatched: ${folder} is of another ${noun} than ${typical.folder}`);
    } else if (shard.count !== count) {
      problems.push(`mismatched: ${folder} is ${name}, but ${typical.folder} is one of ${count}`);
    } else if (folders.has(shard.index)) {
      problems.push(`repeated: ${name} is both ${folders.get(shard.index)} and ${folder}`);
    } else {
      folders.set(shard.index, folder);
      problems.push(...(isComplete ? [] : [`incomplete: ${name} in ${folder} has not finished`]));
    }
  }
  const missing = Array.from({ length: count }, (_, position) => position + 1)
    .filter((index) => !folders.has(index))
    .map((index) => describeShard({ index, count }));
  const plural = missing.length === 1 ? 'shard' : 'shards';
  return missing.length === 0 ? problems : [`missing: ${plural} ${listSome(missing, MOST_LISTED)}`, ...problems];
}

/** Refuses anything but each shard once, complete. `otherFolders` are folders that hold no shard of a `noun` at all. */
export function checkShards(offered: readonly ShardFolder[], otherFolders: readonly string[], noun: string): void {
  const typical = typicalOf(offered);
  const problems = [
    ...(typical === undefined ? [] : problemsOf(offered, typical, noun)),
    ...otherFolders.map((folder) => `mismatched: ${folder} holds no ${noun}`),
  ];
  if (problems.length > 0) {
    const more = problems.length > MOST_LISTED ? [`and ${problems.length - MOST_LISTED} more`] : [];
    const lines = ['these shards cannot be merged', ...problems.slice(0, MOST_LISTED), ...more];
    const hint = 'Name each shard once. To finish one, repeat the command that began it.';
    throw new InputError(lines.map(printable).join('\n    '), hint);
  }
}
