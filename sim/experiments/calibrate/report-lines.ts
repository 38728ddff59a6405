import { counted, listSome } from '../../input/text/quantities.js';
import { table, wrap } from '../../input/text/text-layout.js';
import type { Calibration, Prediction } from './calibration.js';

const INDENT = '  ';
const LARGE_ERROR = 0.2;

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

function predictionCells({ makespanSeconds, error }: Prediction): string[] {
  return [`${makespanSeconds.toFixed(2)} s`, `${error < 0 ? '' : '+'}${percent(error)}`];
}

const VALIDATIONS: Readonly<Record<Calibration['validation'], string>> = {
  'leave-one-out': 'Each run is predicted from a fit to the other runs. "before" has no overheads.',
  'in-sample':
    'There is only one run, so "after" is on the run that was fitted, and says nothing of any other. ' +
    'Give two or more to get the error of a prediction. "before" has no overheads.',
};

function doubts({ runs }: Calibration): string[] {
  const names = runs.filter(({ after }) => Math.abs(after.error) > LARGE_ERROR).map(({ name }) => name);
  const doubt =
    `These overheads do not explain the makespan of ${listSome(names, 3)}. Failures, a loaded host or tasks of ` +
    'another kind may have set it; "clustersim analyze" shows the failures in a log.';
  return names.length === 0 ? [] : wrap(doubt);
}

export function calibrationReport(calibration: Calibration): string[] {
  const { fitted, undetermined, runs, meanError, worstError } = calibration;
  const values = fitted.map(({ key, value, samples }) => [key, String(value), counted(samples, 'sample')]);
  const gaps = undetermined.map(({ key, cause }) => [key, cause]);
  const makespans = [
    ['run', 'recorded', 'before', '', 'after', ''],
    ...runs.map(({ name, makespanSeconds, before, after }) => [
      name,
      `${makespanSeconds.toFixed(2)} s`,
      ...predictionCells(before),
      ...predictionCells(after),
    ]),
    ['mean error', '', '', percent(meanError.before), '', percent(meanError.after)],
    ['worst error', '', '', percent(worstError.before), '', percent(worstError.after)],
  ];
  return [
    `Costs, fitted to ${counted(runs.length, 'run')}:`,
    ...table(values, INDENT),
    ...(gaps.length === 0 ? [] : ['', 'Not determined, and left out:', ...table(gaps, INDENT)]),
    '',
    'Makespans:',
    ...table(runs.length === 1 ? makespans.slice(0, 2) : makespans, INDENT),
    '',
    ...wrap(VALIDATIONS[calibration.validation]),
    ...doubts(calibration),
  ];
}
