import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { simulate } from '../../../../sim/index.js';
import { clustersim, folderWith, ROOT, scratchFolder } from '../../../support/cli.js';
import { skipWithout } from '../../../support/programs.js';

const NEWEST = '2026.8.0';
const CLUSTER = { workers: [{ count: 2 }], network: { latency: '200us', bandwidth: '100MB/s' } };

/** CI installs the versions in python/environments/. Tests of the others run only where they are in the cache. */
function pythonOf(version, context) {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');
  const python = join(cache, 'clustersim', `dask-${version}`, 'bin/python');
  context.skip(!existsSync(join(ROOT, `python/environments/dask-${version}.yml`)) && !existsSync(python));
  skipWithout(python, context);
  return python;
}

function run(context, scenario, options = {}) {
  const python = pythonOf(NEWEST, context);
  return simulate({ version: 1, system: 'dask', cluster: CLUSTER, ...scenario }, { python, ...options });
}

test.for([
  ['dask-8702', '2024.6.0', '2024.6.2', '_validate_ready'],
  ['dask-7348', '2022.11.1', '2022.12.1', '_transition'],
  ['dask-7574', '2023.3.0', '2023.3.2.1', undefined],
  ['dask-8548', '2024.2.1', '2024.4.1', '_transition_released_waiting'],
])('%s fails on %s and is ok on %s', ([name, before, after, innermost], context) => {
  const faulty = simulate(name, { python: pythonOf(before, context) });
  expect(faulty).toMatchObject({ system: { name: 'dask', version: before }, expectation: { met: true } });
  expect(faulty.findings[0].details.error?.traceback.at(-1).match(/ in (\w+)/)[1]).toBe(innermost);
  const fixed = simulate(name, { python: pythonOf(after, context), variant: 'fixed' });
  expect(fixed).toMatchObject({ verdict: 'ok', system: { version: after }, expectation: { met: true } });
});

test('a search of a scenario without faults finds issue 8702, and its case passes on the next release', (context) => {
  const cwd = scratchFolder();
  const words = ['explore', 'dask-workflow', '--faults', 'crash', '--fail-fast', '--no-shrink', '--out', '.', '--json'];
  const { status } = clustersim([...words, '--python', pythonOf('2024.6.0', context)], { cwd });
  expect(status).toBe(1);
  const found = join(
    cwd,
    readdirSync(cwd).find((name) => name.endsWith('.yaml')),
  );
  const failing = simulate(found, { python: pythonOf('2024.6.0', context) });
  expect(failing.findings[0].details.error.traceback.at(-1)).toContain('dts.who_has');
  expect(simulate(found, { python: pythonOf('2024.6.2', context) }).verdict).toBe('ok');
}, 600_000);

const RECORDED = JSON.parse(readFileSync(join(ROOT, 'test/data/dask/local-cluster.json'), 'utf8'));

test.for(Object.entries(RECORDED.graphs))(
  'the %s takes within a twentieth of the time of a real LocalCluster',
  ([, graph], context) => {
    const { makespanSeconds, verdict } = run(context, {
      cluster: { workers: [{ count: RECORDED.workers, cores: RECORDED.threads }], network: { latency: '50us' } },
      workload: [{ tasks: graph.tasks.map((task) => ({ ...task, at: '1s' })) }],
    });
    const median = graph.makespans.toSorted((a, b) => a - b)[graph.makespans.length >> 1];
    expect(verdict).toBe('ok');
    expect(Math.abs(makespanSeconds / median - 1)).toBeLessThan(0.05);
  },
);

const PAIR = [
  { bag: { name: 'load', count: 2, duration: '1s', output: { size: '100MB' } } },
  { bag: { name: 'join', count: 1, duration: '1s', inputs: 'load' } },
];

test("a fault selects a message by Dask's op and by its task", (context) => {
  const healthy = run(context, { workload: PAIR });
  const late = run(context, {
    workload: PAIR,
    faults: [{ kind: 'delay', type: 'compute-task', task: 'join-0', by: '7s' }],
  });
  expect(healthy.metrics).toMatchObject({ transfers: 1, transferredBytes: 100e6 });
  expect(late.makespanSeconds - healthy.makespanSeconds).toBeCloseTo(7, 1);
});

test.for([
  ['its TCP timeout', { kind: 'crash', silent: true }, { 'distributed.comm.timeouts.tcp': '20s' }, 20.5],
  ['its worker-ttl', { kind: 'pause' }, { 'distributed.scheduler.worker-ttl': '40s' }, 80],
])('Dask gives a worker up after %s', ([, fault, config, noticedSeconds], context) => {
  const { makespanSeconds } = run(context, {
    system: { name: 'dask', config },
    workload: [{ bag: { count: 2, duration: '1s' } }],
    faults: [{ ...fault, worker: 'node0', at: '0.5s' }],
  });
  expect(makespanSeconds).toBeCloseTo(noticedSeconds + 1, 1);
});

