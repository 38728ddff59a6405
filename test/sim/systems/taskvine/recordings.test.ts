import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Sockets } from '../../../../sim/systems/taskvine/manager/sockets.js';
import { ROOT } from '../../../support/cli.js';
import { NEWEST, runVine, skipWithoutTaskVine, VERSIONS } from '../../../support/taskvine.js';

/** `CLUSTERSIM_VINE_SEEDS=20` gives the figures of the manual. */
const SEEDS = Array.from({ length: Number(process.env.CLUSTERSIM_VINE_SEEDS ?? 2) }, (_, index) => index + 1);

const dataFile = (...path) => join(ROOT, 'test/data', ...path);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

beforeEach(skipWithoutTaskVine);

/** Leaves out what differs between two real runs too: names, ids, times, ports and the wording of an error. */
function masked(text) {
  return text
    .replace(/^(cache-invalid \S+) \d+ (\S+)\n.*\n+/gm, '$1 LENGTH $2\n')
    .replace(/^(taskvine \d+) \S+/, '$1 HOST')
    .replace(/worker-[0-9a-f]{32}/, 'WORKER')
    .replace(/transfer-port \d+/, 'transfer-port PORT')
    .replace(/-rnd-[a-z]+|-meta-\w+/g, '-NAME')
    .replace(/[0-9A-F-]{36}/g, 'UUID')
    .replace(/^(cache-update(?: \S+){5}) \d+/gm, '$1 DURATION')
    .replace(/\b1\d{15}\b|\b1\d{9}\b/g, 'TIME')
    .trimEnd()
    .split('\n');
}

/** conda-forge lacks some releases. `CLUSTERSIM_VINE_BUILT=7.17.1` adds one that is built into the same cache. */
test.for([...VERSIONS, ...(process.env.CLUSTERSIM_VINE_BUILT?.split(',') ?? [])])(
  'the workers send the lines that real ones of %s did',
  (version) => {
    const received = vi.spyOn(Sockets.prototype, 'receive');
    onTestFinished(() => received.mockRestore());
    runVine(version, dataFile('vine-workers/exchange.yaml'));
    const saidOn = (connection) =>
      received.mock.calls
        .map(([input]) => input)
        .filter((input) => input.kind === 'data' && input.connection === connection)
        .map(({ data }) => (data.text ?? '') + '\0'.repeat(data.zeros ?? 0))
        .join('');
    const { a, b } = JSON.parse(readFileSync(dataFile(`vine-workers/${version}.json`), 'utf8'));
    const unmask = (text) => masked(text.replaceAll('\0', '0\n'));
    expect([saidOn(-1), saidOn(-2)].map(unmask)).toEqual([a, b].map((lines) => unmask(lines.join('\n'))));
  },
);

test('the leak leaves as many tasks undone, and nearly as many attempts forsaken, as in the recording', () => {
  const results = SEEDS.map((seed) => runVine('7.10.0', 'taskvine-4038', { seed, set: ['limits.time=425s'] }).result);
  const forsaken = results.map(({ metrics }) => metrics.forsakenAttempts);
  console.info(`forsaken attempts: ${forsaken.join(' ')}`);
  expect(results.map(({ tasks }) => tasks.done)).toEqual(SEEDS.map(() => 137));
  expect(Math.abs(mean(forsaken) / 43 - 1)).toBeLessThan(0.25);
});

test('the recorded bags and trees take as long as they did, within 3% on average', { timeout: 3_600_000 }, () => {
  const recorded = JSON.parse(readFileSync(dataFile('calibration/recorded.json'), 'utf8'));
  // That one was bound by the CPU of the machine that it ran on.
  const names = Object.keys(recorded).filter((name) => name !== 'tiny2000-w4');
  const errors = names.map((name) => {
    const runs = SEEDS.map((seed) => runVine(NEWEST, dataFile('calibration', name, 'scenario.yaml'), { seed }).result);
    expect(runs.map(({ verdict }) => verdict)).toEqual(SEEDS.map(() => 'ok'));
    return mean(runs.map((run) => run.makespanSeconds)) / mean(recorded[name].makespansSeconds) - 1;
  });
  console.info(names.map((name, index) => `${name} ${(errors[index] * 100).toFixed(1)}%`).join(', '));
  expect(mean(errors.map(Math.abs))).toBeLessThan(0.03);
});
