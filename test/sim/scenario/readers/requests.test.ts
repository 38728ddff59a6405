import { describe, expect, it } from 'vitest';
import { parseConstraints } from '../../../../sim/scenario/readers/cells/constraints.js';
import { jobCsvReader } from '../../../../sim/scenario/readers/csv/reader.js';
import { sacctReader } from '../../../../sim/scenario/readers/sacct/reader.js';
import { refusal } from '../../../support/inputs.js';
import { inSeconds, readText } from './tables.js';

const MIB = 1024 * 1024;
const GIB = 1024 * MIB;

const tableOf = (row, delimiter) => `${Object.keys(row).join(delimiter)}\n${Object.values(row).join(delimiter)}\n`;
const flat = (log) => inSeconds(log).map(({ request, ...job }) => ({ ...job, ...request }));

describe('a row of sacct', () => {
  const base = { JobID: 1, Submit: '2024-03-25T09:00:00', Elapsed: '00:10:00', NCPUS: 8 };
  const read = (cells) => readText(sacctReader, tableOf({ ...base, ...cells }, '|'));

  it.each([
    [{ AllocTRES: 'cpu=8,gres/gpu:a100=2,gres/gpu=2,gres/gpumem=80G' }, { gpus: 2, gpuTypes: ['a100'] }],
    [{ AllocTRES: 'gres/gpu:a100=1,gres/gpu:1g.5gb=2' }, { gpus: 3, gpuTypes: ['a100', '1g.5gb'] }],
    [{ AllocTRES: 'gres/gpu:3090=1' }, { gpus: 1, gpuTypes: ['3090'] }],
    [{ AllocTRES: 'gres/gpuutil=90,gres/gpumem=1G' }, { gpus: 0 }],
    [{ ReqTRES: 'cpu=8', AllocTRES: 'cpu=8,gres/gpu=1' }, { gpus: 1 }],
    [
      { ReqTRES: 'gres/gpu=1', AllocTRES: 'gres/gpu:v100=1,gres/gpu=1' },
      { gpus: 1, gpuTypes: [] },
    ],
    [
      { NNodes: 2, ReqGRES: 'gpu:2' },
      { nodes: 2, gpus: 4 },
    ],
    [
      { NNodes: 2, ReqGRES: 'gpu:k80:1,nic:1' },
      { gpus: 2, gpuTypes: ['k80'] },
    ],
    [{ ReqGRES: 'gpu' }, { gpus: 1 }],
    [{ NNodes: 2, ReqMem: '2800Mc' }, { memoryBytes: 8 * 2800 * MIB }],
    [{ NNodes: 2, ReqMem: '48Gn' }, { memoryBytes: 96 * GIB }],
    [{ NNodes: 2, ReqMem: '4000M' }, { memoryBytes: 4000 * MIB }],
    [{ NNodes: 1, ReqMem: '2147486648Mn' }, { memoryBytes: 24_000 * MIB }],
    [{ ReqMem: '9223372036854778808Mn' }, { memoryBytes: 24_000 * MIB }],
    [{ ReqMem: '0?' }, { memoryBytes: 0 }],
    [
      { ReqMem: '0n', AllocTRES: 'mem=62.50G,node=1' },
      { memoryBytes: 64_000 * MIB, nodes: 1 },
    ],
    [{ ReqMem: '191000Mn', AllocTRES: 'mem=186.53G' }, { memoryBytes: 191_000 * MIB }],
    [
      { MaxRSS: '9G', TRESUsageInMax: 'mem=9G,gres/gpu=1' },
      { memoryBytes: 0, gpus: 0 },
    ],
    [{ NodeList: 'a-[01-02],b[1,3-4]x[1-2],c' }, { nodes: 9 }],
    [{ ReqNodes: '2-4' }, { nodes: 2 }],
    [
      { Constraints: 'a|b', Priority: 7 },
      { features: ['a|b'], priority: 7 },
    ],
    [{ JobName: 'x|y', State: 'FAILED', Constraints: 'nan' }, { features: ['nan'] }],
    [
      { User: 'none', Partition: 'null' },
      { user: 'none', queue: 'null' },
    ],
    [{ Timelimit: '00:01:00' }, { duration: 600, limit: Infinity, estimateUs: 60e6 }],
    [
      { Elapsed: '', Start: '2024-03-25T09:00:00', End: '2024-03-25T12:00:00', Suspended: '01:00:00' },
      { duration: 7200 },
    ],
  ])('%j gives %j', (cells, job) => expect(flat(read(cells))).toMatchObject([job]));

  it.each([{ State: 'BOOT_FAIL' }, { State: 'REVOKED' }, { State: 'FAILED', NodeList: 'None assigned' }])(
    'with no run time and %j never started',
    (cells) => expect(read({ Elapsed: '00:00:00', ...cells }).report.dropped).toEqual({ 'never started': 1 }),
  );

  it.each([
    ['JobID|Submit|Elapsed|NCPUS|SubmitLine', (id, text) => `${id}|1711357200|00:00:0${id}|${id}|${text}`],
    ['JobID|SubmitLine|Submit|Elapsed|NCPUS', (id, text) => `${id}|${text}|1711357200|00:00:0${id}|${id}`],
    ['Comment|JobID|Submit|Elapsed|NCPUS', (id, text) => `${text}|${id}|1711357200|00:00:0${id}|${id}`],
    ['JobID|Submit|SubmitLine|Elapsed|NCPUS|', (id, text) => `${id}|1711357200|${text}|00:00:0${id}|${id}|`],
  ])('may span lines under %s', (header, row) => {
    for (const text of ['a\nb', 'sbatch --wrap=x | y\n\n# note\necho a b\n', 'a | b | c | d | e\nf | g']) {
      const log = readText(sacctReader, `${[header, row(1, text), row(2, 'plain'), row(3, text)].join('\n')}\n`);
      expect(flat(log).map(({ id, duration, cores }) => [id, duration, cores])).toEqual([
        ['1', 1, 1],
        ['2', 2, 2],
        ['3', 3, 3],
      ]);
    }
  });
});

