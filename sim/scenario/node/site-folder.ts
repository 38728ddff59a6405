import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getOrCreate } from '../../../src/support/maps.js';
import { openLines } from '../../input/node/open-lines.js';
import type { SiteFile, SiteFolder } from '../site/files.js';

/** How far down an included file is looked for. */
const DEPTH = 2;

function filesIn(folder: string, depth: number): string[] {
  return readdirSync(folder).flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    if (stats?.isDirectory() && depth > 0 && !name.startsWith('.')) {
      return readableFilesIn(join(folder, name), depth - 1).map((inner) => `${name}/${inner}`);
    }
    return stats?.isFile() ? [name] : [];
  });
}

/** A folder such as /etc/slurm may hold others that only root can enter. */
function readableFilesIn(folder: string, depth: number): string[] {
  try {
    return filesIn(folder, depth);
  } catch {
    return [];
  }
}

function readFile(path: string): SiteFile {
  const text = openLines(path);
  try {
    return { file: text.file, lines: [...text.lines()] };
  } finally {
    text.close();
  }
}

/** It reads each file once, and only if it is asked for. */
export function openSiteFolder(path: string): SiteFolder {
  const files = new Map<string, SiteFile>();
  return {
    names: readableFilesIn(path, DEPTH),
    read: (name) => getOrCreate(files, name, () => readFile(join(path, name))),
  };
}
