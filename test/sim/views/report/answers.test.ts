import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { RecordKind, WORKER_EVENTS } from '../../../../sim/trace/record.js';
import { dateTicks, formatDate } from '../../../../sim/views/charts/dates.js';
import { GaugeTracks } from '../../../../sim/views/charts/gauge-tracks.js';
import { exportFigures } from '../../../../sim/views/charts/node/export-figures.js';
import { commonWidthUs, paddedTo, seriesOfSteps, stepsOfWidth } from '../../../../sim/views/charts/series.js';
import { GROUP_COLOURS, STACK_COLOURS } from '../../../../sim/views/charts/theme.js';
import { TimelineColours } from '../../../../sim/views/charts/timeline-colours.js';
import { Activity } from '../../../../sim/views/charts/timeline-data.js';
import { timelinePicture } from '../../../../sim/views/charts/timeline-window.js';
import { scenarioChanges } from '../../../../sim/views/diff/scenario-changes.js';
import { readStory } from '../../../../sim/views/explain/node/read-story.js';
import { describeLength } from '../../../../sim/views/explain/task-facts.js';
import { momentsOf } from '../../../../sim/views/report/moments.js';
import { readRuns } from '../../../../sim/views/report/node/read-run.js';
import { openingWindow, wholeWindow } from '../../../../sim/views/report/opening.js';
import { chartsFor, drawChart, everyChart } from '../../../../sim/views/report/run-figures.js';
import { describeFit } from '../../../../sim/views/report/sections/verdict.js';
import { findTasks, namesInPlaceOf, TaskIndex } from '../../../../sim/views/report/task-index.js';
import { scratchFolder } from '../../../support/cli.js';
import { listed, workers } from '../../../support/runs.js';
import { handRun } from '../../run/output/hand-trace.js';
import { bundledCase, collect, SMALL_LOG, saveCase, saveRun, smallLogIn } from './support.js';

const HOUR_US = 3600e6;
const dataOf = (document) => collect(scenarioFromData({ version: 1, ...document })).data;
const area = (steps) => steps.reduce((sum, { startUs, endUs, value }) => sum + (endUs - startUs) * value, 0);

function figure(runs, name, view = {}) {
  const chart = everyChart(runs).find((candidate) => candidate.name === name);
  return drawChart(chart, runs, { widthPx: 900, isTitled: true }, view);
}

test('a loop and its fix have the same bins, and the same rates for as long as they do the same', () => {
  const runs = ['faulty', 'fixed'].map((variant) => collect(bundledCase('stuck-task-loop', variant)).data);
  const ratesIn = (window) => {
    const { rows } = figure(runs, 'throughput', { window });
    return runs.map(({ label }) => rows.filter(({ run }) => run === label).map(({ run: _run, ...row }) => row));
  };
  const [faulty, fixed] = ratesIn(openingWindow(runs)).map((rows) => rows.filter(({ end_s }) => end_s <= 12));
  expect([faulty.length > 10, faulty]).toEqual([true, fixed]);
  const [[first], [only]] = ratesIn(wholeWindow(runs));
  expect([only.end_s, only.tasks_per_s * only.end_s]).toEqual([first.end_s, expect.closeTo(runs[1].doneTasks, 1)]);
  expect(openingWindow([runs[1]])).toEqual(wholeWindow([runs[1]]));
  expect(chartsFor(runs).map(({ name }) => name)).toEqual([
    'gauge',
    'timeline',
    'throughput',
    'queue',
    'utilization',
    'states',
    'lap',
  ]);
});

test('an export shows the stretch that the report opens on and says so, unless it is given a time', async () => {
  const save = (variant) => saveCase(join(scratchFolder(), variant), 'stuck-task-loop', variant);
  const folders = [await save('faulty'), await save('fixed')];
  const runs = readRuns(folders, () => {}).map(({ data }) => data);
  const charts = ['timeline', 'gauge', 'queue'];
  for (const [fromUs, { endUs }] of [
    [undefined, openingWindow(runs)],
    [0, wholeWindow(runs)],
  ]) {
    const out = scratchFolder();
    const request = { folders, out, charts, fromUs, format: 'vega-lite', size: 'one-column', isTitled: false };
    expect(await exportFigures(request, () => {})).toHaveLength(3 * charts.length);
    for (const chart of charts) {
      const read = (extension) => readFileSync(join(out, `${chart}.one-column.${extension}`), 'utf8');
      expect(JSON.parse(read('vl.json')).concat[0].encoding.x.scale.domain, chart).toEqual([0, endUs / 1e6]);
      expect(read('txt').includes('The whole is'), chart).toBe(fromUs === undefined);
    }
  }
});

