import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SOURCE_FOLDERS = ['src', 'sim', 'scenarios'];
const BUILD_SETTINGS = ['bundle.config.mjs', 'bundle-pages.mjs', 'tsconfig.json', 'package.json'];

function changedAtMs(path) {
  return statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function pathsIn(folder) {
  return [folder, ...readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name))];
}

/** The tests run what is in dist/, so it must be newer than all that it is made from. */
export default function buildIfStale() {
  const builtAtMs = changedAtMs('dist/sim/bin/clustersim.js');
  if ([...BUILD_SETTINGS, ...SOURCE_FOLDERS.flatMap(pathsIn)].some((path) => changedAtMs(path) > builtAtMs)) {
    execSync('npm run build', { cwd: ROOT, stdio: 'inherit' });
  }
}
