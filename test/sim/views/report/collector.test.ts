import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { renderSvg } from '../../../../sim/views/charts/render.js';
import { seriesOfSteps, stepsIn } from '../../../../sim/views/charts/series.js';
import { replayStory } from '../../../../sim/views/playground/play.js';
import { drawChart, everyChart } from '../../../../sim/views/report/run-figures.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { listed, workers } from '../../../support/runs.js';
import { bundledCase, collect } from './support.js';

const FRAME = { widthPx: 660, isTitled: true };
const collectFrom = (document) => collect(scenarioFromData({ version: 1, ...document }));
const everyFigure = (runs) => everyChart(runs).map((chart) => drawChart(chart, runs, FRAME));
const figure = (runs, name, window = undefined) =>
  drawChart(
    everyChart(runs).find((chart) => chart.name === name),
    runs,
    FRAME,
    { window },
  );
const area = (rows, column) => rows.reduce((sum, row) => sum + row[column] * (row.end_s - row.start_s), 0);

test('the path, the waits, the cores and the link are those worked out by hand', () => {
  // One core: a runs 0 to 2, b 2 to 7, and c, which needs both, 7 to 8.
  const tasks = listed({ id: 'a', duration: 2 }, { id: 'b', duration: 5 }, { id: 'c', duration: 1, after: ['a', 'b'] });
  const { data } = collectFrom({ cluster: workers(1), workload: tasks });
  expect(
    figure([data], 'critical-path').rows.map(({ task, phase, start_s, end_s }) => [task, phase, start_s, end_s]),
  ).toEqual([
    ['b', 'waiting to start', 0, 2],
    ['b', 'running', 2, 7],
    ['c', 'running', 7, 8],
  ]);
  expect(data.waits.points).toEqual([
    { waitUs: 0, percent: 66.667 },
    { waitUs: 2e6, percent: 100 },
  ]);

  const returning = listed(
    { id: 'a', duration: 2, outputs: [{ name: 'f', size: '3MB' }] },
    { id: 'b', duration: 1, inputs: ['f'], requires: ['far'] },
  );
  const cluster = {
    workers: [
      { name: 'x', cores: 2 },
      { name: 'y', cores: 3, features: ['far'] },
    ],
    network: { bandwidth: '1MB/s' },
  };
  const moved = collectFrom({ cluster, workload: returning, faults: [{ kind: 'crash', worker: 'x0', at: 5.5 }] }).data;
  const busy = figure([moved], 'links').rows.filter((row) => row.series.startsWith('y0 in') && row.bytes_per_s > 0);
  expect([busy[0].start_s, busy.at(-1).end_s]).toEqual([2, 5]);
  expect(area(busy, 'bytes_per_s')).toBeCloseTo(3e6, -2);
  const cores = figure([moved], 'utilization').rows;
  expect(
    area(
      cores.filter((row) => row.series === 'computing'),
      'cores',
    ),
  ).toBeCloseTo(3, 3);
  expect(
    area(
      cores.filter((row) => row.series !== 'computing'),
      'cores',
    ),
  ).toBeCloseTo(2 * 5.5 + 3 * 6, 3);
});

test("a long path is summed with no time lost, and the manager's load adds up to its busy time", () => {
  const chain = Array.from({ length: 100 }, (_, n) => ({
    id: `t${n}`,
    duration: 1,
    after: n === 0 ? [] : [`t${n - 1}`],
  }));
  const { data, result } = collectFrom({
    cluster: workers(2),
    workload: listed(...chain),
    costs: { steps: { dispatch: '100ms' } },
  });
  const path = figure([data], 'critical-path');
  expect(path.notes.join(' ')).toMatch(/100 tasks in 110 s.*Aggregated/);
  expect(path.rows.at(-1)).toMatchObject({ task: 't99', end_s: result.makespanSeconds });
  expect(area(figure([data], 'manager-load').rows, 'percent') / 100).toBeCloseTo(result.metrics.managerBusySeconds, 2);
  expect(area(figure([data], 'throughput').rows, 'tasks_per_s')).toBeCloseTo(100, 1);
});

