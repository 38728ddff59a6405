// The released build, which rows are set beside. It is built once from git, and kept outside the tree.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { BIN, besideThis, ROOT, run } from './programs.mjs';

export const RELEASE = '866ed05';

const OURS = [BIN, besideThis('shuffle.mjs')];

/** A build caches compiled code for one version of Node. */
const FOLDER = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'clustersim-bench',
  `${RELEASE}-node-${process.version}`,
);

function build() {
  console.error(`Building ${RELEASE} in ${FOLDER}`);
  mkdirSync(dirname(FOLDER), { recursive: true });
  const staging = mkdtempSync(`${FOLDER}.`);
  try {
    const archive = join(staging, 'release.tar');
    run(
      ['git', '-C', ROOT, 'archive', '-o', archive, RELEASE],
      `This clone lacks ${RELEASE}. Try: git fetch --unshallow`,
    );
    const script =
      'cd "$0" && tar -xf release.tar && rm release.tar && npm ci --ignore-scripts --no-audit && npm run build';
    run(['sh', '-c', script, staging], `Could not build ${RELEASE}.`);
    renameSync(staging, FOLDER);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** The path that a file of this tree has in the released one. */
export function inRelease(path) {
  if (!existsSync(FOLDER)) {
    build();
  }
  return join(FOLDER, path.slice(ROOT.length));
}

/**
 * The programs of a row as the released build runs them, but for peers and those that are `isNew`. They have a folder
 * of their own. Their answers are not held to today's, since verdicts and figures have been corrected.
 */
export function releasedTwins(programsIn, folder) {
  const ownFolder = join(folder, RELEASE);
  mkdirSync(ownFolder, { recursive: true });
  const released = (command) => command?.map((word) => (OURS.includes(word) ? inRelease(word) : word));
  return programsIn(ownFolder)
    .filter(({ command, isNew }) => !isNew && command.some((word) => OURS.includes(word)))
    .map((program) => ({
      ...program,
      name: `${program.name}, ${RELEASE}`,
      twinOf: program.name,
      before: released(program.before),
      command: released(program.command),
      tolerance: () => Infinity,
    }));
}
