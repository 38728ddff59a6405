import { shellQuote } from '../../../../input/text/escapes.js';
import { formatCount } from '../../../../input/text/quantities.js';
import { metricRows, runTitle } from '../../../../run/output/run-report.js';
import { describeVerdict } from '../../../../run/output/verdict-text.js';
import type { Finding, RunResult } from '../../../../verdict/result.js';
import type { Picture } from '../../messages.js';
import { button, byId, element } from './dom.js';

const TASKS_PER_FINDING = 6;
const MOST_PROBLEMS = 10;
const HEADLINE_ROWS: readonly string[] = ['Tasks', 'Makespan', 'Batches', 'Digest'];

function list(lines: readonly string[]): HTMLElement {
  return element('ul', {}, ...lines.map((line) => element('li', {}, line)));
}

function definition([title = '', value = '']: readonly string[]): HTMLElement[] {
  return [element('dt', {}, title), element('dd', { 'data-of': title }, value)];
}

function findingView({ kind, message, evidence, tasks }: Finding, onTask: (task: string) => void): HTMLElement {
  const buttons = tasks.slice(0, TASKS_PER_FINDING).map((task) => button(task, () => onTask(task)));
  return element(
    'div',
    { class: 'finding' },
    element('p', {}, element('strong', {}, `${kind}: `), message),
    list(evidence),
    ...(buttons.length === 0 ? [] : [element('p', { class: 'tasks' }, 'Read the story of ', ...buttons)]),
  );
}

/** A case's `expect` describes it as it was bundled, so after a change this is news and no error. */
function expectationView({ expectation: { problems } }: RunResult): HTMLElement[] {
  const summary = element('summary', {}, 'The result differs from the scenario\'s "expect"');
  const rest = problems.length > MOST_PROBLEMS ? [`And ${formatCount(problems.length - MOST_PROBLEMS)} more.`] : [];
  return problems.length === 0
    ? []
    : [element('details', {}, summary, list([...problems.slice(0, MOST_PROBLEMS), ...rest]))];
}

/** `target` is what `clustersim run` takes for this scenario. */
export function showResult(result: RunResult, target: string, onTask: (task: string) => void): void {
  const { verdict, findings, variant, seed } = result;
  byId('verdict').textContent = describeVerdict(result);
  byId('verdict-card').dataset.verdict = verdict;
  byId('run-title').replaceChildren(element('span', {}, runTitle(result)));
  byId('findings').replaceChildren(
    ...(findings.length === 0 ? [element('p', {}, 'Every task ended, and no check found anything.')] : []),
    ...findings.map((finding) => findingView(finding, onTask)),
    ...expectationView(result),
  );
  const variantWords = variant === null ? [] : ['--variant', variant];
  const command = ['clustersim', 'run', target, ...variantWords, '--seed', String(seed)].map(shellQuote).join(' ');
  const rows = [...metricRows(result), ['In a terminal', command]];
  const isHeadline = ([title = '']: readonly string[]): boolean => HEADLINE_ROWS.includes(title);
  byId('headline').replaceChildren(...rows.filter(isHeadline).flatMap(definition));
  byId('metrics').replaceChildren(...rows.filter((row) => !isHeadline(row)).flatMap(definition));
}

/** As images, in which no text can act as markup or script. */
export function showFigures(figures: readonly Picture[]): void {
  const holder = byId('figures');
  for (const image of holder.querySelectorAll('img')) {
    URL.revokeObjectURL(image.src);
  }
  holder.replaceChildren(
    ...figures.map(({ title, notes, svg }) => {
      const src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
      const image = element('img', { src, alt: `Chart: ${title}` });
      const caption = element('figcaption', { class: 'hint' }, notes.join(' '));
      return element('figure', { class: 'card' }, element('h2', {}, title), image, caption);
    }),
  );
}
