import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FAULT_PHASES, RecordKind, reasonCode } from '../../../../sim/trace/record.js';
import { packCores } from '../../../../sim/views/charts/core-packing.js';
import { renderSvg } from '../../../../sim/views/charts/render.js';
import { timeAxis } from '../../../../sim/views/charts/time-axis.js';
import { Timeline } from '../../../../sim/views/charts/timeline.js';
import { timelineFigure } from '../../../../sim/views/charts/timeline-chart.js';
import { Activity } from '../../../../sim/views/charts/timeline-data.js';
import { timelinePicture } from '../../../../sim/views/charts/timeline-window.js';
import { MANAGER } from '../../../../src/protocol/ids.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { handRun, NAMES, SECOND } from '../../run/output/hand-trace.js';

const { READY, RUNNING, WAITING_RETRIEVAL } = TaskState;

function watched(sizes, options = {}) {
  const run = handRun(sizes);
  const timeline = new Timeline(run, options);
  run.at(0, RecordKind.Submitted, { task: 0 });
  function attempt(id, host, { sent, start, end, reason, cores = 1 }) {
    const ids = { task: id, id, host };
    run.at(sent, RecordKind.Move, { ...ids, detail: READY, code: RUNNING });
    if (start !== undefined) {
      run.at(start, RecordKind.ProcessStarted, { ...ids, value: cores });
    }
    if (end !== undefined) {
      const kind = start === undefined ? RecordKind.Move : RecordKind.ProcessEnded;
      run.at(end, kind, { ...ids, detail: RUNNING, code: WAITING_RETRIEVAL, reason: reasonCode(reason) });
    }
  }
  return { run, timeline, attempt };
}

const seconds = (from, to) => ({ startUs: from * SECOND, endUs: to * SECOND });

function figureOf(timeline, end) {
  const run = { label: 'drawn', notes: [], gauges: [], timeline, ...seconds(0, end) };
  return timelineFigure([run], timeAxis('Time', run), { widthPx: 800, isTitled: true });
}

test('waits, outcomes, forsaken and hung attempts are each drawn as what they were', async () => {
  const { timeline, attempt } = watched({ workerCount: 9 });
  attempt(0, 2, { sent: 0, start: 1, end: 3, reason: 'success' });
  attempt(1, 2, { sent: 2, start: 2, end: 4, reason: 'task-failed', cores: 3 });
  attempt(2, 5, { sent: 4, end: 6, reason: 'input-missing' });
  attempt(3, 5, { sent: 7 });
  const data = timeline.finish(10 * SECOND, []);
  const picture = timelinePicture(data, seconds(0, 10), 700);

  expect(picture.bars.map((bar) => [Activity[bar.activity], bar.startUs / SECOND, bar.endUs / SECOND])).toEqual([
    ['Waiting', 0, 1],
    ['Succeeded', 1, 3],
    ['Failed', 2, 4],
    ['Waiting', 4, 6],
    ['Waiting', 7, 10],
  ]);
  expect(picture).toMatchObject({ rowLabels: ['w2', 'w5'], peakCores: 4, crosses: [{ timeUs: 6 * SECOND }] });
  const svg = await renderSvg(figureOf(data, 10).spec);
  expect(svg).toContain('Time (s)');
  expect(svg).toMatch(
    /role-legend-symbol[^>]*><path[^>]* stroke="#000000"[^>]*><\/g><g[^>]*><text[^>]*>given back unstarted/,
  );
  expect(svg).not.toContain('Aggregated');
});

