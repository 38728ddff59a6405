import { NONE } from '../../../../../../src/protocol/ids.js';
import { formatCount, formatDuration } from '../../../../../input/text/quantities.js';
import { metricRows } from '../../../../../run/output/run-report.js';
import { describeVerdict } from '../../../../../run/output/verdict-text.js';
import type { Finding, RunResult } from '../../../../../verdict/result.js';
import type { RunSpec } from '../../../catalog.js';
import { VERDICT_MEANINGS } from '../../../glossary.js';
import type { Outcome, Picture } from '../../../messages.js';
import { terminalCommand } from '../../../terminal-command.js';
import { button, byId, element, preformatted, tableView } from '../dom.js';

const TASKS_PER_FINDING = 4;
const MOST_PROBLEMS = 10;
/** With no more tasks than this, a run can be worked out by hand, and each start is listed. */
const FEW_TASKS = 8;

export interface LabelledOutcome extends Outcome {
  readonly spec: RunSpec;
}

function list(lines: readonly string[]): HTMLElement {
  return element('ul', {}, ...lines.map((line) => element('li', {}, line)));
}

export function verdictHeading({ spec, result }: LabelledOutcome): HTMLElement {
  const verdict = element(
    'span',
    { class: `verdict ${result.verdict === 'ok' ? 'good' : 'bad'}` },
    describeVerdict(result),
  );
  return element('h3', {}, `${spec.label}: `, verdict);
}

function findingView({ kind, message, evidence, tasks }: Finding, onTask: (task: string) => void): HTMLElement {
  const buttons = tasks.slice(0, TASKS_PER_FINDING).map((task) => button(`Follow ${task}`, () => onTask(task)));
  return element(
    'div',
    { class: 'finding' },
    element('p', {}, element('strong', {}, `${kind}: `), message),
    list(evidence),
    element('div', { class: 'row' }, ...buttons),
  );
}

/** A case's `expect` describes it as it was bundled, so after a change this is news and no error. */
function expectationView({ expectation: { problems } }: RunResult): HTMLElement[] {
  const summary = element('summary', {}, 'It differs from the scenario\'s "expect"');
  const rest = problems.length > MOST_PROBLEMS ? [`And ${formatCount(problems.length - MOST_PROBLEMS)} more.`] : [];
  return problems.length === 0
    ? []
    : [element('details', {}, summary, list([...problems.slice(0, MOST_PROBLEMS), ...rest]))];
}

function repeatView({ spec, result }: LabelledOutcome): HTMLElement {
  const command = terminalCommand(spec);
  const shown = preformatted(command, { class: 'command', tabindex: '0', role: 'group', 'aria-label': 'Command' });
  const copy = button('Copy the command', () => {
    getSelection()?.selectAllChildren(shown);
    navigator.clipboard?.writeText(`${command}\n`).then(
      () => copy.replaceChildren('Copied'),
      () => copy.replaceChildren('Copy the selected text'),
    );
  });
  const digest = element('code', { class: 'digest' }, result.digest);
  return element(
    'div',
    { class: 'repeat' },
    element('p', {}, 'Digest ', digest, ', as a terminal gives it:'),
    shown,
    copy,
  );
}

function verdictView(outcome: LabelledOutcome, onTask: (task: string) => void): HTMLElement {
  const { result } = outcome;
  return element(
    'div',
    { class: 'outcome' },
    verdictHeading(outcome),
    ...(result.findings.length === 0 ? [element('p', {}, VERDICT_MEANINGS.ok)] : []),
    ...result.findings.map((finding) => findingView(finding, onTask)),
    ...expectationView(result),
    repeatView(outcome),
  );
}

function measurementsOf({ result, tasks }: Outcome): Map<string, string> {
  const starts = tasks.map(
    ({ name, startUs }) => `${name} ${startUs === NONE ? 'never' : `at ${formatDuration(startUs)}`}`,
  );
  const rows = [
    ['Verdict', describeVerdict(result)],
    ...(tasks.length <= FEW_TASKS ? [['Starts', starts.join(', ')]] : []),
    ...metricRows(result),
  ];
  return new Map(rows.filter(([title]) => title !== 'Digest').map(([title = '', value = '']) => [title, value]));
}

export function measurementTable(
  outcomes: readonly LabelledOutcome[],
  isWanted: (title: string) => boolean,
): HTMLElement {
  const columns = outcomes.map(measurementsOf);
  const titles = [...new Set(columns.flatMap((column) => [...column.keys()]))].filter(isWanted);
  const rows = titles.map((title) => [title, ...columns.map((column) => column.get(title) ?? '\u2013')]);
  return tableView('Measurements', ['Run', ...outcomes.map(({ spec }) => spec.label)], rows);
}

export function showResults(outcomes: readonly LabelledOutcome[], onTask: (task: string) => void): void {
  byId('verdicts').replaceChildren(...outcomes.map((outcome) => verdictView(outcome, onTask)));
  byId('metrics').replaceChildren(measurementTable(outcomes, () => true));
}

/** As images, in which no text can act as markup or script. */
export function figureViews(figures: readonly Picture[]): HTMLElement[] {
  for (const image of byId('figures').querySelectorAll('img')) {
    URL.revokeObjectURL(image.src);
  }
  return figures.map(({ title, notes, svg }) => {
    const src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
    const image = element('img', { src, alt: `Chart: ${title}` });
    const caption = element('figcaption', { class: 'hint' }, notes.join(' '));
    return element('figure', {}, element('h3', {}, title), image, caption);
  });
}
