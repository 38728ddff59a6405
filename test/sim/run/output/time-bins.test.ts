import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TimeBins } from '../../../../sim/run/output/time-bins.js';

test('bins tile the run, and their means equal the overlap of each interval, at any time scale', () => {
  const intervals = fc
    .constantFrom(10, 5000, 1e7, 3e14)
    .chain((max) => fc.array(fc.tuple(fc.integer({ min: 0, max }), fc.integer({ min: 1, max })), { minLength: 1 }));
  fc.assert(
    fc.property(intervals, fc.nat(), fc.integer({ min: 1, max: 300 }), (pairs, originUs, maxBins) => {
      const spans = pairs.map(([offset, length]) => [originUs + offset, originUs + offset + length]);
      const series = new TimeBins(2);
      series.begin(originUs);
      for (const [start, end] of spans) {
        series.change(0, start, 1);
        series.change(0, end, -1);
        series.change(1, end, 1);
      }
      const endUs = Math.max(...spans.map(([, end]) => end));
      const bins = series.cut(endUs, maxBins);

      expect(bins.length).toBeLessThanOrEqual(maxBins);
      expect([...bins.map((bin) => bin.startUs), endUs]).toEqual([originUs, ...bins.map((bin) => bin.endUs)]);
      for (const bin of bins) {
        const overlaps = spans.map(([start, end]) =>
          Math.max(0, Math.min(end, bin.endUs) - Math.max(start, bin.startUs)),
        );
        const ended = spans.filter(([, end]) => end >= bin.startUs && (end < bin.endUs || bin === bins.at(-1)));
        expect(bin.means[0]).toBeCloseTo(overlaps.reduce((a, b) => a + b) / (bin.endUs - bin.startUs), 6);
        expect(bin.changes[1]).toBe(ended.length);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('a run that takes no time has one bin, and a run with no change has none', () => {
  const series = new TimeBins(1);
  expect(series.cut(0, 10)).toEqual([]);
  series.change(0, 5, 3);
  expect(series.cut(5, 10)).toEqual([{ startUs: 5, endUs: 5, changes: [3], means: [0] }]);
});
