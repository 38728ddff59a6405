import { formatNumber } from '../../sim/input/text/quantities.js';
import { Simulation } from '../../sim/run/simulation.js';
import { logName } from './archive-logs.js';
import { commands, lines, signedPercent, table } from './markdown.js';
import type { Page, Publication, Sources } from './publication.js';

/** From the experiments in the repository jad-darrous/predictsim, at commit 174c453. */
const PUBLISHED = [
  { file: 'KTH-SP2-1996-2.1-cln.swf.gz', queue: 'sjbf', estimates: 'logged', published: 69.41 },
  { file: 'KTH-SP2-1996-2.1-cln.swf.gz', queue: 'easy', estimates: 'perfect', published: 71.72 },
  { file: 'KTH-SP2-1996-2.1-cln.swf.gz', queue: 'sjbf', estimates: 'perfect', published: 49.85 },
  { file: 'CTC-SP2-1996-3.1-cln.swf.gz', queue: 'sjbf', estimates: 'logged', published: 30.04 },
  { file: 'CTC-SP2-1996-3.1-cln.swf.gz', queue: 'easy', estimates: 'perfect', published: 37.17 },
  { file: 'CTC-SP2-1996-3.1-cln.swf.gz', queue: 'sjbf', estimates: 'perfect', published: 17.57 },
];

export const estimates: Publication = {
  name: 'estimates',
  title: 'Shortest-job backfilling and perfect estimates',
  method:
    'KTH-SP2 and CTC-SP2 under `sjbf` and with `estimates: perfect`, beside the figures that predictsim publishes',
  basis: 'Predicted: nothing is fitted',
  needsPublicData: true,
  make(sources: Sources): Page {
    const runs = sources.costlyRows({
      name: 'estimates',
      checkEvery: 1,
      jobs: PUBLISHED,
      measure: ({ file, queue, estimates: kind }) => {
        const set = [`scheduler.queue=${queue}`, `workload.0.estimates=${kind}`];
        const { metrics } = new Simulation(sources.scenario(sources.publicPath(`swf/${file}`), { set })).result();
        return { mean_bounded_slowdown: metrics.meanBoundedSlowdown, mean_response_s: metrics.meanResponseSeconds };
      },
    });
    const rows = runs.map((run) => [
      logName(run.file),
      `\`${run.queue}\``,
      run.estimates,
      formatNumber(run.mean_response_s),
      run.mean_bounded_slowdown.toFixed(2),
      run.published,
      signedPercent(run.mean_bounded_slowdown / run.published - 1),
    ]);
    return {
      blocks: [
        table(
          ['Log', 'Queue', 'Estimates', 'Mean response time (s)', 'Mean bounded slowdown', 'Published', 'Difference'],
          rows,
        ),
        lines(
          'The published slowdowns are from the experiments in the repository jad-darrous/predictsim, at commit 174c453. They',
          'cover 28,481 jobs of KTH-SP2 and 77,199 of CTC-SP2, where [our cleaning](archive-logs.md) keeps 28,467 and 77,205.',
        ),
        '## Repeating it',
        commands('run KTH-SP2-1996-2.1-cln.swf.gz --set scheduler.queue=sjbf --set workload.0.estimates=perfect'),
      ],
    };
  },
};
