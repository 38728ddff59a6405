import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { pbsReader } from '../../../../sim/scenario/readers/pbs/reader.js';
import { refusal } from '../../../support/inputs.js';
import { observe } from '../../../support/runs.js';
import { fuzz, inSeconds, readText } from './tables.js';

const FILE = 'scenarios/examples/pbs.log';
const SAMPLE = readFileSync(FILE, 'utf8');
const GIB = 1_073_741_824;
/** 1 March 2024, 00:00 UTC. The server's clock is an hour ahead. */
const ORIGIN = 1_709_251_200;

/** Times are in seconds from the origin. */
function record(type, id, at, { more = '', ...times } = {}) {
  const clock = new Date((ORIGIN + 3600 + at) * 1000).toISOString().slice(11, 19);
  const attributes = Object.entries(times).map(([key, time]) => `${key}=${ORIGIN + time}`);
  return `03/01/2024 ${clock};${type};${id};${[...attributes, more].join(' ')}\n`;
}

const ONE_CORE = 'exec_host=n1/0';
const ended = (more, id = '1.s') => record('E', id, 100, { ctime: 0, start: 10, end: 100, more });
const read = (...records) => readText(pbsReader, records.join(''));

describe('a PBS accounting log', () => {
  it('gives each job its times, request and owners', () => {
    const log = readText(pbsReader, SAMPLE);
    expect(inSeconds(log)).toMatchObject([
      { id: '101.head', submit: 0, wait: 5, duration: 1800, limit: 3600, cores: 16, user: 'ada', account: 'physics' },
      { id: '102.head', submit: 120, wait: 1690, duration: 3600, cores: 4, queue: 'gpu', account: 'biology' },
      { id: '103.head', submit: 600, wait: 1210, duration: 600, cores: 2, account: undefined },
    ]);
    expect(log.jobs.map(({ request }) => request)).toMatchObject([
      { nodes: 2, memoryBytes: 32 * GIB, gpus: 0 },
      { nodes: 1, memoryBytes: 8 * GIB, gpus: 1 },
      { nodes: 1, memoryBytes: 0 },
    ]);
    expect(log.report).toMatchObject({ format: 'PBS', read: 9, kept: 3 });
    expect(inSeconds(readText(pbsReader, SAMPLE, { arrival: 'submit' }))[2]).toMatchObject({ submit: 300, wait: 1510 });
  });

  it('runs with no scenario', () => {
    const { task } = observe(loadScenario(FILE, { set: ['cluster.workers.0.cores=16'] }).scenario);
    expect(['101.head', '102.head', '103.head'].map((id) => task(id).start)).toEqual([0, 1800, 1800]);
  });

  it.each([
    [
      'exec_host=a/0+a/1+b/0+b/1 Resource_List.ncpus=1 Resource_List.nodes=2:ppn=2',
      { cores: 4, request: { nodes: 2 } },
    ],
    ['exec_host=a/0-3,6+b/0-4 Resource_List.pmem=1gb', { cores: 10, request: { nodes: 2, memoryBytes: 10 * GIB } }],
    ['exec_host=a/0*4+a/1*4 Resource_List.nodect=2', { cores: 8, request: { nodes: 1 } }],
    ['exec_host=a/3 Resource_List.ncpus=6 Resource_List.mem=1kw', { cores: 6, request: { memoryBytes: 8192 } }],
    ['Resource_List.nodes=2:ppn=8:gpus=2+big:ppn=4', { cores: 20, request: { gpus: 4 } }],
    ['exec_host=a/0*2 Resource_List.place=scatter:excl', { request: { holdsWholeNodes: true } }],
    ['exec_host=mom/7 Resource_List.ncpus=1 Resource_List.mppwidth=64', { cores: 64, request: { nodes: undefined } }],
    [`jobname=two words; ${ONE_CORE} account="a b=c" user=u`, { account: 'a b=c', user: 'u' }],
    [`${ONE_CORE} Resource_List.walltime=100:00:00`, { limitUs: 360_000e6 }],
  ])('reads %s', (attributes, job) => {
    expect(read(ended(attributes)).jobs).toMatchObject([job]);
  });

  it('takes the runs of a requeued job as jobs, the later submitted when the earlier ended', () => {
    const log = read(
      record('R', '1.s', 50, { ctime: 0, etime: 0, start: 10, end: 50, more: ONE_CORE }),
      record('E', '1.s', 200, { ctime: 0, etime: 0, start: 80, end: 200, more: ONE_CORE }),
    );
    expect(inSeconds(log)).toMatchObject([
      { id: '1.s', submit: 0, wait: 10, duration: 40 },
      { id: '1.s#2', submit: 50, wait: 30, duration: 120 },
    ]);
  });

  it("counts neither an array's parent nor a record that joined files repeat", () => {
    const { jobs, report } = read(ended(ONE_CORE, '7[].s'), ended(ONE_CORE, '7[1].s'), ended(ONE_CORE, '7[1].s'));
    expect([jobs.map(({ id }) => id), report.read]).toEqual([['7[1].s'], 3]);
  });

  it('keeps a running job to the end of the log, and counts a queued one as work left out', () => {
    const log = read(
      record('S', '2.s', 20, { ctime: 5, start: 20, more: ONE_CORE }),
      record('Q', '3.s', 30, { more: 'Resource_List.ncpus=4' }),
      record('Q', '4.s', 30, { more: 'etime=0' }),
      ended(ONE_CORE),
    );
    expect(inSeconds(log)).toMatchObject([{ id: '1.s' }, { id: '2.s', duration: 80 }]);
    expect(log.leftOut).toEqual([{ submitUs: 30e6, jobs: 1, coreUs: 4 * 70e6 }]);
    expect(log.report.read).toBe(4);
  });

  it('leaves out the time for which a job was suspended', () => {
    const more = `${ONE_CORE} resources_used.walltime=00:10:00`;
    expect(inSeconds(read(record('E', '1.s', 5000, { ctime: 0, start: 0, end: 5000, more })))[0].duration).toBe(600);
  });

  it.each([
    ['a wrapped line', 'exec_host=n1/0 end=1709251300\n'],
    ['a record that is cut short', record('E', '2.s', 100, { ctime: 0, start: 10 })],
    ['a date for a time', ended(`${ONE_CORE} etime=2024-03-01`, '2.s')],
    ['a size with a comma', ended(`${ONE_CORE} Resource_List.mem=1,5gb`, '2.s')],
    ['a damaged host', ended('exec_host=n1/x', '2.s')],
  ])('refuses %s, with its line', (_, text) => {
    expect(refusal(() => read(ended(ONE_CORE), text)).location).toEqual({ file: 'jobs', line: 2 });
  });

  it('gives sound jobs or an error, however it is damaged', () => fuzz(pbsReader, SAMPLE));
});
