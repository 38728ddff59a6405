import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadScenario, scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { MisfitError } from '../../../../sim/scenario/workload/check-fit.js';
import { scratchFolder } from '../../../support/cli.js';
import { refusal } from '../../../support/inputs.js';
import { observe } from '../../../support/runs.js';

const GIB = 1024 * 1024 * 1024;

function written(lines, folder = scratchFolder()) {
  const file = join(folder, 'jobs');
  writeFileSync(file, `${lines.join('\n')}\n`);
  return file;
}

const load = (file, workers, source = {}, more = {}) =>
  scenarioFromData({ version: 1, cluster: { workers }, workload: [{ file, ...source }], ...more });
const tableOf = (row) => written([`id;runtime;${Object.keys(row).join(';')}`, `a;60;${Object.values(row).join(';')}`]);

describe('a logged job', () => {
  const MIXED = [
    { name: 'small', count: 4, cores: 16, memory: '64GiB' },
    { name: 'big', count: 1, cores: 32, memory: '512GiB', gpus: 2, features: ['a100'] },
  ];

  it.each([
    [
      { cores: 8, nodes: 2, memory: '8G' },
      { workers: 2, cores: 4, memoryBytes: 4 * GIB },
    ],
    [
      { cores: 5, nodes: 2 },
      { workers: 0, cores: 5 },
    ],
    [
      { cores: 48, nodes: 2 },
      { workers: 3, cores: 16 },
    ],
    [{ cores: 40 }, { workers: 0, cores: 40 }],
    [
      { cores: 4, memory: '100G' },
      { workers: 1, cores: 4, memoryBytes: 100 * GIB },
    ],
    [
      { cores: 64, memory: '128G' },
      { workers: 4, cores: 16, memoryBytes: 32 * GIB },
    ],
    [{ nodes: 2 }, { workers: 2, cores: 16 }],
    [
      { gpus: 1, gpu_type: 'a100' },
      { gpus: 1, features: ['a100'] },
    ],
  ])('%j becomes %j', (row, spec) => expect(load(tableOf(row), MIXED).workload.spec(0)).toMatchObject(spec));

  it.each([
    [{ cores: 40, nodes: 1 }, 'nodes'],
    [{ cores: 64, nodes: 2 }, 'nodes'],
    [{ cores: 6, nodes: 6 }, 'nodes'],
    [{ cores: 4, gpus: 4 }, 'gpus'],
    [{ cores: 4, memory: '600G' }, 'memory'],
    [{ constraint: 'x|y' }, 'features'],
  ])('%j fits no worker, unless the source ignores %s', (row, ignore) => {
    expect(() => load(tableOf(row), MIXED)).toThrow(MisfitError);
    expect(refusal(() => load(tableOf(row), MIXED)).hint).toContain(`add ${ignore} to "ignore"`);
    expect(observe(load(tableOf(row), MIXED, { ignore })).result.tasks.done).toBe(1);
  });

  it('keeps its type of GPU when the group that has it is empty', () => {
    const groups = [
      { name: 'old', gpus: 1 },
      { name: 'new', count: 0, gpus: 1, features: ['a100'] },
    ];
    expect(() => load(tableOf({ gres: 'gpu:a100:1' }), groups)).toThrow(MisfitError);
  });

  it('needs a unit for its memory only where memory can run out', () => {
    const file = tableOf({ memory: 8 });
    expect(load(file, [{ cores: 1 }]).workload.taskCount).toBe(1);
    expect(refusal(() => load(file, MIXED)).hint).toContain('units.memory');
    expect(load(file, MIXED, { options: { units: { memory: 'GiB' } } }).workload.spec(0).memoryBytes).toBe(8 * GIB);
  });

  it('has the memory that an SWF log requests for each processor, and not what it used', () => {
    const file = written(['1 0 0 60 4 -1 999 4 60 1048576 1 1 1 -1 1 -1 -1 -1']);
    expect(load(file, MIXED).workload.spec(0)).toMatchObject({ workers: 1, memoryBytes: 4 * GIB });
  });

  it('finds all that it asks for on the machine of a bare log', () => {
    const file = tableOf({ cores: 8, nodes: 2, gpus: 4, gpu_type: 'a100', memory: '1T', constraint: 'a100&(x|y)' });
    const workersOf = (...set) => observe(loadScenario(file, { set }).scenario).records('process-started').length;
    expect(workersOf('cluster.workers.0.cores=8')).toBe(1);
    expect(workersOf('cluster.workers.0.cores=8', 'cluster.workers.0.count=2')).toBe(2);
    expect(() => workersOf('cluster.workers.0.cores=8', 'cluster.workers.0.count=1')).toThrow(MisfitError);
  });
});

