import { NONE } from '../../../../src/protocol/ids.js';
import { exactSeconds } from '../../../run/output/csv-rows.js';
import { ACTIVITY_LABELS, activityOf, Ending } from '../../charts/timeline-data.js';
import { byId, element } from '../../playground/browser/page/dom.js';
import { commandText } from '../page-parts.js';
import type { RunData, ToldStory } from '../run-data.js';
import type { PageData } from '../run-page.js';

const MOST_NAMES_OFFERED = 500;
const MOST_ATTEMPTS_TOLD = 200;

function row(time: string, { side, text }: Omit<ToldStory['lines'][number], 'timeUs'>): HTMLElement {
  if (side === '') {
    return element('tr', { class: 'gap' }, element('td', { colspan: '3' }, text));
  }
  const cells = ['belief', 'truth'].map((own) => element('td', { class: own }, ...(own === side ? [text] : [])));
  return element('tr', {}, element('th', { scope: 'row' }, time), ...cells);
}

function storyTable({ lines, standing }: ToldStory): HTMLElement {
  const headings = ['Time (s)', 'What the scheduler believes', 'What really happens'];
  const rows = [
    ...lines.map((line) => row(exactSeconds(line.timeUs), line)),
    ...standing.map((line) => row('at the end', line)),
  ];
  const head = element('tr', {}, ...headings.map((heading) => element('th', { scope: 'col' }, heading)));
  return element('table', { class: 'story' }, element('thead', {}, head), element('tbody', {}, ...rows));
}

/** For a task whose story the page had no room for. */
function storyOfAttempts({ timeline, isFromLog }: RunData, task: string): ToldStory {
  const side = isFromLog ? ('belief' as const) : ('truth' as const);
  const attempts = timeline.attempts.filter((attempt) => attempt.task === task).slice(0, MOST_ATTEMPTS_TOLD);
  const lines = attempts.flatMap((attempt) => {
    const { sentUs, startUs, endUs, ending } = attempt;
    const worker = timeline.workerNames[attempt.worker];
    const outcome = ending === Ending.Forsaken ? 'given back unstarted' : ACTIVITY_LABELS[activityOf(attempt)];
    return [
      { timeUs: sentUs, side, text: `an attempt is sent to ${worker}` },
      ...(startUs === NONE ? [] : [{ timeUs: startUs, side, text: `it starts on ${worker}` }]),
      { timeUs: endUs, side, text: `on ${worker}: ${outcome}` },
    ];
  });
  return { task, heading: `Task ${task}`, lines: lines.sort((a, b) => a.timeUs - b.timeUs), standing: [] };
}

function sectionFor({ folder, data }: PageData[number], task: string, namesRun: boolean): HTMLElement {
  const told = data.stories.find((story) => story.task === task);
  const story = told ?? storyOfAttempts(data, task);
  const lack = story.lines.length > 0 ? 'The page has room only for its attempts.' : 'The page has no story of it.';
  const flag = task.startsWith('-') ? [`--task=${task}`] : ['--task', task];
  return element(
    'section',
    {},
    element('h2', {}, story.heading),
    ...(namesRun ? [element('p', { class: 'run' }, data.label)] : []),
    ...(story.lines.length > 0 ? [storyTable(story)] : []),
    element('p', { class: 'lead' }, told === undefined ? `${lack} For the whole story:` : 'In a terminal:'),
    element('pre', {}, element('code', {}, commandText('explain', folder, ...flag))),
  );
}

/** Tells a task's story in each of the page's runs. */
export class StoryDialog {
  private readonly dialog: HTMLDialogElement = byId('story');

  constructor(private readonly page: PageData) {
    const names = new Set(
      page.flatMap(({ data }) => data.stories.slice(0, MOST_NAMES_OFFERED).map(({ task }) => task)),
    );
    byId('task-names').append(...[...names].map((value) => element('option', { value })));
    byId('close').addEventListener('click', () => this.dialog.close());
    byId('find').addEventListener('submit', (event) => {
      event.preventDefault();
      const typed = byId<HTMLInputElement>('task').value;
      this.show(names.has(typed) ? typed : typed.trim());
    });
    for (const control of document.querySelectorAll<HTMLElement>('[data-task]')) {
      control.addEventListener('click', () => this.show(JSON.parse(control.dataset.task ?? '""')));
    }
  }

  show(task: string): void {
    byId('stories').replaceChildren(...this.page.map((run) => sectionFor(run, task, this.page.length > 1)));
    this.dialog.showModal();
    this.dialog.scrollTop = 0;
  }
}
