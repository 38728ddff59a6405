import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { ROOT } from './cli.js';

const NAMES = readdirSync(join(ROOT, 'python/environments')).map((file) => basename(file, '.yml'));

/** Where .ci/run installs one of python/environments. */
export function environmentFolder(name) {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'clustersim', name);
}

export function skipWithoutEnvironments(names, { skip }) {
  const missing = names.filter((name) => !existsSync(environmentFolder(name)));
  skip(missing.length > 0 && process.env.CI !== 'true', `.ci/run has not installed ${missing.join(', ')}`);
}

/** Puts the environments that a page's commands name where those commands expect them. */
export function linkEnvironments(text, folder, context) {
  const names = NAMES.filter((name) => text.includes(`${name}/bin/python`));
  skipWithoutEnvironments(names, context);
  for (const name of names) {
    symlinkSync(environmentFolder(name), join(folder, name));
  }
}
