import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sacctReader } from '../../../../sim/scenario/readers/sacct/reader.js';
import { refusal } from '../../../support/inputs.js';
import { describeWithPublicData, publicPath } from '../../../support/public-data.js';
import { fuzz, inSeconds, readText } from './tables.js';

const sample = (name) => readFileSync(`test/data/sacct/${name}.psv`, 'utf8');
const EXAMPLE = readFileSync('scenarios/examples/sacct.psv', 'utf8');
const STEP = 'a step of a job';
const RANGE = 'a range of array tasks that never started';

function read(text, options) {
  expect(sacctReader.recognises(text.split('\n'))).toBe(true);
  return readText(sacctReader, text, options);
}

function oneJob(cells) {
  const row = { JobID: 1, Submit: '2024-03-25T09:00:00', Elapsed: '00:00:10', NCPUS: 1, ...cells };
  const given = Object.entries(row).filter(([, cell]) => cell !== undefined);
  return inSeconds(read(`${given.map(([name]) => name).join('|')}\n${given.map(([, cell]) => cell).join('|')}\n`))[0];
}

describe('recorded sacct output', () => {
  it('gives a job for each run of a requeued job, and finds the bar in a name', () => {
    const log = read(sample('arrays-requeue'));
    const jobs = inSeconds(log);
    expect(jobs[0]).toMatchObject({ id: '3', submit: 0, wait: 17, duration: 2, limit: Infinity, cores: 8 });
    expect(jobs.filter(({ id }) => id.startsWith('10'))).toMatchObject([
      { id: '10', submit: 27, duration: 6 },
      { id: '10#2', submit: 156, duration: 15, wait: 0 },
    ]);
    expect(log.report).toMatchObject({ read: 30, kept: 13, dropped: { [STEP]: 13, [RANGE]: 4 } });
    expect(log.machineCores).toBeUndefined();
    expect(log.notes).toEqual([expect.stringContaining('8 cores')]);
  });

  it('counts a running task once, though its range lists it too', () => {
    const log = read(sample('live-overlap'));
    expect(inSeconds(log).filter(({ id }) => id.startsWith('5_3'))).toMatchObject([{ duration: 7, wait: 19 }]);
    expect(log.report.dropped).toEqual({ [STEP]: 7, [RANGE]: 1, 'never started': 5 });
    expect(log.report.changed).toEqual({ 'still running, so it lasts as long as it had run': 3 });
  });

  it('leaves out pending jobs', () => {
    expect(read(sample('arrays-pending')).jobs.map(({ id }) => id)).toEqual(['1_0', '1_1', '1_2', '1_3']);
  });

  it('runs a job that timed out to its limit, and counts waits from Eligible', () => {
    const jobs = inSeconds(read(sample('failures')));
    expect(jobs[2]).toMatchObject({ id: '5', duration: 60, limit: 60, queue: 'main' });
    expect(jobs[1]).toMatchObject({ id: '4', submit: 15, wait: 0 });
    expect(inSeconds(read(sample('failures'), { arrival: 'submit' }))[1]).toMatchObject({ submit: 9, wait: 6 });
  });

  it.each([
    ['default-columns', 'no column for Submit or for Elapsed'],
    ['trailing-bar', 'no column for Submit'],
  ])('refuses %s, and gives a command whose columns load', (name, cause) => {
    const { problem, hint } = refusal(() => read(sample(name)));
    expect(problem).toContain(cause);
    expect(hint).toMatch(/sacct .*--parsable2/);
    expect(hint.split('--format=')[1].replaceAll(',', '|')).toBe(EXAMPLE.split('\n')[0]);
  });
});

describe('a cell', () => {
  it.each([
    [{ JobID: '7+1' }, { id: '7+1' }],
    [{ JobID: undefined, JobIDRaw: 9 }, { id: '9' }],
    [{ Elapsed: '1-02:03:04' }, { duration: 93_784 }],
    [{ Elapsed: '02:03.500' }, { duration: 123.5 }],
    [{ Elapsed: '02:03' }, { duration: 123 }],
    [
      { Elapsed: undefined, ElapsedRaw: 61, TimelimitRaw: 2 },
      { duration: 61, limit: 120 },
    ],
    [{ Timelimit: 'Partition_Limit' }, { limit: Infinity }],
    [{ Timelimit: '' }, { limit: Infinity }],
    [{ Timelimit: '1-12' }, { limit: 129_600 }],
    [{ NCPUS: '1.50K' }, { cores: 1536 }],
    [{ NCPUS: 0, ReqCPUS: 3 }, { cores: 3 }],
    [{ NCPUS: undefined, ReqCPUS: 1, AllocTRES: 'billing=9,cpu=8,gres/gpu=1' }, { cores: 8 }],
    [
      { Elapsed: undefined, Submit: 1711357200, Start: 1711357205, End: 1711357265 },
      { submit: 0, wait: 5, duration: 60 },
    ],
    [{ Start: '2024-03-31T01:30:00', End: '2024-03-31T03:30:00', Elapsed: '01:00:00' }, { duration: 3600 }],
    [{ Submit: '2024-10-27T02:50:00', Start: '2024-10-27T02:10:00' }, { wait: undefined }],
  ])('%j gives %j', (cells, job) => expect(oneJob(cells)).toMatchObject(job));
});