test.for([
  ['a restart of the scheduler', { faults: [{ kind: 'crash', worker: 'manager', at: '1.5s', for: '45s' }] }, 3],
  ['a lost graph', { faults: [{ kind: 'drop', type: 'update-graph', nth: 1 }] }, 3],
  ['a drain', { faults: [{ kind: 'drain', worker: 'all', at: '0.5s', for: '1s' }] }, 3],
  ['a release of every task', { faults: [{ kind: 'resubmit', at: '1.5s', gap: '1s' }] }, 3],
  ['a cancel', { faults: [{ kind: 'cancel', task: 'load-0', at: '0.5s' }] }, 1],
  ['a task that always fails', { workload: [{ bag: { ...PAIR[0].bag, fails: true } }, PAIR[1]] }, 0],
  ['an output that should return', { workload: [{ bag: { ...PAIR[0].bag, output: { size: 1, returned: true } } }] }, 2],
  ['batches', { workload: [{ batches: { count: 3, size: 2, duration: '1s' } }] }, 6],
])('the run is ok after %s', ([, scenario, done], context) => {
  expect(run(context, { workload: PAIR, ...scenario })).toMatchObject({ verdict: 'ok', tasks: { done } });
});

test('a task that cannot fetch its input across a cut is not said to be undispatched', (context) => {
  const faults = [{ kind: 'cut', between: ['node0', 'node1'], at: '0.5s' }];
  const config = {
    'distributed.scheduler.worker_ttl': '30s',
    'distributed.scheduler.default-task-durations.load': '1s',
  };
  const { findings } = run(context, { system: { name: 'dask', config }, workload: PAIR, faults });
  expect(findings).toMatchObject([{ kind: 'stall', tasks: ['join-0'], details: { neverDispatched: [] } }]);
  expect(findings[0].evidence.join()).not.toMatch(/never dispatched|could go to|READY/);
});

test('a misspelt setting is refused', (context) => {
  const system = { name: 'dask', config: { 'distributed.scheduler.worker-tll': '60s' } };
  expect(() => run(context, { system, workload: PAIR })).toThrow(/worker-tll/);
});

test('a result is kept for a reader that is submitted later', (context) => {
  const result = run(context, { workload: [PAIR[0], { bag: { ...PAIR[1].bag, at: '10s' } }] });
  expect(result).toMatchObject({ verdict: 'ok', metrics: { attempts: 3, recoveryTasks: 0 } });
});

test('a sample of seeds with every fault finds nothing', (context) => {
  const words = ['explore', 'dask-workflow', '--seeds', '1..25', '--jobs', '1', '--no-guide', '--no-vary'];
  const { status, stdout } = clustersim([...words, '--python', pythonOf(NEWEST, context)], { cwd: scratchFolder() });
  expect(status, stdout).toBe(0);
}, 600_000);

/** Python's audit hook sees each socket that is made, whoever makes it. */
const WATCH = `
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.__new__", "socket.getaddrinfo", "socket.gethostbyname") and os._exit(9))
`;

test("a run opens no socket, leaves no file, heeds no user's settings, and repeats in another process", (context) => {
  const faults = [{ kind: 'reset', link: 'all', at: '1.2s' }];
  const cwd = folderWith({ system: 'dask', cluster: CLUSTER, workload: PAIR, faults });
  const [home, hooks] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(hooks, 'sitecustomize.py'), WATCH);
  const env = { HOME: home, TMPDIR: home, PYTHONPATH: hooks, DASK_DISTRIBUTED__COMM__TIMEOUTS__TCP: 'nonsense' };
  const { stdout, stderr } = clustersim(['run', 's.json', '--json', '--python', pythonOf(NEWEST, context)], {
    cwd,
    env,
  });
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'ok', digest: run(context, { workload: PAIR, faults }).digest });
  expect([readdirSync(home), readdirSync(cwd)]).toEqual([[], ['s.json']]);
});

test.for([
  ['the wrong version', ['dask-8702'], '2024.6.0'],
  [
    'a task of two cores',
    ['dask-workflow', '--set', 'workload.0.bag.cores=2', '--set', 'cluster.workers.0.cores=2'],
    'load-0',
  ],
  ['a fault that TCP hides', ['dask-workflow', '--set', 'faults.0={ kind: repeat }'], 'repeat'],
])('%s is bad input', ([, words, cause], context) => {
  const { status, stderr } = clustersim(['run', ...words, '--python', pythonOf(NEWEST, context)]);
  expect(stderr).toContain(cause);
  expect(status).toBe(2);
});

test.for([
  ['missing', 'raise ImportError("it is not there")', 'it is not there'],
  ['too old', '__version__ = "2021.10.0"', '2021.10.0'],
])('a Dask that is %s is bad input', ([, source, cause], context) => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'distributed'));
  writeFileSync(join(folder, 'distributed/__init__.py'), source);
  const words = ['run', 'dask-workflow', '--python', pythonOf(NEWEST, context)];
  const { status, stderr } = clustersim(words, { env: { PYTHONPATH: folder } });
  expect(stderr).toContain(cause);
  expect(stderr).not.toContain('Traceback');
  expect(status).toBe(2);
});