test.each([
  ['were all kept', 10_000],
  ['were too many to keep', 100],
])(
  'many attempts that %s are summed with no core time lost, and a task with a finding still shows',
  async (_, mostKept) => {
    const { timeline, attempt } = watched({ workerCount: 100 }, { mostKept, featured: new Set([4321]) });
    for (let id = 0; id < 5000; id++) {
      const sent = Math.floor(id / 100) * 2;
      attempt(id, id % 100, { sent, start: sent, end: sent + 1.5, reason: 'success', cores: 2 });
    }
    attempt(5000, 0, { sent: 99, end: 99, reason: 'input-missing' });
    const data = timeline.finish(100 * SECOND, [{ tasks: [NAMES.task(4321)], details: {} }]);
    const picture = timelinePicture(data, seconds(0, 100), 700);

    const area = picture.sums.reduce((sum, bar) => sum + (bar.high - bar.low) * (bar.endUs - bar.startUs), 0);
    expect(area / SECOND).toBeCloseTo(5000 * 1.5 * 2, 0);
    expect(picture.crosses).toHaveLength(1);
    expect(picture.bars).toMatchObject([{ task: NAMES.task(4321), ...seconds(86, 87.5) }]);
    expect(await renderSvg(figureOf(data, 100).spec)).toMatch(/Aggregated: [^<]* 5,001 attempts/);
    expect(timelinePicture(data, seconds(10.5, 13), 700).bars).toHaveLength(mostKept > 5000 ? 200 : 0);
  },
);

test('attempts that overlap in time never share a core, and no more cores are drawn than were held', () => {
  const attempts = fc.array(fc.tuple(fc.nat(30), fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 5 })));
  fc.assert(
    fc.property(attempts, (drawn) => {
      const packed = packCores(drawn.map(([sentUs, lengthUs, cores]) => ({ sentUs, endUs: sentUs + lengthUs, cores })));
      const loads = Array.from({ length: 40 }, (_, now) => {
        const live = packed.filter(([{ sentUs, endUs }]) => sentUs <= now && now < endUs);
        const cores = live.flatMap(([, ranges]) =>
          ranges.flatMap(({ low, high }) => Array.from({ length: high - low }, (_, core) => low + core)),
        );
        expect(new Set(cores).size).toBe(live.reduce((sum, [attempt]) => sum + attempt.cores, 0));
        return cores.length;
      });
      expect(Math.max(0, ...packed.flatMap(([, ranges]) => ranges.map(({ high }) => high)))).toBe(Math.max(...loads));
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("a worker's name stays text", async () => {
  const { timeline, attempt } = watched({ names: { ...NAMES, host: () => '<b>"&\'\\' } });
  attempt(0, 0, { sent: 0, start: 0, end: 1, reason: 'success' });
  const svg = await renderSvg(figureOf(timeline.finish(SECOND, []), 1).spec);
  expect(svg).toContain('>&lt;b&gt;"&amp;\'\\</text>');
  expect(svg).not.toContain('<b>');
});

test("faults are marked in their workers' rows, and a flood of hits is cut short with a note", () => {
  const { run, timeline, attempt } = watched({ workerCount: 9 });
  const fault = (at, phase, fields) =>
    run.at(at, RecordKind.Fault, { code: 0, detail: FAULT_PHASES.indexOf(phase), ...fields });
  attempt(0, 2, { sent: 0, start: 0, end: 1, reason: 'success' });
  fault(2, 'began', { host: 5 });
  fault(3, 'began', {});
  for (let hit = 0; hit < 5000; hit++) {
    fault(4, 'hit', { host: MANAGER, peer: 2 });
  }
  fault(5, 'ended', { host: 5 });
  const { spec, notes } = figureOf(timeline.finish(10 * SECOND, []), 10);

  const marks = spec.concat[0].layer.flatMap((layer) => layer.data.values).filter((mark) => mark.symbol);
  expect([...new Set(marks.map(({ symbol, height }) => `${symbol} ${height}`))]).toEqual([
    'a fault begins 1.5',
    'a fault begins 0',
    'a fault hits 0.5',
    'a fault ends 1.5',
  ]);
  expect(marks).toHaveLength(4);
  expect(notes.join()).toContain('4,003 of 5,003');
});