describe('the form of the output', () => {
  const expected = inSeconds(read(EXAMPLE));
  const allRows = EXAMPLE.trimEnd()
    .split('\n')
    .map((line) => line.split('|'));

  it('may have any order of columns, case of titles, delimiter and job name', () => {
    // The lists of resources and the constraints would hold delimiters of their own.
    const rows = allRows.map((cells) => cells.slice(0, 16).toSpliced(4, 2).toSpliced(2, 1));
    const expected = inSeconds(read(`${rows.map((cells) => cells.join('|')).join('\n')}\n`));
    const width = rows[0].length + 1;
    const order = fc.shuffledSubarray([...Array(width).keys()], { minLength: width });
    const delimiters = fc.constantFrom('|', ',', ';', '\t', '^|^', '\u2603');
    const names = fc.array(fc.constantFrom('a', '', '7', 'FAILED'), { minLength: 1, maxLength: 4 });
    const property = fc.property(order, delimiters, names, fc.boolean(), (positions, delimiter, name, trails) => {
      // Partition may hold commas too, so beside it a name with one has two readings.
      const jobName = name.join(delimiter === ',' ? '|' : delimiter);
      const named = rows.map((cells, index) => [...cells, index === 0 ? 'JobName' : jobName]);
      const lines = named.map((cells) => positions.map((at) => cells[at]).join(delimiter) + (trails ? delimiter : ''));
      lines[0] = trails ? lines[0].toUpperCase() : lines[0];
      expect(inSeconds(read(`${lines.join('\n')}\n`))).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('may have titles in words, and stand in a code fence', () => {
    const text = `\`\`\`\n${EXAMPLE.replace('JobID', 'Job Id').replace('AllocCPUS', 'alloc_cpus')}\`\`\`\n`;
    expect(inSeconds(read(text))).toEqual(expected);
  });

  it('may be two overlapping exports in one file', () => {
    const log = read(EXAMPLE + EXAMPLE);
    expect(inSeconds(log)).toEqual(expected);
    expect(log.report.dropped['the same run as another row']).toBe(4);
  });

  it('tells which of two texts holds a bar by the columns between them', () => {
    expect(oneJob({ JobName: 'a|b', User: 'u', State: 'FAILED', Comment: 'c|d', Partition: 'p' })).toMatchObject({
      user: 'u',
      queue: 'p',
    });
    expect(oneJob({ JobName: 'a|b', User: 'u', Comment: 'c' })).toMatchObject({ user: undefined, duration: 10 });
  });

  it.each([
    [
      'fixed-width',
      1,
      'JobID           JobName  Partition      State \n------------ ---------- ---------- ----------\n',
    ],
    ['no header', 1, EXAMPLE.slice(EXAMPLE.indexOf('\n') + 1)],
    ['cut short', 7, EXAMPLE.slice(0, -30)],
    ['no reading fits', 2, EXAMPLE.replace('user1', 'us|er')],
  ])('is refused with: %s', (cause, line, text) => {
    const { problem, hint, location } = refusal(() => read(text));
    expect([problem, location.line]).toEqual([expect.stringContaining(cause), line]);
    expect(hint).toContain('sacct --allusers');
  });

  it.each(['09:00:00', '45376.375'])('may not give the submit time as %s', (Submit) => {
    expect(refusal(() => oneJob({ Submit })).problem).toContain('is not a date');
  });

  it('may be damaged without a crash', () => {
    fuzz(sacctReader, EXAMPLE);
    fuzz(sacctReader, sample('arrays-pending'));
  });
});

describeWithPublicData('sacct output from other sites', () => {
  const text = (name) => readFileSync(publicPath('sacct', name), 'utf8');

  it.each(['sonar-finished.psv', 'sonar-live.psv', 'jobinfo-long.psv', 'slurm2sql-wide.psv'])(
    '%s gives each job that started, with its wait',
    (name) => {
      const [titles, ...lines] = text(name)
        .trimEnd()
        .split('\n')
        .map((line) => line.split('|'));
      const rows = lines.map((cells) => Object.fromEntries(titles.map((title, at) => [title, cells[at]])));
      const started = rows.filter(({ JobID, Start }) => !JobID.includes('.') && /^\d/.test(Start));
      const log = read(text(name));
      expect(log.report.read).toBe(rows.length);
      expect(inSeconds(log).map(({ id, wait }) => [id, wait])).toEqual(
        started.map(({ JobID, Submit, Start }) => [JobID, (Date.parse(`${Start}Z`) - Date.parse(`${Submit}Z`)) / 1000]),
      );
    },
  );

  it('refuses the one with no header', () => {
    expect(refusal(() => read(text('jobinfo-delimiter.txt'))).problem).toContain('no header');
  });
});
