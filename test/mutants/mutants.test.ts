import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clustersim, execute, ROOT, scratchFolder } from '../support/cli.js';
import { MUTANTS } from './mutants.mjs';
import { page } from './page.mjs';
import { mutatedSource, plant } from './plant.mjs';
import { SETS } from './sets.mjs';

test.for(MUTANTS)('"$name" applies in exactly one place', (mutant) => {
  expect(mutatedSource(mutant)).not.toBe(readFileSync(join(ROOT, mutant.file), 'utf8'));
});

test('the published page is that of the figures, which have every bug of each set', () => {
  const figures = JSON.parse(readFileSync(join(ROOT, 'test/mutants/figures.json'), 'utf8'));
  const namesOf = (rows) => rows.map(({ name }) => name);
  for (const [set, { entries }] of Object.entries(SETS)) {
    expect(namesOf(figures[set])).toEqual(namesOf(entries()));
  }
  expect(readFileSync(join(ROOT, 'results/planted-bugs.md'), 'utf8')).toBe(page(figures));
});

test.for([
  ['a lost dispatch is never given up', 'stall'],
  ['a cancelled parent counts as a success', 'violation'],
])('the search finds that %s, and the shipped core passes the shrunk case', async ([name, kind]) => {
  const cwd = scratchFolder();
  const bin = await plant(
    MUTANTS.find((mutant) => mutant.name === name),
    cwd,
  );
  const words = ['explore', 'mixed', '--fail-fast', '--jobs', '1', '--out', 'found', '--json'];
  const [failure] = JSON.parse(execute(process.execPath, [bin, ...words], { cwd }).stdout).failures;
  expect(failure.kind).toBe(kind);
  expect(execute(process.execPath, [bin, 'run', failure.scenario]).status).toBe(1);
  expect(clustersim(['run', failure.scenario]).status).toBe(0);
});
