import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clustersim, ROOT, scratchFolder } from '../../support/cli.js';

const SCENARIO = {
  version: 1,
  cluster: { workers: [{ count: 1, cores: 4 }] },
  workload: [
    { bag: { count: 100, duration: '1s', fails: true } },
    { tasks: [{ id: 'a', duration: '1h', cancelAt: '5s' }] },
  ],
};
const COUNTED = 'ok (100 failed, 1 cancelled)';

test('failed and cancelled tasks are counted wherever the verdict of a run is shown', () => {
  const cwd = scratchFolder();
  const printed = (...words) => clustersim(words, { cwd }).stdout;
  writeFileSync(join(cwd, 'fails.json'), JSON.stringify(SCENARIO));
  expect(printed('run', 'fails.json', '--out', 'a').split('\n')[0]).toBe(`fails (seed 1): ${COUNTED}`);
  expect(printed('replay', 'a').split(COUNTED)).toHaveLength(3);

  printed('run', 'fails.json', '--set', 'workload.0.bag.fails=false', '--out', 'b');
  expect(printed('diff', 'a', 'b')).toContain(`${COUNTED} in a, ok (1 cancelled) in b`);

  printed('export', 'a', '--format', 'taskvine', '--out', 'a.log');
  expect(printed('analyze', 'a.log').split('\n')[0]).toBe(`a.log: ${COUNTED}`);

  printed('report', 'a');
  for (const file of ['report.html', 'timeline.svg', 'throughput.svg']) {
    expect(readFileSync(join(cwd, 'a', file), 'utf8').includes(COUNTED), file).toBe(true);
  }
});

test('no count of failed transfers is given for a log, which cannot record them', () => {
  const cwd = scratchFolder();
  const { stdout } = clustersim(['analyze', join(ROOT, 'test/data/taskvine/leak-loop-7.10.0'), '--out', 'a'], { cwd });
  clustersim(['report', 'a'], { cwd });
  for (const text of [stdout, readFileSync(join(cwd, 'a/report.html'), 'utf8')]) {
    expect([/\d completed, /.test(text), /\b0 failed/.test(text)]).toEqual([true, false]);
  }
});
