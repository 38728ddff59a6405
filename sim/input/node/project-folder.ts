import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

const PROJECT_MARKS: readonly string[] = ['package.json', '.git'];

/** The nearest folder, from this one up, that holds a package.json or a .git. */
export function projectFolderOf(folder: string): string | undefined {
  const here = resolve(folder);
  if (PROJECT_MARKS.some((mark) => existsSync(join(here, mark)))) {
    return here;
  }
  return dirname(here) === here ? undefined : projectFolderOf(dirname(here));
}