test("a cancel is marked on its task's worker, and the next tasks take its cores and open no lane", () => {
  const data = dataOf({
    cluster: { workers: [{ count: 2, cores: 2 }], network: { latency: '1ms' } },
    workload: listed(
      ...['a', 'b', 'c', 'd'].map((id) => ({ id, duration: 6, cancelAt: 2 })),
      { id: 'queued', duration: 6, cancelAt: 1 },
      ...['e', 'f', 'g', 'h'].map((id) => ({ id, duration: 6 })),
    ),
  });
  const { attempts, incidents } = data.timeline;
  const workerOf = (name) => attempts.find(({ task }) => task === name)?.worker ?? -1;
  expect(incidents.kept.map(({ worker }) => worker)).toEqual(['queued', 'a', 'b', 'c', 'd'].map(workerOf));
  expect([attempts.length, timelinePicture(data.timeline, data, 700).peakCores]).toEqual([8, 2]);
});

test('unfinished work is told after the crash that left it, and not when the last task finished', () => {
  const { data, result } = collect(
    scenarioFromData({
      version: 1,
      cluster: workers(1),
      workload: listed({ id: 'prep', duration: 10 }, { id: 'train', duration: 60, after: ['prep'] }),
      faults: [{ kind: 'crash', worker: 'node0', at: 40 }],
    }),
  );
  const moments = momentsOf(data, result);
  expect([moments[0].timeUs, moments.at(-1).text]).toEqual([40e6, expect.stringMatching(/1 task unfinished.* 10 s/)]);
});

test('a name is said to be no task only if the page knows every task', () => {
  const data = dataOf({ cluster: workers(1), workload: listed({ id: 'train', duration: 1 }) });
  const ask = (run, task) => namesInPlaceOf(new TaskIndex(run), task);
  expect(['train', 'trian', 'zzzzzz'].map((task) => ask(data, task))).toEqual([undefined, ['train'], []]);
  expect(ask({ ...data, hasEveryTask: false }, 'trian')).toBeUndefined();
});

test("a log's waits have one unit in a story and in all groupings, and are compared with the record", () => {
  const job = (waitUs) => ({ cores: 1, submitUs: 0, startUs: waitUs });
  expect([72.8 * HOUR_US, 1610e6].map((us) => describeLength(us, job(us)))).toEqual(['72.8 h', '26.8 min']);
  expect(describeLength(900e6, job(2000))).toBe('900 s');
  // Only job 2 waits: 3 h, and 4 h in the log. That is a mean of 3 h for its user, and of 45 min for its partition.
  const log = `1 0 0 10800 4 -1 -1 4 10800 -1 1 ann -1 -1 long -1 -1 -1
2 0 14400 60 4 -1 -1 4 60 -1 1 bo -1 -1 wide -1 -1 -1
${[3, 4, 5].map((id) => `${id} 20000 0 60 1 -1 -1 1 60 -1 1 ann -1 -1 wide -1 -1 -1`).join('\n')}
`;
  const { data, result } = collect(scenarioFromData(smallLogIn(scratchFolder(), {}, log)));
  const titleOf = (by) => figure([data], `waits-by-${by}`).spec.concat[0].encoding.x.axis.title;
  expect(['user', 'partition', 'size'].map(titleOf)).toEqual(new Array(3).fill('Mean wait (min)'));
  expect(describeFit(result)).toContain('25% below');
});

test('a run in which no time passes gets no empty panel beside one that lasts', () => {
  const runs = ['faulty', 'fixed'].map((variant) => collect(bundledCase('queue-rotation', variant)).data);
  expect(['timeline', 'queue', 'states'].map((name) => figure(runs, name).spec.concat.length)).toEqual([1, 1, 2]);
});

