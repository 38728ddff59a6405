import { escapeControls } from '../../../input/quote.js';
import { counted, formatCount, listSome } from '../../../input/text/quantities.js';
import { table } from '../../../input/text/text-layout.js';
import { describeError } from '../../../run/output/import-report.js';
import { formatSeconds } from '../../../run/output/run-report.js';
import type { Prediction, SiteCalibration } from './calibration.js';
import type { Caps } from './user-limits.js';

const MOST_USERS_SHOWN = 6;
const MODEL_NAMES: Readonly<Record<Prediction['model'], string>> = {
  plain: 'nothing inferred',
  forecast: 'limits and outages of the first half',
  hindsight: "those limits, and the second half's outages",
};

function describeCaps({ jobs, cores }: Caps): string {
  const parts = [...(jobs === null ? [] : [counted(jobs, 'job')]), ...(cores === null ? [] : [counted(cores, 'core')])];
  return parts.join(' and ') || 'no limit';
}

function inferredRows({ cores, outages, limits }: SiteCalibration): string[][] {
  const seconds = outages.reduce((sum, each) => sum + ((each.toSeconds - each.fromSeconds) * each.cores) / cores, 0);
  const planned = outages.filter((each) => each.planned).length;
  const own = Object.entries(limits.users).map(([user, caps]) => `${escapeControls(user)} (${describeCaps(caps)})`);
  return [
    ['Machine', counted(cores, 'core')],
    [
      'Outages',
      outages.length === 0
        ? 'none'
        : `${formatCount(outages.length)}, of which ${formatCount(planned)} planned, as much as ${formatSeconds(seconds)} of the whole machine`,
    ],
    ['Each user', describeCaps(limits.usual)],
    ...(own.length === 0 ? [] : [['But for', listSome(own, MOST_USERS_SHOWN)]]),
  ];
}

/** An inferred site for a person to read. */
export function siteCalibrationLines(calibration: SiteCalibration): string[] {
  const { secondHalf, predictions } = calibration;
  const { meanWaitSeconds: mean, p95WaitSeconds: p95 } = secondHalf.recorded;
  const rows = predictions.map(({ model, meanWaitSeconds, p95WaitSeconds }) => [
    MODEL_NAMES[model],
    formatSeconds(meanWaitSeconds),
    describeError(meanWaitSeconds, mean),
    formatSeconds(p95WaitSeconds),
    describeError(p95WaitSeconds, p95),
  ]);
  return [
    'Inferred from the whole log:',
    ...table(inferredRows(calibration), '  '),
    '',
    `Predicted for its second half, the ${counted(secondHalf.tasks, 'job')} from ${formatSeconds(secondHalf.fromSeconds)} on:`,
    ...table(
      [
        ['with', 'mean wait', 'error', '95th percentile', 'error'],
        ...rows,
        ['recorded', formatSeconds(mean), '', formatSeconds(p95), ''],
      ],
      '  ',
    ),
    '',
  ];
}
