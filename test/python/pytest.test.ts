import { mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { regressionFiles } from '../../sim/experiments/explore/regression-files.js';
import { BIN, clustersim, execute, ROOT, scratchFolder } from '../support/cli.js';
import { environmentFolder, skipWithoutEnvironments } from '../support/environments.js';

beforeEach((context) => skipWithoutEnvironments(['pytest'], context));

const MINIMAL = readFileSync(join(ROOT, 'scenarios/systems/minimal_system.py'), 'utf8');
const FORGETFUL = MINIMAL.replace('await asyncio.sleep(1)\n                ready.put_nowait(task)', 'pass');

/** A project with the package installed, an environment in `.venv`, and a system that forgets lost tasks. */
function newProject() {
  const project = join(scratchFolder(), 'my project');
  mkdirSync(join(project, 'node_modules/.bin'), { recursive: true });
  symlinkSync(ROOT, join(project, 'node_modules/clustersim'));
  symlinkSync(BIN, join(project, 'node_modules/.bin/clustersim'));
  symlinkSync(environmentFolder('pytest'), join(project, '.venv'));
  writeFileSync(join(project, 'package.json'), '{}');
  writeFileSync(join(project, 'mine.py'), FORGETFUL);
  return project;
}

function pytest(cwd, words, env = {}) {
  const options = { cwd, env: { CLUSTERSIM_PYTHON: '', PYTHONDONTWRITEBYTECODE: '1', ...env } };
  return execute(join(environmentFolder('pytest'), 'bin/python'), ['-m', 'pytest', '-q', ...words], options);
}

test('the test that a search writes fails until the fix, in a project that has moved', () => {
  const first = newProject();
  const flags = ['--system', 'mine.py', '--python', '.venv/bin/python', '--scheduler-timeout', '45s'];
  const search = [
    '--set',
    'workload.0.bag.count=4',
    '--faults',
    'crash',
    '--fail-fast',
    '--jobs',
    '1',
    '--out',
    'tests',
  ];
  expect(clustersim(['explore', 'bag', ...flags, ...search], { cwd: first }).status).toBe(1);
  const cwd = `${first} moved`;
  renameSync(first, cwd);
  const names = readdirSync(join(cwd, 'tests')).filter((name) => name !== 'explore.json');
  expect(names).toEqual([expect.stringMatching(/^stall-.*\.yaml$/), expect.stringMatching(/^test_stall_\w+\.py$/)]);
  const texts = names.map((name) => readFileSync(join(cwd, 'tests', name), 'utf8'));
  expect(texts.join()).not.toContain(first);
  expect(texts[1]).toContain('"--scheduler-timeout", "45000ms"');
  expect(pytest(cwd, ['tests'])).toMatchObject({ status: 1, stdout: expect.stringContaining('stall: 1 task') });
  writeFileSync(join(cwd, 'mine.py'), MINIMAL);
  expect(pytest(join(cwd, 'tests'), []).status).toBe(0);
  const other = pytest(cwd, ['tests'], { CLUSTERSIM_PYTHON: 'no-such-python' });
  expect(other).toMatchObject({ status: 1, stdout: expect.stringContaining('no-such-python') });
});

const filesFor = (system, more) =>
  regressionFiles({
    name: 'bug',
    failure: { kind: 'stall', cause: 'it\'s "odd" \\ \n', message: '' },
    document: { version: 1, system },
    result: { findings: [{ kind: 'stall' }], metrics: { attempts: 1 } },
    isShrunk: true,
    flags: {},
    folder: '/a/b',
    ...more,
  });

test.for([
  ['taskvine', 'test_bug.py'],
  [{ name: 'dask' }, 'test_bug.py'],
  [{ name: 'custom', use: '/a/mine.ts' }, 'bug.test.ts'],
])('a case on %o gets %s, and only the pytest file names its Python from the home folder', ([system, fileName]) => {
  const files = filesFor(system, { flags: { python: '/home/a/env/bin/python' }, homeFolder: '/home/a' });
  expect(files[1].fileName).toBe(fileName);
  expect(files[1].text.includes('Path.home() / "env/bin/python"')).toBe(fileName.endsWith('.py'));
  expect(files[0].text).not.toContain('/home');
});

test('the test of a case that was not shrunk asks only that its finding is gone, and keeps its invariants', () => {
  const cwd = newProject();
  const flags = { invariants: join(cwd, 'rules.mjs') };
  const [, { fileName, text }] = filesFor('./mine.py', { isShrunk: false, folder: cwd, flags });
  writeFileSync(join(cwd, fileName), text);
  writeFileSync(flags.invariants, "export default () => { console.error('loaded'); return { never: () => false }; };");
  const workload = [{ tasks: [{ id: 'a', duration: '9s' }] }];
  const faults = [{ kind: 'crash', worker: 'node0', at: '1s', for: '1s' }];
  const scenario = { version: 1, system: './mine.py', cluster: { workers: [{ count: 1 }] }, workload, faults };
  writeFileSync(join(cwd, 'bug.yaml'), JSON.stringify(scenario));
  expect(text).toContain('"--invariants", HERE / "./rules.mjs"');
  expect(pytest(cwd, [fileName]).status).toBe(1);
  writeFileSync(join(cwd, 'mine.py'), MINIMAL);
  expect(pytest(cwd, [fileName]).status).toBe(0);
});

test("the manual's test fails until the fix, with a command that replays it, and bad input is an error", () => {
  const cwd = newProject();
  const page = readFileSync(join(ROOT, 'docs/testing.md'), 'utf8');
  const [settings, example] = ['toml', 'python'].map(
    (language) => page.split(`\`\`\`${language}\n`)[1].split('```')[0],
  );
  const badInput = `
import pytest
from clustersim.testing import InputError
def test_bad_input():
    with pytest.raises(InputError, match="wrkers"):
        simulate("bag", set=["cluster.wrkers=1"])
`;
  writeFileSync(join(cwd, 'pyproject.toml'), settings);
  writeFileSync(join(cwd, 'test_mine.py'), example + badInput);
  const { stdout } = pytest(cwd, ['test_mine.py']);
  expect(stdout).toContain('1 failed, 1 passed');
  const [replay] = stdout.match(/printf .*/);
  expect(execute('sh', ['-c', replay.replace('npx', 'npx --no --')], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('stall'),
  });
  writeFileSync(join(cwd, 'mine.py'), MINIMAL);
  expect(pytest(cwd, ['test_mine.py']).stdout).toContain('2 passed');
});