test('a loop gets its states, its counts, a cycle, and the same stories as explain tells', () => {
  const scenario = bundledCase('stuck-task-loop');
  const { data, result } = collect(scenario);
  const back = data.moves.find(({ from, to }) => from === TaskState.WAITING_RETRIEVAL && to === TaskState.READY);
  expect(back.count).toBe(result.metrics.forsakenAttempts);
  expect(
    figure([data], 'states')
      .rows.filter((row) => row.on_cycle === 'true')
      .map((row) => row.from),
  ).toEqual(['READY', 'RUNNING', 'WAITING_RETRIEVAL']);
  const [sent, answer] = data.lastCycle.steps.filter(({ from, to }) => from !== to);
  expect([sent.from, answer.from, answer.to]).toEqual(['manager', sent.to, 'manager']);
  expect(answer.text).toContain('an input was missing');
  expect(data.stories[0].task).toBe(result.findings[0].tasks[0]);
  expect(data.stories).toHaveLength(result.tasks.total + result.metrics.recoveryTasks);
  for (const { task, lines, standing } of [...data.stories.slice(0, 3), data.stories.at(-1)]) {
    const told = replayStory(scenario, task);
    expect([lines.map(({ text }) => text), standing]).toEqual([told.lines.map(({ text }) => text), told.standing]);
  }
  expect(JSON.parse(JSON.stringify(data))).toEqual(data);
});

test("a stalled run's axis stops soon after its last move, and every chart over time says so", () => {
  const { data, result } = collect(bundledCase('lost-completion'));
  expect(result.makespanSeconds).toBeLessThan(500);
  expect(data.endUs).toBeLessThan(500e6);
  for (const name of ['timeline', 'throughput', 'queue', 'utilization']) {
    expect(figure([data], name).notes.join()).toMatch(/No task moves from .* until the run ends, at 24/);
  }
});

test('attempts that outlive their cancel are drawn as such, beside the cancel', () => {
  const { data, result } = collect(bundledCase('cancel-race'));
  const { rows } = figure([data], 'timeline');
  const outlivers = rows.filter((row) => row.what === 'outlived its cancel').map((row) => row.task);
  expect(outlivers.sort()).toEqual(result.findings[0].tasks.toSorted());
  expect(rows.filter((row) => row.what === 'a client cancels')).toHaveLength(1);
});

test('two runs share their scales, and runs of no time or no start still draw', async () => {
  const bag = (count, duration) =>
    collectFrom({ cluster: workers(count), workload: [{ bag: { count: 8, duration } }] }).data;
  const [left, right] = figure([bag(1, 1), bag(8, 1)], 'utilization').spec.concat.map(({ encoding }) => encoding);
  expect([left.x.scale.domain, left.y.scale.domain]).toEqual([
    [0, 8],
    [0, 8],
  ]);
  expect(right).toEqual(left);

  const dead = collectFrom({
    cluster: workers(1),
    workload: listed({ id: 'a', duration: 1, at: 1 }),
    faults: [{ kind: 'crash', worker: 'all', at: 0 }],
  });
  for (const { spec, notes } of [bag(1, 0), dead.data].flatMap((data) => everyFigure([data]))) {
    expect(notes + (await renderSvg(spec))).not.toMatch(/NaN|undefined|Infinity/);
  }
});

test('however a series is cut into steps, its area stays the same', () => {
  const levels = fc.array(fc.tuple(fc.nat(1e9), fc.nat(1e9), fc.integer({ min: 1, max: 99 })), { maxLength: 9 });
  fc.assert(
    fc.property(levels, fc.integer({ min: 1, max: 400 }), (drawn, maxSteps) => {
      const steps = drawn.map(([startUs, lengthUs, value]) => ({ startUs, endUs: startUs + lengthUs, value }));
      const window = { startUs: 0, endUs: 2e9 + maxSteps };
      const areaOf = (list) => list.reduce((sum, { startUs, endUs, value }) => sum + (endUs - startUs) * value, 0);
      const cut = stepsIn(seriesOfSteps(steps, window), window, maxSteps);
      expect(cut.length).toBeLessThanOrEqual(maxSteps + 1);
      expect(Math.abs(areaOf(cut) - areaOf(steps))).toBeLessThanOrEqual(1e-4 * areaOf(steps) + 10);
    }),
    { seed: 1, numRuns: 25 },
  );
});