describe('no task starts on a worker that lacks what its row asked for', () => {
  const CONSTRAINTS = {
    '': () => true,
    a: (has) => has('a'),
    'a&b': (has) => has('a') && has('b'),
    'a|b': (has) => has('a') || has('b'),
    'c&(a|b)': (has) => has('c') && (has('a') || has('b')),
  };
  const between = (min, max) => fc.integer({ min, max });
  const group = fc.record({
    count: between(1, 3),
    cores: between(2, 8),
    gib: between(4, 32),
    gpus: between(0, 2),
    features: fc.subarray(['a', 'b', 'c']),
  });
  /** Amounts are for each node. */
  const job = fc.record({
    at: between(0, 20),
    seconds: between(1, 30),
    nodes: between(1, 3),
    cores: between(1, 4),
    gibPerCore: between(1, 4),
    gpus: between(0, 2),
    constraint: fc.constantFrom(...Object.keys(CONSTRAINTS)),
  });
  const gibOf = ({ cores, gibPerCore }) => cores * gibPerCore;
  const SACCT = 'JobID|Submit|ElapsedRaw|TimelimitRaw|NCPUS';
  const start = (row, id) => `${id}|${1_700_000_000 + row.at}|${row.seconds}|1|${row.cores * row.nodes}`;
  const FORMATS = [
    [
      `${SACCT}|AllocTRES|Constraints`,
      (row, id) =>
        `${start(row, id)}|gres/gpu=${row.gpus * row.nodes},mem=${gibOf(row) * row.nodes}G,node=${row.nodes}|${row.constraint}`,
    ],
    [
      `${SACCT}|Constraints|NNodes|ReqMem|ReqGRES`,
      (row, id) => `${start(row, id)}|${row.constraint}|${row.nodes}|${row.gibPerCore}Gc|gpu:${row.gpus}`,
    ],
    [
      'id,submit,runtime,cores,nodes,gpus,mem_per_node (GiB),features',
      (row, id) =>
        [
          id,
          row.at,
          row.seconds,
          row.cores * row.nodes,
          row.nodes,
          row.gpus * row.nodes,
          gibOf(row),
          row.constraint,
        ].join(),
    ],
  ];
  const suits = (row, { cores, gib, gpus, features }) =>
    row.cores <= cores &&
    gibOf(row) <= gib &&
    row.gpus <= gpus &&
    CONSTRAINTS[row.constraint]((feature) => features.includes(feature));

  it.each(['fifo', 'easy', 'conservative', 'fair'])('under %s', (queue) => {
    const folder = scratchFolder();
    let parts = 0;
    const check = (groups, drawn, [header, write]) => {
      const rows = drawn.filter(
        (row) => groups.reduce((sum, each) => sum + suits(row, each) * each.count, 0) >= row.nodes,
      );
      fc.pre(rows.length > 0);
      const workers = groups.map(({ gib, ...keys }, index) => ({ ...keys, name: `g${index}-`, memory: `${gib}GiB` }));
      const { result, records } = observe(
        load(written([header, ...rows.map(write)], folder), workers, {}, { scheduler: { queue } }),
      );
      expect(result.tasks.done).toBe(rows.length);
      const starts = records('process-started').map(({ at, task, worker }) => ({ at, worker, row: rows[task] }));
      for (const { at, worker, row } of starts) {
        const host = groups[worker.match(/\d+/)[0]];
        const running = starts.filter(
          (each) => each.worker === worker && each.at <= at && at < each.at + each.row.seconds,
        );
        const held = (amountOf) => running.reduce((sum, each) => sum + amountOf(each.row), 0);
        expect(suits(row, host)).toBe(true);
        expect(held(gibOf)).toBeLessThanOrEqual(host.gib);
        expect(held(({ gpus }) => gpus)).toBeLessThanOrEqual(host.gpus);
        expect(new Set(starts.filter((each) => each.row === row).map((each) => each.worker)).size).toBe(row.nodes);
      }
      parts += starts.length;
    };
    const groups = fc.array(group, { minLength: 2, maxLength: 4 });
    const jobs = fc.array(job, { minLength: 8, maxLength: 20 });
    fc.assert(fc.property(groups, jobs, fc.constantFrom(...FORMATS), check), { seed: 13, numRuns: 40 });
    expect(parts).toBeGreaterThan(200);
  });
});