it.each([
  ['a&b,c', 1, ['a', 'b', 'c'], 0],
  ['a&(b|c)', 2, ['a', 'b|c'], 0],
  ['a&b|c', 1, ['a|c', 'b|c'], 0],
  ['[a|b]', 1, ['a|b'], 0],
  ['a*2', 2, ['a'], 0],
  ['[a|b]', 2, ['a|b'], 1],
  ['[a*1&b*3]', 4, ['a|b'], 1],
  ['a*1', 2, ['a'], 1],
  ['!a', 1, [], 1],
  ['(a&', 1, [], 1],
])('the constraint %s on %d nodes requires %j, with %d changes', (text, nodes, features, changeCount) => {
  const changes = [];
  expect([parseConstraints(text, nodes, changes), changes.length]).toEqual([features, changeCount]);
});

describe('a row of a CSV', () => {
  const read = (cells, options) => readText(jobCsvReader, tableOf({ id: 'a', runtime: 600, ...cells }, ';'), options);

  it.each([
    [
      { cores: 8, nodes: 2, gpus: 4, memory: '8G' },
      { cores: 8, nodes: 2, gpus: 4, memoryBytes: 8 * GIB },
    ],
    [
      { wallclock_req: '900.0', nodes_req: 2, processors_req: 72, gpus_req: 2, mem_req: '1000.0' },
      { limit: 900, nodes: 2, cores: 72, gpus: 2, memoryBytes: 1000 * MIB, holdsWholeNodes: false },
    ],
    [{ nodes_req: 10, processors_req: 10 }, { holdsWholeNodes: true }],
    [{ nodes: 3 }, { cores: 3, holdsWholeNodes: true }],
    [
      { nodes: 2, ppn: 4, 'GPUs per node': 1, mem_per_cpu: 100 },
      { cores: 8, gpus: 2, memoryBytes: 800 * MIB },
    ],
    [
      { cores: 2, nodes: 'n[1-2]', gres: 'gpu:a100:1' },
      { nodes: 2, gpus: 2, gpuTypes: ['a100'] },
    ],
    [{ 'Memory (GiB)': '1,5' }, { memoryBytes: 1.5 * GIB }],
    [{ mem_gb: 2 }, { memoryBytes: 2e9 }],
    [{ gpu: 'A100' }, { gpus: 1, gpuTypes: ['A100'] }],
    [{ gpu: 'no' }, { gpus: 0 }],
    [{ constraints: 'ib&big' }, { features: ['ib', 'big'] }],
    [{ 'CPU(s)': 4 }, { cores: 4 }],
    [{ estimate: 10 }, { duration: 600, limit: Infinity, estimateUs: 10e6 }],
    [{ limit: 10 }, { duration: 600, limit: Infinity, estimateUs: 10e6 }],
    [
      { submit: 0, eligible: 50, start: 60, wait: 60 },
      { submit: 50, wait: 10 },
    ],
    [
      { submit: 0, start: 60, wait: 10 },
      { submit: 0, wait: 60 },
    ],
    [
      { cores: -1, wait: -1 },
      { cores: 1, wait: undefined },
    ],
  ])('%j gives %j', (cells, job) => expect(flat(read(cells))).toMatchObject([job]));

  it.each(['%cpu', 'CPU %', 'cpu (s)', 'core_hours', 'GPU (%)', 'gpu_hours', 'node hours', '%mem', 'Memory (peak)'])(
    'asks for nothing under %s',
    (title) =>
      expect(flat(read({ [title]: 50 }))).toMatchObject([{ cores: 1, gpus: 0, memoryBytes: 0, nodes: undefined }]),
  );

  it('is dropped if it is odd, and the rest are read', () => {
    const rows = [
      'id,state,submit,start,end',
      'good,done,2024-10-27 01:00,2024-10-27 01:00,2024-10-27 01:30',
      'clock,done,2024-10-27 02:00,2024-10-27 02:50,2024-10-27 02:10',
      'left,CANCELLED,2024-10-27 03:00,2024-10-27 04:00,2024-10-27 04:00',
    ];
    expect(readText(jobCsvReader, `${rows.join('\n')}\n`).report).toMatchObject({
      kept: 1,
      dropped: { 'ends before it starts': 1, 'never started': 1 },
    });
  });

  it('belongs to one cluster', () => {
    const text = 'id,runtime,cluster\na,1,east\nb,1,west\n';
    expect(refusal(() => readText(jobCsvReader, text)).hint).toContain('options.cluster=east');
    expect(flat(readText(jobCsvReader, text, { cluster: 'west' }))).toMatchObject([{ id: 'b' }]);
  });
});

describe('a Nextflow trace', () => {
  const read = (cells) => flat(readText(jobCsvReader, tableOf({ task_id: 1, hash: 'ab/12', ...cells }, '\t')));
  const expected = [{ duration: 90, cores: 2, memoryBytes: 6 * GIB, limit: 7200 }];

  it.each([
    { duration: '1h', realtime: '1m 30s', cpus: 2, memory: '6 GB', time: '2h', peak_rss: '1 GB' },
    { duration: 3_600_000, realtime: 90_000, cpus: 2, memory: 6 * GIB, time: 7_200_000 },
    {
      duration: '1h',
      start: '2025-01-06 01:00:00',
      complete: '2025-01-06 01:01:30',
      cpus: 2,
      memory: '6 GB',
      time: '2h',
    },
  ])('gives the run and the requests of %j', (cells) => expect(read(cells)).toMatchObject(expected));

  it('is not raw if its instants are small numbers', () => {
    expect(read({ submit: 5, realtime: 60 })).toMatchObject([{ submit: 5, duration: 60 }]);
  });

  it('is refused if it has only the time with queueing', () => {
    expect(refusal(() => read({ duration: '1h' })).hint).toContain('realtime');
  });
});
