import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRequest } from '../../../sim/run/node/scenario-request.js';
import { clustersim, folderWith } from '../../support/cli.js';
import { observe, run } from '../../support/runs.js';
import { SMALL, withPart } from '../../support/schedulers.js';

const readings = ({ records }) => records('gauge').map(({ host, label, value, limit }) => [host, label, value, limit]);

const reporting = (report) => (_context, builtin, _options, gauge) => {
  report(gauge);
  return builtin();
};

test("a part's gauge is its host's, and only changes are recorded", () => {
  const seams = {
    queue: reporting((gauge) => [1, 1, 2.5].map((value) => gauge('depth', value))),
    worker: reporting((gauge) => gauge('memory', 3e9, 8e9)),
  };
  expect(readings(run(SMALL, { seams }))).toEqual([
    ['manager', 'depth', 1, undefined],
    ['manager', 'depth', 2.5, undefined],
    ['node0', 'memory', 3e9, 8e9],
    ['node1', 'memory', 3e9, 8e9],
  ]);
});

test.each([[['', 1]], [['x', -1]], [['x', Number.NaN]], [['x', 1, '2']]])('the gauge %j is a crash', (given) => {
  const { result, records } = run(SMALL, { seams: { queue: reporting((gauge) => gauge(...given)) } });
  expect([result.stoppedBy, records('gauge')]).toEqual(['scheduler-threw', []]);
});

test('a whole scheduler reports gauges of itself and of workers', () => {
  const step = ({ kind, worker }) =>
    kind === 'worker-joined'
      ? [
          { kind: 'gauge', label: 'slots', value: 0, limit: 4, worker },
          { kind: 'gauge', label: 'pools', value: 1 },
        ]
      : [];
  expect(readings(observe(withPart(SMALL, () => ({ step }))))).toEqual([
    ['node0', 'slots', 0, 4],
    ['manager', 'pools', 1, undefined],
    ['node1', 'slots', 0, 4],
  ]);
});

test("a program's gauges reach the saved trace as they were given", () => {
  const folder = folderWith({ ...SMALL, system: './mine.mjs' });
  const worker = `async (host) => host.reportGauge('memory', 0.25, 8e9)`;
  writeFileSync(
    join(folder, 'mine.mjs'),
    `export default { async manager() {}, worker: ${worker}, longestTimeoutMs: 1 };`,
  );
  clustersim(['run', 's.json', '--out', 'out'], { cwd: folder });
  const entries = readFileSync(join(folder, 'out/trace.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(entries.filter(({ kind }) => kind === 'gauge')).toMatchObject([
    { host: 'node0', label: 'memory', value: 0.25, limit: 8e9 },
    { host: 'node1', label: 'memory', value: 0.25, limit: 8e9 },
  ]);
});

test('in stuck-task-loop, a source refuses its first fetch as its descriptors reach their limit', () => {
  const { records } = observe(openRequest({ scenario: 'stuck-task-loop' }).load().scenario);
  const [full] = records('gauge', { label: 'open descriptors', value: 64, limit: 64 });
  expect(records('message', { type: 'refused' })[0]).toMatchObject({ from: full.host, at: full.at });
});
