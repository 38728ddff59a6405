import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../../input/input-error.js';
import { sha256OfFile } from '../../../input/node/file-chunks.js';
import { printable } from '../../../input/quote.js';
import type { InputFile } from '../sweep.js';

function withAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];
}

/** For `/a/b/c`, these are `c`, `b/c` and `a/b/c`. */
function endsOf(path: string): string[] {
  const steps = path.split(/[\\/]/).filter(Boolean);
  return steps.map((_, position) => join(...steps.slice(-1 - position)));
}

/** A folder of logs has its hash checked as it loads. */
function mayBe(path: string, { sha256 }: InputFile): boolean {
  const stats = statSync(path);
  return stats.isDirectory() || (stats.isFile() && sha256OfFile(path) === sha256);
}

/** A study moves as a whole, so the end of the recorded path tends to hold from some folder above the sweep's. */
export function findInput(input: InputFile, folder: string): string {
  const { path } = input;
  const places = [resolve(folder), resolve('.'), ...withAncestors(resolve(folder, '..'))];
  const nearby = places.flatMap((place) => endsOf(path).map((end) => join(place, end)));
  const candidates = [...new Set([path, ...nearby])].filter(existsSync);
  const found = candidates.find((candidate) => mayBe(candidate, input));
  if (found !== undefined) {
    return found;
  }
  const [changed] = candidates;
  if (changed === undefined) {
    const hint = `Put ${printable(basename(path))} there, in the sweep's folder, or in the working folder.`;
    throw new InputError(`the sweep needs the file ${printable(path)}`, hint, { file: folder });
  }
  const hint = `Put the file whose SHA-256 is ${input.sha256} in the sweep's folder, or make a new sweep of this one.`;
  throw new InputError(`${printable(changed)} has changed since the sweep was made`, hint, { file: folder });
}
