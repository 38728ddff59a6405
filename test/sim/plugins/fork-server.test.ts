import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../../sim/input/input-error.js';
import { ForkedRun } from '../../../sim/plugins/node/fork-server.js';
import { killAll } from '../../../sim/plugins/node/line-process.js';
import { scratchFolder } from '../../support/cli.js';
import { skipWithout } from '../../support/programs.js';

const COUNTER = `
import os, time
count = 0
def greet():
    return {"server": os.getpid()}
def run(line, channel):
    global count
    while line is not None:
        count += 1
        if line == "abort": os.abort()
        if line == "hang": time.sleep(600)
        open("left", "w").close()
        channel.write(str(count))
        line = channel.read()
`;

const SETUP = { python: 'python3', timeoutMs: 60_000, module: 'counter', installHint: 'Install it.' };

beforeEach((context) => {
  skipWithout('python3', context);
  const folder = scratchFolder();
  writeFileSync(join(folder, 'counter.py'), COUNTER);
  vi.stubEnv('PYTHONPATH', folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    killAll();
  });
});

test('runs share a server, but no state and no file', () => {
  const first = new ForkedRun(SETUP);
  expect([first.exchange('a'), first.exchange('b')]).toEqual(['1', '2']);
  expect(existsSync(join(first.folder, 'left'))).toBe(true);
  first.release();
  expect(existsSync(first.folder)).toBe(false);
  const second = new ForkedRun(SETUP);
  expect([second.greeting, second.exchange('a')]).toEqual([first.greeting, '1']);
  killAll();
  expect(existsSync(join(second.folder, '..'))).toBe(false);
});

test.for([
  ['abort', 'exited', true],
  ['hang', 'hung', false],
])('a run that does %s is a fault, and the next run works', ([line, kind, keepsServer]) => {
  const setup = { ...SETUP, timeoutMs: keepsServer ? 60_000 : 2000 };
  const broken = new ForkedRun(setup);
  expect(() => broken.exchange(line)).toThrow(expect.objectContaining({ facts: { kind } }));
  broken.release();
  const next = new ForkedRun(setup);
  expect([next.exchange('a'), next.greeting.server === broken.greeting.server]).toEqual(['1', keepsServer]);
});

test.for([{ python: '/no/such/python' }, { module: 'no_such_module' }])('%o is bad input', (change) => {
  expect(() => new ForkedRun({ ...SETUP, ...change })).toThrow(InputError);
});