test('a series that is padded to a common width keeps its area, in steps of that width', () => {
  const lengthUs = fc.integer({ min: 1, max: 1e9 });
  fc.assert(
    fc.property(lengthUs, lengthUs, fc.integer({ min: 1, max: 300 }), (shortUs, moreUs, maxSteps) => {
      const [short, long] = [shortUs, shortUs + moreUs].map((endUs) =>
        seriesOfSteps([{ startUs: 0, endUs, value: 3 }], { startUs: 0, endUs }),
      );
      const widthUs = commonWidthUs([short, long], long, maxSteps);
      const steps = stepsOfWidth(paddedTo(short, widthUs, 0), { startUs: 0, endUs: Infinity }, widthUs);
      expect(new Set(steps.map(({ startUs, endUs }) => endUs - startUs))).toEqual(new Set([widthUs]));
      expect(area(steps) / shortUs).toBeCloseTo(3, 2);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a row of sums is as high as its share of its own workers', () => {
  const cluster = {
    workers: [
      { name: 'small', cores: 4, features: ['s'] },
      { name: 'large', cores: 40, features: ['l'] },
    ],
  };
  // Each keeps to its throttle: 2 of 4 cores, and 4 of 40.
  const bags = Object.entries({ s: 2, l: 4 }).map(([name, throttle]) => ({
    bag: { name, count: 350 * throttle, duration: 1, throttle, requires: [name] },
  }));
  const { layer } = figure([dataOf({ cluster, workload: bags })], 'timeline').spec.concat[0];
  const { values } = layer.find(({ mark }) => mark.type === 'area').data;
  const heights = [0, 1]
    .map((row) => values.find((value) => value.row === row))
    .map(({ bottom, height }) => bottom - height);
  expect(heights).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.1, 1)]);
});

test('the lists name the failed, killed, retried and longest-waiting tasks, the most telling first', () => {
  const tasks = listed(
    { id: 'doomed', duration: 1, after: ['bad'] },
    { id: 'bad', duration: 1, fails: true },
    { id: 'lost', duration: 10, at: 100 },
    { id: 'late', duration: 1, at: 101 },
  );
  const faults = [{ kind: 'crash', worker: 'node0', at: 105, for: 5 }];
  const { notable } = dataOf({
    cluster: workers(1),
    workload: tasks,
    faults,
    scheduler: { retry: { maxFailures: 0 } },
  });
  const names = Object.entries(notable).map(([kind, list]) => [kind, list.tasks.map(({ name }) => name)]);
  expect(Object.fromEntries(names)).toEqual({
    failed: ['bad', 'doomed'],
    killed: ['lost'],
    retried: ['lost'],
    waited: ['late'],
  });
});

test('in a run too large for every story, the task that waited longest has its own', async () => {
  const folder = scratchFolder();
  await saveRun(folder, {
    version: 1,
    cluster: workers(1),
    workload: [{ bag: { name: 'b', count: 22_000, duration: 1 } }],
  });
  const [{ data }] = readRuns([folder], () => {});
  expect(data.stories.length).toBeLessThan(100);
  expect(data.stories[0]).toMatchObject({ task: 'b-21999', heading: expect.stringContaining('DONE') });
});

test("a log's demand, users and waits are those worked out by hand, in the page and in explain", async () => {
  const folder = scratchFolder();
  await saveRun(join(folder, 'run'), smallLogIn(folder));
  const [{ data }] = readRuns([join(folder, 'run')], () => {});
  const coreHours = (name) =>
    figure([data], 'demand').rows.reduce(
      (sum, row) => sum + (row.series === name ? (row.cores * (row.end_s - row.start_s)) / 3600 : 0),
      0,
    );
  // The record of job 2 is cut off at 73 h, where the run ends.
  expect(['queued', 'queued, as recorded', 'the whole machine'].map(coreHours)).toEqual(
    [4 * 72, 4 * 73 + 0.5, 4 * 73].map((hours) => expect.closeTo(hours, 1)),
  );
  expect(findTasks([new TaskIndex(data)], 'user:ann').matches).toEqual(['1', '3']);
  const { calendar, ...job } = readStory(join(folder, 'run'), '2', () => {}).job;
  expect(job).toMatchObject({
    user: '<b>bo',
    cores: 4,
    submitUs: 0,
    startUs: 72 * HOUR_US,
    recordedWaitUs: 96 * HOUR_US,
  });
  expect([data.tasks[1], data.calendar]).toMatchObject([job, calendar]);
});

