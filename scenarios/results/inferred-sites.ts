import { formatCount, formatNumber } from '../../sim/input/text/quantities.js';
import { logName } from './archive-logs.js';
import { commands, lines, signedPercent, table } from './markdown.js';
import type { Page, Publication, Sources } from './publication.js';

const FILES = ['KTH-SP2-1996-2.1-cln.swf.gz', 'CTC-SP2-1996-3.1-cln.swf.gz', 'SDSC-BLUE-2000-4.2-cln.swf.gz'];
const MODELS = ['plain', 'forecast', 'hindsight'] as const;

type Figures =
  'jobs' | 'outages' | 'limited_users' | `${(typeof MODELS)[number] | 'recorded'}_${'mean' | 'p95'}_wait_s`;

function measure(sources: Sources, file: string): Record<Figures, number> {
  const { secondHalf, predictions, outages, limits } = sources.calibrateSite(sources.publicPath(`swf/${file}`));
  const waits = [{ model: 'recorded', ...secondHalf.recorded }, ...predictions].flatMap((each) => [
    [`${each.model}_mean_wait_s`, each.meanWaitSeconds],
    [`${each.model}_p95_wait_s`, each.p95WaitSeconds],
  ]);
  const counts = { jobs: secondHalf.tasks, outages: outages.length, limited_users: Object.keys(limits.users).length };
  return { ...counts, ...Object.fromEntries(waits) };
}

export const inferredSites: Publication = {
  name: 'inferred-sites',
  title: 'Sites inferred from their logs',
  method:
    '`calibrate` infers outages and limits on users from the first half of three archive logs, and predicts the second',
  basis: 'Fitted to the first halves; the second halves predicted',
  needsPublicData: true,
  make(sources: Sources): Page {
    const logs = sources.costlyRows({
      name: 'inferred-sites',
      checkEvery: FILES.length,
      jobs: FILES.map((file) => ({ file })),
      measure: ({ file }) => measure(sources, file),
    });
    const errors = (figure: 'mean' | 'p95'): string =>
      table(
        ['Log', 'Jobs', 'Recorded (s)', 'Nothing inferred', 'Forecast', 'With hindsight'],
        logs.map((log) => {
          const recorded = log[`recorded_${figure}_wait_s`];
          const simulated = MODELS.map((model) => signedPercent(log[`${model}_${figure}_wait_s`] / recorded - 1));
          return [logName(log.file), formatCount(log.jobs), formatNumber(recorded), ...simulated];
        }),
      );
    return {
      blocks: [
        'The error in the mean wait of the jobs that were submitted in the second half of each log:',
        errors('mean'),
        'The error in their 95th percentile:',
        errors('p95'),
        lines(
          '**Forecast** knows only the first half: its limits, and its outages repeated. **With hindsight** has the same limits',
          "and the second half's own outages, which are read from its recorded starts, so it is no prediction. Each is one run,",
          'under seed 1. The method was settled on first halves alone, those of KTH-SP2 and CTC-SP2.',
        ),
        '## Inferred from each whole log',
        table(
          ['Log', 'Outages', 'Users with limits of their own'],
          logs.map((log) => [logName(log.file), formatCount(log.outages), formatCount(log.limited_users)]),
        ),
        '## Repeating it',
        commands(`calibrate ${FILES[0]}`),
        'The check repeats the first row of [inferred-sites.csv](inferred-sites.csv).',
      ],
    };
  },
};
