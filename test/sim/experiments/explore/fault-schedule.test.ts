import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  DRAWN_KINDS,
  drawFaultSchedule,
  parseKinds,
} from '../../../../sim/experiments/explore/schedule/draw-schedule.js';
import { timeText } from '../../../../sim/experiments/explore/schedule/times.js';
import { parseTimeUs } from '../../../../sim/input/units.js';
import { folderWith } from '../../../support/cli.js';
import { explorerOf, seedsTo } from '../../../support/search.js';

const { space } = explorerOf('mixed').explorer;
const schedules = seedsTo(500).map((seed) => drawFaultSchedule(space, DRAWN_KINDS, seed));

test('every kind is drawn, and most seeds leave it off', () => {
  for (const kind of DRAWN_KINDS) {
    const share =
      schedules.filter((schedule) => schedule.some((fault) => fault.kind === kind)).length / schedules.length;
    expect(share, kind).toBeGreaterThan(0.1);
    expect(share, kind).toBeLessThan(0.5);
  }
});

test('what takes workers away for good takes one at a time, and one always stays', () => {
  const lostCounts = schedules.map((schedule) => {
    const ends = (fault) =>
      'for' in fault || 'nth' in fault || ['reset', 'resubmit', 'cancel', 'shutdown'].includes(fault.kind);
    const takesWorker = ({ kind }) => !['latency', 'bandwidth', 'fail-tasks'].includes(kind);
    const lost = schedule
      .filter((fault) => !ends(fault) && takesWorker(fault))
      .map((fault) => fault.worker ?? fault.link);
    expect(space.workers).toEqual(expect.arrayContaining(lost));
    return lost.length;
  });
  expect([...new Set(lostCounts)].sort()).toEqual([0, 1, 2, 3]);
});

test.for([
  ['10ms', 0.1],
  ['1d', 864_000],
])('faults fall within a run of ten tasks of %s', ([duration, lengthSeconds]) => {
  const folder = folderWith({ cluster: { workers: [{}] }, workload: [{ bag: { count: 10, duration, at: 5000 } }] });
  const explorer = explorerOf(join(folder, 's.json'), { kinds: ['crash'] });
  const faults = seedsTo(200).flatMap((seed) => explorer.documentFor(seed).faults);
  const offsets = faults.filter(({ at }) => at).map(({ at }) => (parseTimeUs(at) / 1e6 - 5000) / lengthSeconds);
  expect(Math.min(...offsets)).toBeGreaterThanOrEqual(0);
  expect(Math.max(...offsets)).toBeLessThan(2.01);
  expect(new Set(offsets).size).toBeGreaterThan(30);
  expect(Math.max(...faults.filter(({ on }) => on).map(({ on }) => on.nth))).toBe(10);
});

test('only the kinds that are asked for are drawn', () => {
  const faults = seedsTo(100).flatMap((seed) => drawFaultSchedule(space, parseKinds('drop, crash'), seed));
  expect(new Set(faults.map(({ kind }) => kind))).toEqual(new Set(['crash', 'drop']));
  expect(drawFaultSchedule(space, parseKinds('none'), 1)).toEqual([]);
  expect(() => parseKinds('crash,dorp')).toThrow(/"dorp".*"drop"/s);
});

test.for([
  [0, '0s'],
  [7, '7us'],
  [12_345, '12.3ms'],
  [999_999, '1s'],
  [86_412_345_678, '86400s'],
])('%d us is written %s', ([timeUs, text]) => {
  expect(timeText(timeUs)).toBe(text);
});
