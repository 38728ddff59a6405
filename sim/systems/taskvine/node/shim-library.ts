import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../../input/input-error.js';
import { PACKAGE_ROOT } from '../../../input/node/package-root.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { printable } from '../../../input/quote.js';

const SOURCES = ['shim.c', 'arena.c'].map((name) => join(PACKAGE_ROOT, 'python/clustersim/taskvine', name));
const FLAGS = ['-shared', '-fPIC', '-O2', '-std=gnu11', '-fno-builtin', '-Wall'];
const WHERE = { file: '--system taskvine' };

function compile(library: string): void {
  mkdirSync(dirname(library), { recursive: true });
  // Threads and jobs may compile it at once, so it enters the cache whole.
  const folder = mkdtempSync(`${library}.`);
  try {
    const built = join(folder, 'shim.so');
    const { status, stderr, error } = spawnSync('cc', [...FLAGS, '-o', built, ...SOURCES, '-ldl'], {
      encoding: 'utf8',
    });
    if (status !== 0) {
      const problem =
        error === undefined ? `cc could not compile the shim: ${printable(stderr)}` : 'there is no C compiler named cc';
      throw new InputError(
        problem,
        'Install one with the headers of glibc, as with "apt install gcc libc6-dev".',
        WHERE,
      );
    }
    renameSync(built, library);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The path of the compiled shim. It is compiled on first use, and kept in the user's cache. */
export function shimLibrary(): string {
  if (process.platform !== 'linux') {
    const hint = 'Use WSL on Windows, and a Linux container or virtual machine on macOS.';
    throw new InputError('the real TaskVine runs only on Linux', hint, WHERE);
  }
  const hash = createHash('sha256').update(
    [process.arch, ...FLAGS, ...SOURCES.map((path) => readFileSync(path))].join(),
  );
  const cache = resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'clustersim');
  const library = join(cache, `taskvine-shim-${hash.digest('hex').slice(0, 16)}.so`);
  try {
    if (!existsSync(library)) {
      compile(library);
    }
  } catch (error) {
    throw explainSystemError(error, 'keep the compiled shim (XDG_CACHE_HOME names another folder)', cache);
  }
  return library;
}
