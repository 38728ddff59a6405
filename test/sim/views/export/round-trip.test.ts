import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { clustersim, folderWith, readCsv } from '../../../support/cli.js';
import { RECORDINGS } from '../../run/logs/logs.js';

const cluster = { workers: [{ count: 2, cores: 2 }] };
const EVENTFUL = {
  cluster: { ...cluster, network: { bandwidth: '10MB/s', latency: '1ms' } },
  workload: [
    { reduction: { leaves: 8, duration: { uniform: ['1s', '2s'] }, outputSize: '1MB' } },
    {
      tasks: [
        { id: 'a "b"  c', duration: 1, fails: 1 },
        { id: '7', duration: 9, limit: 2 },
        { id: 'stopped', duration: 50, at: 20, cancelAt: 25 },
        { id: 'never', duration: 1, after: ['7'] },
      ],
    },
  ],
  faults: [{ kind: 'crash', worker: 'node0', at: '2.5s' }],
};
const BAG = {
  cluster,
  scheduler: { queue: 'fifo' },
  workload: [{ bag: { count: 30, duration: { uniform: ['1s', '9s'] }, limit: 10, arrivals: { every: '0.7s' } } }],
};

function ranIn(scenario) {
  const cwd = folderWith(scenario);
  expect(clustersim(['run', 's.json', '--out', 'first'], { cwd }).status).toBe(0);
  return cwd;
}

function timesIn(cwd, folder) {
  const rows = readCsv(cwd, folder, 'tasks.csv');
  return Object.fromEntries(rows.map((row) => [row.task, [row.state, row.submit_s, row.start_s, row.end_s]]));
}

function throughTaskVine(cwd) {
  expect(clustersim(['export', 'first', '--format', 'taskvine', '--out', 'log'], { cwd }).status).toBe(0);
  const second = JSON.parse(clustersim(['analyze', 'log', '--out', 'second', '--json'], { cwd }).stdout);
  const first = JSON.parse(readFileSync(join(cwd, 'first/summary.json'), 'utf8'));
  expect(timesIn(cwd, 'second')).toEqual(timesIn(cwd, 'first'));
  expect(second.imports[0]).toMatchObject({ read: second.imports[0].kept, changed: {} });
  for (const figure of ['attempts', 'forsakenAttempts', 'recoveryTasks']) {
    expect(second.metrics[figure]).toBe(first.metrics[figure]);
  }
  return second;
}

describe('an export as a transactions log', () => {
  it("keeps every task's name and times, and meets the plotting tool's needs", () => {
    const cwd = ranIn(EVENTFUL);
    expect(throughTaskVine(cwd).metrics.recoveryTasks).toBeGreaterThan(0);
    const lines = readFileSync(join(cwd, 'log'), 'utf8').trimEnd().split('\n');
    const [start, ...records] = lines.filter((line) => !line.startsWith('#')).map((line) => line.split(/ +/));
    expect(start.slice(1)).toEqual(['1', 'MANAGER', '1', 'START', '0']);
    const firstEvents = new Map(records.toReversed().map(([, , kind, id, event]) => [`${kind} ${id}`, event]));
    for (const [subject, event] of firstEvents) {
      expect(`${subject} ${event}`).toMatch(/^(TASK \d+ READY|WORKER worker-[\da-f]{32} CONNECTION|MANAGER 1 END)$/);
    }
  });

  it('keeps a real livelock', () => {
    const cwd = folderWith({});
    clustersim(['analyze', join(RECORDINGS, 'leak-loop-7.10.0'), '--out', 'first'], { cwd });
    expect(throughTaskVine(cwd).findings).toMatchObject([{ kind: 'livelock', tasks: ['129', '125', '133', '141'] }]);
  });
});

describe('an export as SWF', () => {
  it('gives the same times when it is run under the same queue', () => {
    const cwd = ranIn(BAG);
    const { stdout, stderr } = clustersim(['export', 'first', '--format', 'swf'], { cwd });
    expect(stderr).toContain('decimals');
    writeFileSync(join(cwd, 'log.swf'), stdout);
    clustersim(['run', 'log.swf', '--set', 'scheduler.queue=fifo', '--out', 'second'], { cwd });
    expect(Object.values(timesIn(cwd, 'second'))).toEqual(Object.values(timesIn(cwd, 'first')));
  });

  it('writes whole seconds as the standard does', () => {
    const tasks = [
      { id: '4', duration: 10, cores: 2, workers: 2, limit: 60 },
      { id: 'b', duration: 5, at: 1, pool: 'lab' },
      { id: '2', duration: 5, at: 2, cancelAt: 3 },
    ];
    const cwd = ranIn({ cluster, workload: [{ tasks }] });
    const { stdout, stderr } = clustersim(['export', 'first', '--format', 'swf'], { cwd });
    expect(stderr).toBe('');
    expect(stdout.split('\n').slice(5)).toEqual([
      '; MaxProcs: 4',
      '4 0 0 10 4 -1 -1 4 60 -1 1 -1 -1 -1 -1 -1 -1 -1',
      '; clustersim {"task":5,"name":"b"}',
      '5 1 9 5 1 -1 -1 1 -1 -1 1 1 -1 -1 -1 -1 -1 -1',
      '2 2 -1 -1 -1 -1 -1 1 -1 -1 5 -1 -1 -1 -1 -1 -1 -1',
      '',
    ]);
  });
});

describe('clustersim export', () => {
  it('replaces only an earlier export, and writes nothing from a damaged trace', () => {
    const cwd = ranIn(BAG);
    const exportTo = (...words) => clustersim(['export', 'first', '--format', 'taskvine', ...words], { cwd });
    expect(
      [exportTo('--out', 's.json'), exportTo('--out', 'log'), exportTo('--out', 'log')].map(({ status }) => status),
    ).toEqual([2, 0, 0]);
    const earlier = readFileSync(join(cwd, 'log'), 'utf8');
    const trace = join(cwd, 'first/trace.jsonl');
    writeFileSync(trace, readFileSync(trace, 'utf8').replace('"to":"DONE"', '"to":DONE'));
    expect(exportTo()).toMatchObject({ status: 2, stdout: '' });
    expect(exportTo('--out', 'log').status).toBe(2);
    expect(readFileSync(join(cwd, 'log'), 'utf8')).toBe(earlier);
    expect(readdirSync(cwd).sort()).toEqual(['first', 'log', 's.json']);
  });
});
