import { cpSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import * as library from '../sim/index.js';
import { execute, ROOT, scratchFolder } from './support/cli.js';

const BIN_FOLDER = 'dist/sim/bin';
const LIBRARY_URL = pathToFileURL(join(ROOT, BIN_FOLDER, 'index.mjs'));

function copyOfPackage() {
  const copy = join(scratchFolder(), 'my é package');
  cpSync(join(ROOT, BIN_FOLDER), join(copy, BIN_FOLDER), { recursive: true });
  for (const name of ['package.json', 'node_modules', 'scenarios']) {
    symlinkSync(join(ROOT, name), join(copy, name));
  }
  return join(copy, BIN_FOLDER);
}

function runModule(source, files = {}) {
  const cwd = scratchFolder();
  for (const [name, content] of Object.entries({ ...files, 'use.mjs': source })) {
    writeFileSync(join(cwd, name), content);
  }
  const { stdout, stderr } = execute(process.execPath, ['use.mjs'], { cwd });
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

test.for([
  ['missing', (path) => rmSync(path)],
  ['garbage', (path) => writeFileSync(path, 'not code'.repeat(100))],
])('with a code cache that is %s, the bin gives the same result and writes nothing', ([, spoil]) => {
  const bin = copyOfPackage();
  const caches = readdirSync(bin).filter((name) => name.endsWith('.cache'));
  expect(caches).toHaveLength(1);
  for (const name of caches) {
    spoil(join(bin, name));
  }
  const before = readdirSync(bin);
  const { stdout } = execute(process.execPath, [join(bin, 'clustersim.js'), 'run', 'cancel-race', '--json']);
  expect(JSON.parse(stdout).digest).toBe(library.simulate('cancel-race').digest);
  expect(readdirSync(bin)).toEqual(before);
});

test('the bundled library has the exports of its source, and shares one copy with the parts that it loads', () => {
  const source = `
    import * as library from '${LIBRARY_URL}';
    try { library.simulate('bag', { scheduler: './part.ts' }); } catch {}
    console.log(JSON.stringify([Object.keys(library), globalThis.partsError === library.InputError]));`;
  const part = "import { InputError } from 'clustersim';\nglobalThis.partsError = InputError;";
  expect(runModule(source, { 'part.ts': part })).toEqual([Object.keys(library).sort(), true]);
});

test("in the bundle, an error is placed in the user's scheduler, and never in the code that called the library", () => {
  const source = `import { simulate } from '${LIBRARY_URL}';
    const throwing = () => ({ step() { throw new Error('mine'); } });
    const native = () => ({ step: JSON.parse });
    const errors = [throwing, native].map((scheduler) => simulate('bag', { scheduler }).findings[0].details.error);
    console.log(JSON.stringify(errors));`;
  const [thrown, placeless] = runModule(source);
  expect(thrown).toMatchObject({ text: 'mine', place: 'use.mjs:2' });
  expect(placeless).toMatchObject({ text: expect.stringContaining('JSON'), place: null });
});
