import { counted, formatCount, formatNumber, listSome } from '../../input/text/quantities.js';
import { wrap } from '../../input/text/text-layout.js';
import type { Standing } from './comparison.js';
import { NONDETERMINISM } from './explorer.js';
import type { Shrinking } from './failure-case.js';
import type { FailureReport, SearchReport } from './report.js';
import type { Counts } from './tally.js';
import { judgedTooLittle, type Tally } from './tally.js';

/** Makes a line that the user can paste. `run` also gets the flags that a scenario file cannot hold. */
export type CommandLine = (command: 'run' | 'diff', words: readonly string[]) => string;

const SEEDS_SHOWN = 5;
const TOO_LITTLE_JUDGED =
  'Those runs reached a limit with work under way. Raise limits.time or limits.events if the scenario sets them; ' +
  'otherwise look for retries that go on for very long.';

const SHRINKING_LEADS: Readonly<Record<Shrinking, string>> = {
  finished: 'Shrunk to',
  'out-of-work': 'Shrinking reached its limit of work at',
  'timed-out': 'Shrinking ran out of time at',
  'not-tried': 'Not shrunk:',
  skipped: 'Not shrunk, since it does not repeat:',
};

const ORIGINS = {
  drawn: 'as written',
  varied: 'varied',
  miniature: 'in miniature',
  long: 'long',
  mutated: 'mutated from earlier runs',
  saved: 'from the saved corpus',
  replacing: 'in place of saved trials that do not fit the scenario and are dropped',
};

const STANDINGS: Readonly<Record<Standing, string>> = {
  alike: 'alike',
  slower: 'much slower',
  faster: 'much faster',
  'fails-more': 'with more failed tasks',
  'fails-less': 'with fewer failed tasks',
  unfinished: 'not compared',
};

function luckLines({ standings, failures }: SearchReport): string[] {
  const isLetOff = (kind: Standing): boolean =>
    (standings[kind] ?? 0) > 0 && !failures.some((failure) => failure.kind === kind);
  return isLetOff('slower') || isLetOff('fails-more')
    ? wrap('A worse run fails the search only if it is also worse in ten random orders of the workers.')
    : [];
}

function nextSteps({ cause, scenario, test }: FailureReport, commandLine: CommandLine): string[] {
  if (cause === NONDETERMINISM) {
    return [
      '  To see the first record at which two runs part:',
      `    ${commandLine('run', [scenario, '--out', 'first'])}`,
      `    ${commandLine('run', [scenario, '--out', 'second'])}`,
      `    ${commandLine('diff', ['first', 'second'])}`,
      '  If they never part, one run leaves state behind for the next: move it into the factory.',
    ];
  }
  return [`  Run it:    ${commandLine('run', [scenario])}`, ...(test === null ? [] : [`  Its test:  ${test}`])];
}

function failureLines(failure: FailureReport, { runs, reruns }: SearchReport, commandLine: CommandLine): string[] {
  const { cause, seeds, message, size, shrinking } = failure;
  const tried = cause === NONDETERMINISM ? `${counted(reruns, 'seed')} run twice` : counted(runs, 'seed');
  const share = cause === NONDETERMINISM ? '' : ` (${formatNumber(100 * failure.share)}%)`;
  const shown = listSome(seeds.slice(0, SEEDS_SHOWN).map(String), SEEDS_SHOWN, seeds.length);
  const parts = `${counted(size.tasks, 'task')}, ${counted(size.workers, 'worker')} and ${counted(size.faults, 'fault')}`;
  return [
    ...wrap(`${cause}, in ${formatCount(seeds.length)} of ${tried}${share}: ${shown}`),
    ...wrap(message, '  '),
    `  ${SHRINKING_LEADS[shrinking]} ${parts}.`,
    ...(failure.hung ? ['  The search ended here, since each hang takes a whole --scheduler-timeout.'] : []),
    ...nextSteps(failure, commandLine),
    '',
  ];
}

function verdictLines({ verdicts, failedTasks, cancelledTasks }: SearchReport): string[] {
  const phrases = Object.entries(verdicts)
    .sort(([, a], [, b]) => b - a)
    .map(([verdict, runs]) => {
      const [failed = 0, cancelled = 0] = [failedTasks[verdict], cancelledTasks[verdict]];
      const undone = ` (${counted(failed, 'task')} failed, ${formatCount(cancelled)} cancelled)`;
      return `${formatCount(runs)} ${verdict}${failed + cancelled === 0 ? '' : undone}`;
    });
  return wrap(`Verdicts: ${phrases.join(', ')}.`);
}

function excuseLines({ excused }: SearchReport): string[] {
  const text =
    `Excused: tasks failed in ${counted(excused, 'run')}, which does not count against the scheduler. ` +
    'The faults used up their retries, or the shipped scheduler did no better.';
  return excused === 0 ? [] : wrap(text);
}

function countLines(title: string, phrases: Readonly<Record<string, string>>, counts: Counts): string[] {
  const parts = Object.entries(phrases).flatMap(([key, phrase]) =>
    counts[key] === undefined ? [] : `${formatCount(counts[key])} ${phrase}`,
  );
  return parts.length === 0 ? [] : wrap(`${title}: ${parts.join(', ')}.`);
}

/** What follows the count of failures in a search's first line. */
export function describeDoubt(tally: Pick<Tally, 'runs' | 'inconclusive'>): string {
  const doubt = tally.inconclusive === 0 ? '' : `; ${counted(tally.inconclusive, 'run')} ended inconclusive`;
  return judgedTooLittle(tally) ? `${doubt}, too many for the search to pass` : doubt;
}

function coverageLines({ reruns, failures, situations, unreached }: SearchReport): string[] {
  const isDeterministic = failures.every(({ cause }) => cause !== NONDETERMINISM);
  const total = Object.keys(situations).length;
  return [
    ...(isDeterministic && reruns > 0
      ? [`Determinism: a second run of ${counted(reruns, 'seed')} gave the same trace.`]
      : []),
    `Coverage probes: reached ${total - unreached.length} of ${total}.${unreached.length > 0 ? ' In no run:' : ''}`,
    ...unreached.map((name) => `  ${name}`),
  ];
}

export function searchReportLines(report: SearchReport, commandLine: CommandLine): string[] {
  const { name, variant, seeds, runs, failures } = report;
  const doubt = `${describeDoubt(report)}${report.finished ? '' : '; stopped before the end'}`;
  const outcome =
    failures.length === 0 ? 'no failure' : counted(failures.length, 'kind of failure', 'kinds of failure');
  const title = variant === null ? name : `${name} (${variant})`;
  const range = runs === 0 ? '' : `, seeds ${seeds.first}..${seeds.last}`;
  return [
    ...wrap(`${title}: ${outcome} in ${counted(runs, 'run')}${range}${doubt}`),
    '',
    ...failures.flatMap((failure) => failureLines(failure, report, commandLine)),
    ...(judgedTooLittle(report) ? [...wrap(TOO_LITTLE_JUDGED), ''] : []),
    ...verdictLines(report),
    ...excuseLines(report),
    ...countLines('Against the other scheduler', STANDINGS, report.standings),
    ...luckLines(report),
    ...countLines('Runs', ORIGINS, report.origins),
    ...coverageLines(report),
  ];
}
