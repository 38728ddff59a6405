import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clustersim, contentsOf, scratchFolder } from '../../../support/cli.js';

const RACE = ['explore', 'cancel-race', '--set', 'faults=[]', '--seeds', '1..70'];
const CASE = 'violation-ran-after-cancel';

function folderWithPlacement(body) {
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, 'mine.mjs'),
    `export default { seam: 'placement', create: () => ({ choose(c) { ${body} } }) };`,
  );
  return cwd;
}

const WITH_PART = ['explore', 'crash', '--set', 'parts.placement=./mine.mjs', '--jobs', '2', '--out', 'found'];

test('a failure becomes a small scenario that plain run shows, the same on any number of threads', () => {
  const cwd = scratchFolder();
  const alone = clustersim([...RACE, '--jobs', '1', '--out', 'found', '--json'], { cwd });
  const files = contentsOf(join(cwd, 'found'));
  expect(clustersim([...RACE, '--jobs', '2', '--out', 'found', '--json'], { cwd })).toEqual(alone);
  expect(contentsOf(join(cwd, 'found'))).toEqual(files);
  expect(Object.keys(files).sort()).toEqual(['explore.json', `${CASE}.test.ts`, `${CASE}.yaml`]);
  expect(files['explore.json']).toBe(alone.stdout);

  const { runs, failures } = JSON.parse(alone.stdout);
  expect([alone.status, runs]).toEqual([1, 70]);
  expect(failures).toMatchObject([{ kind: 'violation', scenario: join(cwd, 'found', `${CASE}.yaml`) }]);
  expect(failures[0].share).toBe(failures[0].seeds.length / 70);
  const rerun = clustersim(['run', failures[0].scenario, '--json']);
  expect(rerun.status).toBe(1);
  expect(JSON.parse(rerun.stdout)).toMatchObject({ verdict: 'violation', faults: [{ kind: 'cancel', fired: 1 }] });
});

test("other people's files are left alone", () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, `${CASE}.test.ts`), 'mine');
  expect(clustersim([...RACE, '--fail-fast', '--jobs', '1', '--out', '.'], { cwd }).stdout).toContain(`${CASE}-2.yaml`);
  expect(readFileSync(join(cwd, `${CASE}.test.ts`), 'utf8')).toBe('mine');

  mkdirSync(join(cwd, 'taken'));
  writeFileSync(join(cwd, 'taken/explore.json'), '{}');
  const refused = clustersim([...RACE, '--out', 'taken'], { cwd });
  expect([refused.status, contentsOf(join(cwd, 'taken'))]).toEqual([2, { 'explore.json': '{}' }]);
});

test('without --out, files go to a temporary folder, and only after a failure', () => {
  const cwd = scratchFolder();
  const options = { cwd, env: { TMPDIR: cwd } };
  const healthy = clustersim(['explore', 'crash', '--budget', '1ms', '--jobs', '1'], options);
  expect([healthy.status, contentsOf(cwd)]).toEqual([0, {}]);
  expect(healthy.stdout).toMatch(/no failure in 1 run.*In no run:\n {2}a /s);

  const { stdout, stderr } = clustersim([...RACE, '--fail-fast', '--jobs', '1', '--json'], options);
  const { failures, seeds } = JSON.parse(stdout);
  expect(failures[0].seeds).toEqual([seeds.last]);
  expect(existsSync(failures[0].scenario)).toBe(true);
  expect(stderr).toContain(join(cwd, 'clustersim-explore-'));
});

test('a scheduler that is not deterministic fails, and what it logs stays out of the result', () => {
  const cwd = folderWithPlacement("console.log('hi'); return c.list().sort(() => Math.random() - 0.5)[0];");
  const { status, stdout } = clustersim([...WITH_PART, '--seeds', '3..6'], { cwd });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^crash: 1 kind.*nondeterminism, in 1 of 1 seed run twice: 3.*clustersim diff first second/s);
  expect(Object.keys(contentsOf(join(cwd, 'found'))).sort()).toEqual(['explore.json', 'nondeterminism.yaml']);
});

test('nondeterminism is found although the first seed draws a cluster too small to show it', () => {
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, 'mine.mjs'),
    `let runs = 0;
    const pick = (workers) => workers[workers.length > 2 ? runs % workers.length : 0];
    export default { seam: 'placement', create: () => ((runs += 1), { choose: (c) => pick(c.list()) }) };`,
  );
  const { failures } = JSON.parse(clustersim([...WITH_PART, '--seeds', '3..3', '--json'], { cwd }).stdout);
  expect(failures).toMatchObject([{ kind: 'nondeterminism', seeds: [3] }]);
});

test('a failure that needs state left by earlier runs is called nondeterminism, and gets no test', () => {
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, 'mine.ts'),
    `let runs = 0;
    const create = () => ((runs += 1), { choose(c) { if (runs > 1) throw new Error('stale'); return c.list()[0]; } });
    export default { seam: 'placement', create };`,
  );
  const words = ['--set', 'parts.placement=./mine.ts', '--jobs', '1', '--seeds', '1..2', '--out', 'found', '--json'];
  const { failures } = JSON.parse(clustersim(['explore', 'crash', ...words], { cwd }).stdout);
  expect(failures.map(({ kind }) => kind)).toContain('nondeterminism');
  expect(Object.keys(contentsOf(join(cwd, 'found'))).filter((name) => name.endsWith('.test.ts'))).toEqual([]);
});

test.for([
  [['--seeds', '9..1'], 'is empty'],
  [['--seeds', '1-9'], 'such as 1..2000'],
  [['--seeds', '1..9', '--budget', '5s'], '--seeds cannot go with --budget'],
  [['--jobs', '0'], 'from 1 to'],
])('%j is refused', ([words, problem]) => {
  expect(clustersim(['explore', 'bag', ...words])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(problem),
  });
});
