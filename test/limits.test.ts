import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SWEEP_LIMITS } from '../sim/experiments/sweep/limits.js';
import { simulate, startRun } from '../sim/index.js';
import { LIMITS } from '../sim/input/limits.js';
import { clustersim, contentsOf, folderWith, ROOT } from './support/cli.js';
import { refusal } from './support/inputs.js';

const cluster = { workers: [{ count: 2 }] };
const bagOf = (keys) => ({ cluster, workload: [{ bag: { count: 2, duration: 1, ...keys } }] });

test('the manual states every limit as the code has it', () => {
  const rowStarts = {
    fileBytes: 'Bytes of a file',
    logBytes: 'The same for a log',
    lineCharacters: 'Characters in a line',
    recordBytes: 'Bytes in a line',
    tableColumns: 'Columns',
    yamlCharacters: 'Characters of a YAML',
    yamlAliases: 'Aliases',
    yamlValues: 'Values',
    nesting: 'Levels of nesting',
    nameLength: 'Characters in a name',
    commandLength: "Characters in a task's",
    workers: 'Workers',
    cores: 'Cores',
    tasks: 'Tasks |',
    distinctTasks: 'Tasks that are listed',
    loggedTasks: 'Tasks in a log',
    computationsAndSteps: 'Computations',
    loopJobs: 'Jobs in loops',
    files: 'Files',
    inputsAndDependencies: 'Inputs',
    faults: 'Faults',
    faultHosts: 'Hosts that faults',
    poolDepth: 'Levels of pools',
    axes: 'Axes',
    points: 'Points',
    runs: 'Runs',
    searchSeeds: 'Seeds',
    shards: 'Shards',
    threads: '`--jobs`',
    instantEvents: 'Events at one instant',
    instantEventsPerItem: 'More of those',
  };
  const page = readFileSync(join(ROOT, 'docs/limits.md'), 'utf8').replace(/ +/g, ' ');
  const stated = [...page.matchAll(/^\| (.+ \|) ([\d,]+) \|$/gm)].map(([, row, number]) => [
    Object.keys(rowStarts).find((key) => row.startsWith(rowStarts[key])) ?? row,
    Number(number.replaceAll(',', '')),
  ]);
  expect(Object.fromEntries(stated)).toEqual({ ...LIMITS, ...SWEEP_LIMITS });
});

describe('no run starts with', () => {
  const counts = ['cluster.workers.0.count', 'cluster.workers.0.cores', 'workload.0.bag.count'];
  const times = ['workload.0.bag.duration', 'workload.0.bag.at', 'cluster.network.latency', 'limits.time'];
  test.for(['1e12', '.nan', 'NaN', '.inf', '-1'])('a count or a time of %s', (value) => {
    for (const path of [...counts, ...times]) {
      expect(refusal(() => startRun(bagOf({}), { set: [`${path}=${value}`] })).message).toContain(path);
    }
  });

  test.for([
    ['a sum', bagOf({ at: '200y', duration: '100y' }), /bag-0.* would end after 285 years/],
    ['a speed', { ...bagOf({ duration: '200y' }), cluster: { workers: [{ speed: 0.5 }] } }, /would end after/],
    ['arrivals', bagOf({ count: 4, arrivals: { every: '100y' } }), /too large/],
    ['a draw', bagOf({ count: 99, duration: { exponential: '200y' } }), /too large/],
  ])('a time beyond the clock from %s', ([, scenario, message]) => {
    expect(refusal(() => startRun(scenario)).message).toMatch(message);
  });

  test('data that holds itself', () => {
    const scenario = { ...bagOf({}), variants: {} };
    scenario.variants.again = scenario;
    expect(refusal(() => startRun(scenario)).message).toMatch(/nested more than 64/);
  });

  test('one mistake in each of 200,000 tasks, and the first is named', () => {
    const tasks = new Array(200_000).fill({ id: 'a', duration: 1, cores: 0 });
    expect(refusal(() => startRun({ cluster, workload: [{ tasks }] })).message).toContain('tasks.0.cores');
  });
});

test('a task that its limit ends in time may be as long as it likes', () => {
  const scenario = { ...bagOf({ at: '200y', duration: '200y', limit: '1h' }), limits: { time: '201y' } };
  expect(simulate(scenario).tasks.failed).toBe(2);
});

describe('in a small heap', () => {
  const env = { NODE_OPTIONS: '--max-old-space-size=80' };

  test.for([
    ['a large file', `{"version":1,"workload":[${'{},'.repeat(2_000_000)}{}]}`],
    ['a long log', `id,duration\n${'a,1\n'.repeat(200_000)}`],
    ['many outputs', JSON.stringify({ version: 1, ...bagOf({ count: 300_000, output: { size: 1 } }) })],
    ['many workers', JSON.stringify({ version: 1, ...bagOf({}), cluster: { workers: [{ count: 60_000 }] } })],
  ])('a run with %s is refused, and leaves nothing', ([, text]) => {
    const cwd = folderWith({});
    writeFileSync(join(cwd, 's.json'), text);
    const { status, stderr } = clustersim(['run', 's.json', '--out', 'out'], { cwd, env });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/heap of 80 MiB\n.*--max-old-space-size=\d+/)]);
    expect(Object.keys(contentsOf(cwd))).toEqual(['s.json']);
  });

  test('a large bag runs', () => {
    expect(clustersim(['run', 's.json'], { cwd: folderWith(bagOf({ count: 200_000 })), env }).status).toBe(0);
  });
});
