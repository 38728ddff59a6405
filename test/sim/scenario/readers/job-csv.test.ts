import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { TASK_COLUMNS } from '../../../../sim/run/output/csv-rows.js';
import { jobCsvReader } from '../../../../sim/scenario/readers/csv/reader.js';
import { sacctReader } from '../../../../sim/scenario/readers/sacct/reader.js';
import { refusal } from '../../../support/inputs.js';
import { fuzz, inSeconds, readText } from './tables.js';

const EXAMPLE = readFileSync('scenarios/examples/jobs.csv', 'utf8');

function read(text, options) {
  const head = text.split('\n');
  expect([sacctReader.recognises(head), jobCsvReader.recognises(head)]).toEqual([false, true]);
  return readText(jobCsvReader, text, options);
}

const column = (key, text, options) => inSeconds(read(text, options)).map((job) => job[key]);

describe('a table of jobs', () => {
  const expected = inSeconds(read(EXAMPLE));

  it('takes its units from the header', () => {
    expect(expected[2]).toMatchObject({
      id: 'align',
      user: 'user2',
      submit: 600,
      duration: 750,
      cores: 4,
      limit: 1800,
      priority: 0,
    });
  });

  it.each([
    ['semicolons and decimal commas', EXAMPLE.replaceAll(',', ';').replaceAll('.', ',')],
    ['tabs', EXAMPLE.replaceAll(',', '\t')],
    ['a sep= line', `sep=~\n${EXAMPLE.replaceAll(',', '~')}`],
    ['quotes', EXAMPLE.replace(/[^,\n]+/g, '"$&"')],
    ['a title and empty rows', `Jobs,,,,,\nUser,me\n\n${EXAMPLE.replaceAll('\n', '\n,,,,,\n')}`],
    ['a totals row', `${EXAMPLE}Total,,,389.5,45,\n`],
    ['a totals row with no label', `${EXAMPLE},,,389.5,45,\n`],
    ['capitals', EXAMPLE.replace(/.*/, (header) => header.toUpperCase())],
    ['a note of two lines', EXAMPLE.replace(/\n/g, ',"a ""b"",\nc"\n').replace(/"a[^c]*c"/, 'Note')],
    ['American dates', EXAMPLE.replaceAll('2024-03-25', '3/25/2024')],
    ['no last line end', EXAMPLE.trimEnd()],
  ])('gives the same jobs with %s', (_, text) => expect(inSeconds(read(text))).toEqual(expected));

  it.each([
    ['duration', 'duration\n1,5\n2\n', [1.5, 2]],
    ['duration', 'id;runtime\na;1.234\nb;2,5\n', [1234, 2.5]],
    ['duration', 'id,runtime\na,1.234\n', [1.234]],
    ['duration', 'id,runtimeInMinutes\na,2\nb,1:30\nc,5s\n', [120, 90, 5]],
    ['duration', 'id,Elapsed [hh:mm]\na,1:30\n', [5400]],
    ['duration', 'start,end\n2024-02-28 23:00,2024-03-01 00:00\n', [90_000]],
    ['duration', 'id,runtime,cores\n,[min],-\na,\uff12,1\n', [120]],
    ['id', 'id,at,runtime\na,1,1\nb,,1\n', ['a']],
    ['id', 'job,runtime\n7,5\n7.batch,5\n7.0,4\n', ['7']],
    ['duration', 'id,walltime\na,5\n', [5]],
    ['limit', 'runtime,walltime\n5,9\n5,0\n5,unlimited\n', [9, Infinity, Infinity]],
    ['cores', 'runtime,cpus\n5,"1,024"\n5,\n', [1024, 1]],
    ['submit', 'submit_s,runtime\n5,1\n9,1\n', [5, 9]],
    ['submit', 'submit,runtime\n1711357209000,1\n1711357200000,1\n', [9, 0]],
    ['submit', 'submit,runtime\n01/02/2024,1\n13/02/2024,1\n', [0, 12 * 86_400]],
    ['submit', 'start,wait,runtime\n10,4,1\n', [6]],
    ['wait', 'submit,start,runtime\n3,10,1\n', [7]],
    ['id', 'id,runtime\na,1\na,1\na#2,1\n,1\n', ['a', 'a#3', 'a#2', 'line-5']],
    ['id', 'task,submit,runtime\na,0,1\nb,0,2\ntotal,1,7\n', ['a', 'b', 'total']],
  ])('gives the %s of %j', (key, text, values) => expect(column(key, text)).toEqual(values));

  it("loads a run's own tasks.csv", () => {
    const rows = ['a,done,1.000000,4.000000,6.500000,node0,2,1,3.000000,,0', 'b,cancelled,1.000000,,2.000000,,1,0,,,0'];
    const log = read(`${[TASK_COLUMNS.join(','), ...rows].join('\n')}\n`);
    expect(inSeconds(log)).toMatchObject([{ id: 'a', submit: 3, duration: 2.5, cores: 2, wait: 1 }]);
    expect(log.report.dropped).toEqual({ 'no run time': 1 });
    expect(log.notes).toEqual([expect.stringMatching(/ignored: "worker", "attempts"/)]);
  });

  it('counts what it changes and drops', () => {
    const { report } = read('id,runtime,cores,limit\na,9,1.5,5\nb,n/a,1,5\nc,1,0,5\nd,1\nTotal,10,,\n');
    expect(report).toMatchObject({
      read: 5,
      kept: 2,
      dropped: { 'no run time': 1, 'no cores': 1, 'a row of totals': 1 },
    });
    expect(Object.values(report.changed)).toEqual([1, 1, 1, 1]);
  });

  it.each([
    ['id;runtime\na;1.234\n', 2, '"1.234"', 'decimal=point', { decimal: 'comma' }, { duration: 1234 }],
    ['id,runtime\na,"1,234"\n', 2, '"1,234"', 'decimal=point', { decimal: 'point' }, { duration: 1234 }],
    ['id,runtime\na,1:30\n', 2, '"1:30"', 'units.duration=h', { units: { duration: 'min' } }, { duration: 90 }],
    [
      'at,runtime\n01/01/2024,1\n01/02/2024,1\n',
      3,
      '"01/02/2024"',
      'dateOrder=day-first',
      { dateOrder: 'month-first' },
      { submit: 86_400 },
    ],
    [
      'at,runtime\n45376.25,1\n45376.5,1\n',
      2,
      '45376.25',
      'units.submit=d',
      { units: { submit: 'd' } },
      { submit: 21_600 },
    ],
    [
      'Auftrag,Dauer\na,5\n',
      1,
      '"Dauer"',
      'columns.duration=TITLE',
      { columns: { duration: 'dauer' } },
      { duration: 5 },
    ],
    [
      'runtime_s,runtime_min\n60,1\n',
      1,
      '"runtime_min"',
      'columns.duration=TITLE',
      { columns: { duration: 'runtime_min' } },
      { duration: 60 },
    ],
    ['id,runtime (ticks)\na,5\n', 1, '"ticks"', 'units.duration=s', { units: { duration: 'ms' } }, { duration: 0.005 }],
  ])('needs an option for %j', (text, line, value, flag, options, lastJob) => {
    const { problem, hint, location } = refusal(() => read(text));
    expect([problem, location.line]).toEqual([expect.stringContaining(value), line]);
    expect(hint).toContain(`--set workload.0.options.${flag}`);
    expect(inSeconds(read(text, options)).at(-1)).toMatchObject(lastJob);
  });

  it.each([
    ['ends in the middle of this row', 6, EXAMPLE.slice(0, -10)],
    ['never closes', 2, 'id,runtime\n"a,1\nb,2\n'],
    ['has 3 cells, but the header has 2', 2, 'id,runtime\na,1,5\n'],
    ['no header', 1, '1,10,4\n2,20,4\n'],
    ['ends before it starts', 2, 'start,end\n23:00:00,01:00:00\n'],
    ['a date with no zone', 3, 'at,runtime\n2024-03-25T09:00Z,1\n2024-03-25T09:00,1\n'],
    ['not a day-first date', 3, 'at,runtime\n25/03/2024,1\n03/25/2024,1\n'],
  ])('is refused with: %s', (cause, line, text) => {
    const { problem, location } = refusal(() => read(text));
    expect([problem, location.line]).toEqual([expect.stringContaining(cause), line]);
  });

  it('may be damaged without a crash', () => {
    fuzz(jobCsvReader, EXAMPLE);
    fuzz(jobCsvReader, 'id;submit;start;end;wait\n"a";1,5;2;1h;3\nb;00:01:00;70;1.000,5;\nTotal;;;;\n');
  });
});

it.each([
  ['a YAML scenario', readFileSync('scenarios/examples/crash.yaml', 'utf8')],
  [
    'a scenario with its keys misspelt',
    'versoin: 1\nworklaod:\n  - { id: a, duration: 1, cores: 2 }\n  - { id: b, duration: 1, cores: 2 }\n',
  ],
  ['JSON', readFileSync('scenarios/examples/word-count.json', 'utf8')],
  ['SWF', `; Note: user, queue, runtime\n${'1 '.repeat(18)}\n`],
  ['a transactions log', '# time manager_pid TASK task_id WAITING\n1700000000000000 7 MANAGER 7 START 0\n'],
  ['prose', 'Hello, world\nand more, too\n'],
])('does not take %s for a table', (_, text) => {
  const head = text.split('\n');
  expect([jobCsvReader.recognises(head), sacctReader.recognises(head)]).toEqual([false, false]);
});