test('dates follow a delay, and are left out where they would be wrong', () => {
  const calendarOf = (source, text) => dataOf(smallLogIn(scratchFolder(), source, text)).calendar;
  expect(formatDate(calendarOf({ at: '5h' }), 5 * HOUR_US)).toBe('30 Mar 1997 01:00');
  expect(calendarOf({ load: 2 })).toBeUndefined();
  expect(formatDate(calendarOf({}, SMALL_LOG.replace('Europe', 'Atlantis')), 0)).toBe('30 Mar 1997 00:00');
  const table = 'id,submit,runtime,cores\na,2024-02-29 23:30:00,60,1\n';
  expect(formatDate(calendarOf({}, table), HOUR_US)).toBe('1 Mar 2024 00:30');
});

test('ticks fall on midnights and on the first of a month, also where the clocks change', () => {
  const calendar = { epochUs: 859_680_000e6, timeZone: 'Europe/Stockholm' };
  const ticks = (fromHours, toHours) =>
    dateTicks(calendar, fromHours * HOUR_US, toHours * HOUR_US, 3).map(({ timeUs, label }) => [
      timeUs / HOUR_US,
      label,
    ]);
  expect(ticks(-5, 50)).toEqual([
    [-1, '30 Mar'],
    [22, '31 Mar'],
    [46, '1 Apr'],
  ]);
  expect(ticks(-800, 700)).toEqual([
    [-697, 'Mar 1997'],
    [46, 'Apr 1997'],
  ]);
});

test("however many readings a gauge has, it keeps its spike, its first time at the limit and its host's crash", () => {
  const run = handRun();
  const tracks = new GaugeTracks(run);
  for (let second = 0; second < 20_000; second++) {
    run.at(second, RecordKind.Gauge, { host: 0, code: 1, value: second === 777 ? 50 : 1 + (second % 7), detail: 50 });
  }
  run.at(20_000, RecordKind.Worker, { host: 0, code: WORKER_EVENTS.indexOf('crashed') });
  const [{ readings, fullUs }] = tracks.finish([])[0].tracks;
  expect([readings.length < 1300, fullUs, readings.at(-1).value]).toEqual([true, 777e6, 0]);
  expect(readings).toContainEqual({ timeUs: 777e6, value: 50 });
});

test('without colour, lines differ in their dashes and touching areas in their lightness', () => {
  const cancelled = collect(bundledCase('cancel-race')).data;
  for (const name of ['queue', 'utilization']) {
    const { range } = figure([cancelled], name).spec.concat[0].layer[1].encoding.strokeDash.scale;
    expect(new Set(range.map(String)).size).toBe(2);
  }
  const grey = (colour) =>
    [0.3, 0.59, 0.11].reduce(
      (sum, share, part) => sum + share * Number.parseInt(colour.slice(1 + 2 * part, 3 + 2 * part), 16),
      0,
    );
  const colours = new TimelineColours([], cancelled);
  const outcomes = Array.from(
    { length: Activity.FailedTransfer + 1 },
    (_, activity) => colours.shadeOf({ activity }).colour,
  );
  const leastStep = (palette) => {
    const greys = palette.map(grey).sort((a, b) => a - b);
    return Math.min(...greys.slice(1).map((level, index) => level - greys[index]));
  };
  for (const palette of [outcomes, STACK_COLOURS, GROUP_COLOURS.slice(0, 5)]) {
    expect(leastStep(palette)).toBeGreaterThan(20);
  }
  const others = new TimelineColours([{ attempts: [] }], cancelled).groups.at(-1).colour;
  expect(leastStep([...GROUP_COLOURS, others])).toBeGreaterThan(15);
});

test('scenarios differ by the paths that --set takes, and not by their names', () => {
  const a = { name: 'a', seed: 1, cluster: { workers: [{ name: 'x', count: 2 }] }, faults: [] };
  const b = { name: 'b', seed: 1, cluster: { workers: [{ name: 'y', count: 2 }] }, faults: [{ kind: 'crash' }] };
  expect(scenarioChanges(a, b)).toEqual([
    { path: 'cluster.workers.0.name', a: 'x', b: 'y' },
    { path: 'faults.0', a: undefined, b: { kind: 'crash' } },
  ]);
});
