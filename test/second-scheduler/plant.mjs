import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const SOURCES = join(HERE, 'scheduler');

export const CORRECT_SCHEDULER = join(SOURCES, 'index.mjs');
export const GENERAL_SCENARIO = join(HERE, 'general.yaml');

export function bugsIn(file) {
  return parse(readFileSync(join(HERE, 'bugs', file), 'utf8'));
}

/** The entries of every file in `bugs/`. */
export const BUGS = readdirSync(join(HERE, 'bugs')).sort().flatMap(bugsIn);

/** Writes the scheduler with this one bug to a subfolder of `folder`, and returns the path for `--scheduler`. */
export function plant({ name, find, put }, folder) {
  const sources = readdirSync(SOURCES).map((file) => ({ file, text: readFileSync(join(SOURCES, file), 'utf8') }));
  const matches = sources.reduce((sum, { text }) => sum + text.split(find).length - 1, 0);
  if (matches !== 1) {
    throw new Error(`The text to find for ${name} is in the scheduler ${matches} times, and must be there once.`);
  }
  mkdirSync(join(folder, name), { recursive: true });
  for (const { file, text } of sources) {
    writeFileSync(join(folder, name, file), text.split(find).join(put));
  }
  return join(folder, name, 'index.mjs');
}
