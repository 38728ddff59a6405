import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError, simulate, simulateAsync } from '../../../sim/index.js';
import { clustersim, folderWith, ROOT, scratchFolder } from '../../support/cli.js';

const SCENARIO = { cluster: { workers: [{ count: 1 }] }, workload: [{ bag: { count: 2, duration: '1s' } }] };

/** Wraps the example scheduler, which the source knows as `inner`. The source is on line 3. */
function wrapped(source, top = '') {
  const scheduler = join(scratchFolder(), 'mine.mjs');
  const start = `import Minimal from ${JSON.stringify(join(ROOT, 'scenarios/schedulers/minimal.ts'))}; ${top}`;
  writeFileSync(
    scheduler,
    `${start}\nexport default (setup) => { const inner = new Minimal(setup); const ready = [];\n${source} };`,
  );
  return scheduler;
}

const runWrapped = (source, top) => simulate(SCENARIO, { scheduler: wrapped(source, top) });

test.for([
  'Promise.resolve().then(() => ready.push(...outputs))',
  'setTimeout(() => ready.push(...outputs), 1)',
  'process.nextTick(() => ready.push(...outputs))',
])('a scheduler that decides in %s is sent to --system, and not called a stall', (later) => {
  const run = () =>
    runWrapped(`return { step(input) { const outputs = inner.step(input); ${later}; return ready.splice(0); } };`);
  const problem = expect.stringContaining('mine.mjs:3');
  expect(run).toThrow(InputError);
  expect(run).toThrow(expect.objectContaining({ problem, hint: expect.stringContaining('--system') }));
});

test('so is one that polls for its promises, though the command and simulateAsync yield as they go', async () => {
  const scheduler = wrapped(`return { step(input) {
    const outputs = input.kind === 'timer' ? [] : inner.step(input);
    Promise.resolve().then(() => ready.push(...outputs));
    return [...ready.splice(0), { kind: 'set-timer', timer: 'poll', atUs: input.nowUs + 1000 }];
  } };`);
  const { status, stderr } = clustersim(['run', 's.json', '--scheduler', scheduler], { cwd: folderWith(SCENARIO) });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('--system') });
  await expect(simulateAsync(SCENARIO, { scheduler })).rejects.toThrow(InputError);
});

test('so is one that starts a loop as it is made, and a whole system', () => {
  const hint = expect.objectContaining({ hint: expect.stringContaining('--system') });
  expect(() => runWrapped('(async () => { await null; })(); return { step: () => [] };')).toThrow(hint);
  expect(() => simulate(SCENARIO, { scheduler: { manager() {}, worker() {} } })).toThrow(hint);
});

test('a promise that nothing waits for does no harm, and printing hides no stall', () => {
  expect(runWrapped('return { step(input) { void Promise.resolve(); return inner.step(input); } };').verdict).toBe(
    'ok',
  );
  expect(runWrapped("console.error(''); return { step: () => [] };").verdict).toBe('stall');
});

test('a module may import a built-in module by default', () => {
  const top = "import fs from 'node:fs'; import * as all from 'node:fs';";
  expect(runWrapped("return fs.existsSync('.') && all.existsSync('.') && inner;", top).verdict).toBe('ok');
});
