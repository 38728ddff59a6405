import { escapeControls } from '../../input/quote.js';
import { counted, formatCount, formatNumber, listSome } from '../../input/text/quantities.js';
import { describeError } from '../../run/output/import-report.js';
import { unitOf } from './goal.js';
import {
  type Baseline,
  type BaselineFigure,
  type BaselineReplay,
  isContradicted,
  lacksWork,
  type Machine,
  type PlanReport,
} from './report.js';

const MACHINE_ORIGINS: Readonly<Record<Machine['from'], string>> = {
  log: 'which the log states',
  site: "which the site's files state",
  scenario: 'which the scenario states',
  peak: 'enough for the most that its jobs held at once',
};

const MOST_SETTINGS = 8;
const LEFT_OUT_ADVICE =
  'Export again once the queued jobs have run, mend the records, or choose another period by workload.0.window. To plan for the rest alone, add --baseline ignore.';

function describeFigure({ metric, simulated, margin, recorded }: BaselineFigure): string {
  const amount = (figure: number): string => `${formatNumber(figure)}${unitOf(metric) === 'seconds' ? ' s' : ''}`;
  return `${escapeControls(metric)} is ${amount(simulated)}${margin ? ` ± ${amount(margin)}` : ''} simulated and ${amount(recorded)} recorded (${describeError(simulated, recorded)})`;
}

export function describeReplay({ logs, machine, unmodelled, problem, figures }: BaselineReplay): string {
  const size = `${counted(machine.cores, 'core')}${machine.workers > 1 ? ` in ${counted(machine.workers, 'worker')}` : ''}`;
  const outcome = problem === null ? figures.map(describeFigure).join('; ') : `nothing to compare, since ${problem}`;
  const omitted =
    unmodelled.length === 0 ? '' : ` Not modelled: ${escapeControls(listSome(unmodelled, MOST_SETTINGS))}.`;
  return `${escapeControls(logs.join(', '))} on ${size}, ${MACHINE_ORIGINS[machine.from]}: ${outcome.replace(/\.$/, '')}.${omitted}`;
}

function thingsToTry({ replays }: Baseline, path: string): string[] {
  const failed = replays.filter(({ reproduced }) => !reproduced);
  const hasSite = failed.some(({ machine }) => machine.from === 'site');
  const today = path.startsWith('cluster.') ? `, or give today's value with --set ${escapeControls(path)}=VALUE` : '';
  const suggestions: [applies: boolean, text: string][] = [
    [
      failed.some(({ machine }) => machine.from === 'scenario' || machine.from === 'peak'),
      `Describe the machine that ran the log under "cluster" in a scenario${today}.`,
    ],
    [
      failed.some(({ machine }) => machine.from === 'log'),
      'If jobs could not use the whole machine, give an SWF log its usable size with --set workload.0.options.machineCores=N.',
    ],
    [
      hasSite,
      'Check that the site\'s files are those of the log\'s period, with its reservations and events. The wait tables of "clustersim run" show where the replay departs.',
    ],
    [
      !hasSite,
      'Model the site\'s scheduler: with --site for Slurm, with "clustersim calibrate" for a log with no configuration, or by a profile or scheduler.queue.',
    ],
    [true, 'Choose a period with no outage or reservation by workload.0.window, and give it a --warm-up.'],
    [true, "To study the policy itself, and not this site, add --baseline ignore. It gives the model's answer."],
  ];
  return suggestions.filter(([applies]) => applies).map(([, text]) => text);
}

export function leftOutRows(report: PlanReport): string[][] {
  const { imports = [], share = 0 } = report.leftOut ?? {};
  const listed = (verb: string, counts: Readonly<Record<string, number>>): string[] =>
    Object.entries(counts).map(([reason, count]) => `${verb} ${formatCount(count)}: ${escapeControls(reason)}.`);
  const sentences = [
    ...imports.flatMap(({ dropped, changed }) => [...listed('Dropped', dropped), ...listed('Changed', changed)]),
    ...(share > 0 ? [`That leaves out ${formatNumber(100 * share)}% of the work.`] : []),
    ...(lacksWork(report) ? [LEFT_OUT_ADVICE] : []),
  ];
  return sentences.map((text, position) => [position === 0 ? 'Import' : '', text]);
}

export function baselineRows(report: PlanReport): string[][] {
  const { baseline, path } = report;
  if (baseline === null) {
    return [];
  }
  const passed = lacksWork(report) ? 'Covers only the jobs that were kept' : 'Close enough for these goals';
  const rows = baseline.replays.map((replay) => [
    'Baseline',
    `${replay.reproduced ? passed : 'Not reproduced'}. ${describeReplay(replay)}`,
  ]);
  const tries = isContradicted(report) ? thingsToTry(baseline, path) : [];
  return [...rows, ...tries.map((text, position) => [position === 0 ? 'What to try' : '', text])];
}
