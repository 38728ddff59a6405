import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Place } from '../../../../sim/input/data-document.js';
import { InputError } from '../../../../sim/input/input-error.js';
import { openLines } from '../../../../sim/input/node/open-lines.js';
import { TextStream } from '../../../../sim/input/node/text-stream.js';
import { findJobLogReader, readJobLog } from '../../../../sim/scenario/readers/readers.js';
import { swfReader } from '../../../../sim/scenario/readers/swf/reader.js';
import { refusal } from '../../../support/inputs.js';
import { describeWithPublicData, publicPath } from '../../../support/public-data.js';

const SAMPLE = readFileSync('scenarios/examples/small-machine.swf', 'utf8');
const place = new Place(() => ({ file: 'scenario' }));

const streamOf = (contents) => new TextStream([Buffer.from(contents)], 'log');
const read = (contents, values = {}) => readJobLog(swfReader, streamOf(contents), { values, place });

function row({
  job = 1,
  submit = 0,
  run = 10,
  allocated = 2,
  requested = 2,
  estimate = 20,
  status = 1,
  user = 1,
} = {}) {
  return `${job} ${submit} -1 ${run} ${allocated} -1 -1 ${requested} ${estimate} -1 ${status} ${user} -1 -1 -1 -1 -1 -1\n`;
}

const logOf = (...rows) => `; MaxProcs: 4\n${rows.map(row).join('')}`;
const brief = ({ jobs }) =>
  jobs.map((job) => [
    job.id,
    job.submitUs / 1e6,
    job.durationUs / 1e6,
    (job.estimateUs ?? job.limitUs) / 1e6,
    job.cores,
  ]);

