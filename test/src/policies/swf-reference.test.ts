import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { archiveReplays, measureReplay } from '../../../scenarios/results/archive-logs.js';
import { publishedRowsIn } from '../../../sim/cli/results/files.js';
import { NodeSources } from '../../../sim/cli/results/sources.js';
import { Simulation } from '../../../sim/run/simulation.js';
import { describeWithPublicData, publicPath } from '../../support/public-data.js';

describeWithPublicData('logs of the Parallel Workloads Archive', () => {
  const { logs } = JSON.parse(readFileSync(publicPath('swf', 'index.json'), 'utf8'));
  const replays = archiveReplays(new NodeSources(publicPath()));

  test('KTH under conservative has the slowdown of an independent classical implementation', () => {
    const log = publicPath('swf', 'KTH-SP2-1996-2.1-cln.swf.gz');
    const scenario = new NodeSources(publicPath()).scenario(log, { set: ['scheduler.queue=conservative'] });
    expect(new Simulation(scenario).result().metrics.meanBoundedSlowdown).toBeCloseTo(89.0, 1);
  });

  // The check of results/ repeats these runs.
  test("sjbf and perfect estimates are within 0.5% of predictsim's six slowdowns", () => {
    const rows = publishedRowsIn('results')('estimates');
    const isClose = rows.map((row) => Math.abs(Number(row.mean_bounded_slowdown) / Number(row.published) - 1) <= 0.005);
    expect(isClose).toEqual(Array(6).fill(true));
  });

  test.each(replays)('$file under $queue on $cores cores: every start equals the reference', (replay) => {
    const measured = measureReplay(new NodeSources(publicPath()), replay);
    expect(measured).toMatchObject({ verdict: 'ok', starts_equal_reference: 'yes' });
    // The check of results/ leaves these runs to this test.
    expect(publishedRowsIn('results')('archive-logs'), 'Run "npm run results".').toContainEqual({
      ...replay,
      ...measured,
    });

    const { procs, publishedEasy } = logs.find(({ file }) => file === replay.file);
    if (replay.queue === 'easy' && replay.cores === procs && publishedEasy?.predictsim !== undefined) {
      const difference = measured.mean_bounded_slowdown / publishedEasy.predictsim.meanBsld - 1;
      expect(Math.abs(difference)).toBeLessThanOrEqual(0.025);
    }
  });
});
