import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import minimal from '../../scenarios/schedulers/minimal.js';
import { openRequest } from '../../sim/run/node/scenario-request.js';
import { Simulation } from '../../sim/run/simulation.js';
import { ROOT } from '../support/cli.js';
import { skipWithout } from '../support/programs.js';
import { run } from '../support/runs.js';
import { coresOnlyScenario, MINIMAL_PY, MINIMAL_TS, runRequest, runWithPart, SMALL } from '../support/schedulers.js';

const SEEDS = Number(process.env.CLUSTERSIM_SEEDS ?? 150);

test('the TypeScript example has no finding under random faults', () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { findings, tasks } = runWithPart(coresOnlyScenario(seed).document, minimal);
    expect(findings, `seed ${seed}`).toEqual([]);
    expect(tasks.unfinished).toBe(0);
  }
});

test('the Python example gives the same digests', (context) => {
  skipWithout('python3', context);
  const opened = openRequest({ scenario: 'bag', schedulerCommand: MINIMAL_PY });
  for (let seed = 1; seed <= SEEDS / 5; seed++) {
    const { document } = coresOnlyScenario(seed);
    const { scenario } = opened.loadData({ ...document, parts: { manager: 'command' } });
    expect(new Simulation(scenario).result().digest, `seed ${seed}`).toBe(runWithPart(document, minimal).digest);
  }
});

test('with no fault it ends each task as the built-in core does, and as soon', () => {
  const tasks = [
    { id: 'a', duration: 2 },
    { id: 'slow', duration: 9, limit: 1 },
    { id: 'b', duration: 3, after: ['a'] },
    { id: 'c', duration: 1, after: ['slow'] },
    { id: 'd', duration: 1, afterFailure: ['c'] },
    { id: 'e', duration: 9, cancelAt: 2 },
  ];
  const document = { cluster: { workers: [{ count: 2, cores: 2 }] }, workload: [{ tasks }] };
  const expected = { makespanSeconds: 5, tasks: { total: 6, done: 3, failed: 2, cancelled: 1, unfinished: 0 } };
  expect(runWithPart(document, minimal)).toMatchObject(expected);
  expect(run(document).result).toMatchObject(expected);
});

test.for([{ scheduler: MINIMAL_TS }, { schedulerCommand: MINIMAL_PY }])('%o refuses files', (request, context) => {
  skipWithout('python3', context);
  const document = { ...SMALL, workload: [{ tasks: [{ id: 'x', duration: 1, outputs: [{ name: 'f', size: 1 }] }] }] };
  expect(() => runRequest(request, { document })).toThrow(
    /refuses this scenario: it does not support the outputs of x/,
  );
});

test("the manual's short scheduler survives crashes", () => {
  const source = readFileSync(join(ROOT, 'docs/schedulers.md'), 'utf8').match(/```ts\n(.*?)```/s)[1];
  const document = {
    cluster: { workers: [{ count: 3, cores: 2 }], network: { latency: '1ms' } },
    workload: [
      { bag: { name: 'first', count: 20, duration: 5 } },
      { bag: { count: 20, duration: 5, afterEach: 'first' } },
    ],
    faults: [
      { kind: 'crash', worker: 'node0', at: 7, for: 3 },
      { kind: 'crash', worker: 'node1', at: 12, silent: true },
    ],
    parts: { manager: './mine.ts' },
  };
  expect(runRequest({}, { document, source })).toMatchObject({ verdict: 'ok', tasks: { done: 40 } });
});