describe('an SWF log', () => {
  it('gives its jobs, its machine and an account of every record', () => {
    const log = read(SAMPLE);
    expect(brief(log)).toEqual([
      ['1', 0, 600, 900, 6],
      ['2', 60, 300, 600, 8],
      ['3', 120, 240, 300, 2],
      ['4', 180, 900, 1200, 2],
      ['6', 400, 120, 120, 1],
      ['7', 700, 60, 60, 4],
    ]);
    expect(log.jobs[2]).toMatchObject({ line: 9, user: '3', queue: '2', recordedWaitUs: 790e6 });
    expect(log.machineCores).toBe(8);
    expect(log.notes).toEqual([]);
    expect(log.report).toEqual({
      format: 'SWF',
      read: 7,
      kept: 6,
      changed: { 'run time cut to the estimate': 1, 'no estimate, so given its run time': 1 },
      dropped: { 'no run time': 1 },
    });
  });

  it.each([
    ['tabs', SAMPLE.replace(/ +/g, '\t')],
    ['no-break spaces', SAMPLE.replace(/ /g, '\u00a0')],
    ['no last line end', SAMPLE.trimEnd()],
    ['empty rows', SAMPLE.replaceAll('\n', '\n \n')],
    ['a title', `Jobs of 2024\n${SAMPLE}`],
    ['hash comments', SAMPLE.replaceAll(';', '#')],
    ['remarks after jobs', SAMPLE.replaceAll('-1\n', '-1 ; seen\n')],
    ['a header in other letters', SAMPLE.replace('MaxProcs: 8', 'maxprocs : 8 (of 16)')],
    ['decimal points', SAMPLE.replace(/^\d.*/gm, (line) => line.replace(/(?<![.\d])\d+(?![.\d])/g, '$&.0'))],
    ['decimal commas', SAMPLE.replace(/^\d.*/gm, (line) => line.replace(/(?<![.\d])\d+(?![.\d])/g, '$&,00'))],
    ['a further field', SAMPLE.replaceAll('-1\n', '-1 7\n')],
  ])('is the same with %s', (_, text) => {
    const withoutLines = ({ jobs, machineCores }) => [machineCores, jobs.map((job) => ({ ...job, line: 0 }))];
    expect(findJobLogReader(streamOf(text).head)).toBe(swfReader);
    expect(withoutLines(read(text))).toEqual(withoutLines(read(SAMPLE)));
  });

  it('is known with no header, and is not seen in a scenario', () => {
    expect(findJobLogReader(streamOf(row()).head)).toBe(swfReader);
    expect(findJobLogReader(['version: 1', 'description: |', '  ; MaxProcs: 8'])).toBeUndefined();
  });

  it('falls back on MaxNodes, and says so', () => {
    const log = read(`; MaxProcs: -1\n; MaxNodes: 1,024 (batch)\n${row()}`);
    expect(log.machineCores).toBe(1024);
    expect(log.notes[0]).toContain('MaxNodes');
    expect(read(`; MaxNodes: 4\n${row({ requested: 8 })}`)).toMatchObject({
      machineCores: undefined,
      jobs: [{ cores: 8 }],
    });
    expect(read(row({ requested: 5000 }))).toMatchObject({ machineCores: undefined, jobs: [{ cores: 5000 }] });
  });

  it('keeps fractions of a second, and rounds cores up', () => {
    const log = read(logOf({ submit: 0.25, run: '1.5e1', requested: 2.5, user: '__proto__' }));
    expect(brief(log)).toEqual([['1', 0.25, 15, 20, 3]]);
    expect(log.jobs[0].user).toBe('__proto__');
    expect(log.report.changed).toEqual({ 'rounded up to whole cores': 1 });
  });

  it.each([
    [SAMPLE.slice(0, -20), 13, 'the line has 11 fields', 'ends in the middle'],
    [`${logOf({})}2 5 -1 10\n${row()}`, 3, 'the line has 4 fields', 'write -1'],
    [`; MaxProcs: 4\n1 5 -1\n${row()}`, 2, 'the line has 3 fields', 'write -1'],
    [logOf({}) + row({ job: 2 }).trim() + row({ job: 3 }), 3, 'has 35 fields', 'one line'],
    [logOf({}, { run: 'ten' }), 3, 'field 4 is "ten"', 'plain digits'],
    [logOf({ run: '1,200' }), 2, 'field 4 is "1,200"', 'plain digits'],
    [logOf({ submit: 1.7e12 }), 2, 'more than 126 years', 'seconds'],
    [`; MaxProcs: 1.024\n${row()}`, 1, 'MaxProcs is "1.024"', 'machineCores'],
    ['; MaxProcs: 4\n', undefined, 'has no jobs', 'in full'],
    [logOf({ run: 0 }), undefined, 'every record was dropped', 'no run time (1)'],
  ])('is refused with its line and a hint in case %#', (text, line, problem, hint) => {
    const error = refusal(() => read(text));
    expect([error.location.file, error.location.line]).toEqual(['log', line]);
    expect(error.problem).toContain(problem);
    expect(error.hint).toContain(hint);
  });
});

describe('the cleaning rules', () => {
  it.each([
    ['noSubmitTime', { submit: -1 }, ['2', 5, 10, 20, 2]],
    ['noRunTime', { submit: 6, run: -1 }, ['2', 6, 0, 20, 2]],
    ['noWidth', { submit: 6, requested: -1, allocated: 0 }, ['2', 6, 10, 20, 1]],
    ['tooWide', { submit: 6, requested: 5 }, ['2', 6, 10, 20, 4]],
  ])('drop, mend or refuse a job under %s', (option, flawed, fixed) => {
    const text = logOf({ submit: 5 }, { job: 2, ...flawed });
    expect(read(text).report).toMatchObject({ read: 2, kept: 1 });
    expect(brief(read(text, { [option]: 'mend' }))[1]).toEqual(fixed);
    expect(Object.values(read(text, { [option]: 'mend' }).report.changed)).toEqual([1]);
    expect(refusal(() => read(text, { [option]: 'refuse' })).location.line).toBe(3);
  });

  it.each([
    [{ width: 'allocated' }, { allocated: 3 }, [10, 20, 3]],
    [{ width: 'allocated' }, { allocated: -1 }, [10, 20, 2]],
    [{ machineCores: 16 }, { requested: 9 }, [10, 20, 9]],
    [{ defaultEstimate: '1min' }, { estimate: -1 }, [10, 60, 2]],
    [{ defaultEstimate: 'unlimited' }, { estimate: 0 }, [10, Infinity, 2]],
    [{ overrun: 'extend' }, { run: 30 }, [30, 30, 2]],
    [{ overrun: 'kill' }, { run: 30 }, [30, 20, 2]],
  ])('follow %j', (options, job, expected) => {
    expect(brief(read(logOf(job), options))[0].slice(2)).toEqual(expected);
  });

  it('tell a repeated number from the spells of one job', () => {
    const text = logOf({ job: 7 }, { job: 7, status: 2 }, { job: 7, status: 3 }, { job: 3 }, { job: 7 }, { job: 7 });
    const ids = (options) => read(text, options).jobs.map(({ id }) => id);
    expect(ids({})).toEqual(['7', '3', '7#2', '7#3']);
    expect(ids({ repeatedId: 'drop' })).toEqual(['7', '3']);
    expect(refusal(() => ids({ repeatedId: 'refuse' })).location.line).toBe(6);
  });

  it('add up the partial runs of a job that has no line of its own', () => {
    const text = logOf(
      { job: 1, status: 2 },
      { job: 2, status: 2, run: 1 },
      { job: 1, status: 4, submit: -1, run: 5 },
      { job: 2, status: 3, run: 2 },
      { job: 2, run: 3 },
    );
    expect(brief(read(text))).toEqual([
      ['1', 0, 15, 20, 2],
      ['2', 0, 3, 20, 2],
    ]);
    expect(read(text).report).toMatchObject({ read: 5, kept: 2 });
  });

  it.each([
    [{ overrun: 'extend' }, { run: 30 }],
    [{ defaultEstimate: '1s' }, { run: 30, estimate: -1 }],
  ])('enforce no limit that they made up under %j', (options, job) => {
    expect(read(logOf(job), options).jobs).toMatchObject([{ durationUs: 30e6, limitUs: Infinity }]);
  });

  it('refuse an unknown option', () => {
    expect(refusal(() => read(SAMPLE, { overun: 'cut' })).hint).toContain('overrun');
  });
});

it('gives sound jobs or an InputError, however the log is damaged', () => {
  const words = [
    '',
    ' ',
    '\n',
    '\r',
    ';',
    '#',
    '-',
    '.',
    ',',
    '0',
    '1',
    '1e999',
    '-1e999',
    '1e-9',
    'NaN',
    '9'.repeat(30),
  ];
  const edit = fc.tuple(
    fc.nat(SAMPLE.length),
    fc.nat(6),
    fc.oneof(fc.constantFrom(...words), fc.string({ unit: 'binary' })),
  );
  const treatment = fc.constantFrom('drop', 'mend');
  const options = fc.record({ noSubmitTime: treatment, noRunTime: treatment, noWidth: treatment, tooWide: treatment });
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 4 }), options, (edits, values) => {
      const text = edits.reduce((old, [at, cut, word]) => old.slice(0, at) + word + old.slice(at + cut), SAMPLE);
      try {
        const { jobs, report } = read(text, values);
        expect(new Set(jobs.map(({ id }) => id)).size).toBe(report.kept);
        const isSound = (job) =>
          [job.submitUs, job.durationUs, (job.estimateUs ?? job.limitUs) - 1, job.cores - 1].every(
            (n) => Number.isSafeInteger(n) && n >= 0,
          );
        expect(jobs.filter((job) => !isSound(job))).toEqual([]);
        outcomes.add('read');
      } catch (thrown) {
        expect(thrown).toBeInstanceOf(InputError);
        outcomes.add('refused');
      }
    }),
    { seed: 4, numRuns: 1500 },
  );
  expect(outcomes.size).toBe(2);
});

describeWithPublicData('the archive’s logs', () => {
  const { logs } = JSON.parse(readFileSync(publicPath('swf', 'index.json'), 'utf8'));
  it.each(logs)('are cleaned as the reference cleans $file', ({ file, sha256, procs, jobs, dropped, oddities }) => {
    const input = openLines(publicPath('swf', file));
    const { machineCores, report } = swfReader.read(input, { values: {}, place });
    expect([input.sha256(), machineCores, report.read, report.kept]).toEqual([sha256, procs, oddities.records, jobs]);
    expect(report.dropped).toEqual({ 'no run time': dropped['run<=0'], 'no processor count': dropped['procs<=0'] });
  });
});
