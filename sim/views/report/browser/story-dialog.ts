import { NONE } from '../../../../src/protocol/ids.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { counted } from '../../../input/text/quantities.js';
import { exactSeconds } from '../../../run/output/csv-rows.js';
import { formatDate } from '../../charts/dates.js';
import { ACTIVITY_LABELS, activityOf, Ending } from '../../charts/timeline-data.js';
import { describeFacts, describeLength, type TaskFacts } from '../../explain/task-facts.js';
import { byId, element } from '../../playground/browser/page/dom.js';
import { commandText } from '../page-parts.js';
import type { PageData } from '../reported-run.js';
import type { RunData, ToldStory } from '../run-data.js';
import { namesInPlaceOf, type TaskIndex } from '../task-index.js';

const MOST_ATTEMPTS_TOLD = 200;
/** A pause of this share of a story gets a row of its own. */
const LONG_PAUSE = 0.2;

function row(time: string, { side, text }: Omit<ToldStory['lines'][number], 'timeUs'>): HTMLElement {
  if (side === '') {
    return element('tr', { class: 'gap' }, element('td', { colspan: '3' }, text));
  }
  const cells = ['belief', 'truth'].map((own) => element('td', { class: own }, ...(own === side ? [text] : [])));
  return element('tr', {}, element('th', { scope: 'row' }, time), ...cells);
}

function storyTable({ lines, standing }: ToldStory, { calendar }: RunData, facts: TaskFacts | undefined): HTMLElement {
  const headings = [calendar === undefined ? 'Time (s)' : 'Time', 'What the scheduler believes', 'What really happens'];
  const spanUs = (lines.at(-1)?.timeUs ?? 0) - (lines[0]?.timeUs ?? 0);
  const rows = lines.flatMap((line, position) => {
    const before = lines[position - 1];
    const pauseUs = before?.side && line.side ? line.timeUs - before.timeUs : 0;
    const time = calendar === undefined ? exactSeconds(line.timeUs) : formatDate(calendar, line.timeUs, 'second');
    const pause =
      pauseUs > LONG_PAUSE * spanUs ? [row('', { side: '', text: `${describeLength(pauseUs, facts)} later` })] : [];
    return [...pause, row(time, line)];
  });
  const head = element('tr', {}, ...headings.map((heading) => element('th', { scope: 'col' }, heading)));
  const body = element('tbody', {}, ...rows, ...standing.map((line) => row('at the end', line)));
  return element('table', { class: 'story' }, element('thead', {}, head), body);
}

/** For a task whose story the page had no room for. */
function storyOfAttempts(index: TaskIndex, task: string): ToldStory {
  const { timeline, isFromLog } = index.run;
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
  const facts = index.row(task);
  const submitted = facts === undefined ? [] : [{ timeUs: facts.submitUs, side, text: 'submitted' }];
  const outcome = facts === undefined ? '' : `: ${TaskState[facts.state]} after ${counted(facts.attempts, 'attempt')}`;
  return {
    task,
    heading: `Task ${task}${outcome}`,
    lines: [...submitted, ...lines].sort((a, b) => a.timeUs - b.timeUs),
    standing: [],
  };
}

/** A heading, and what stands under it. */
type Contents = [heading: string, ...body: HTMLElement[]];

function absenceOf(task: string, near: readonly string[], onTask: (task: string) => void): Contents {
  const buttons = near.map((name) => {
    const button = element('button', { type: 'button' }, name);
    button.addEventListener('click', () => onTask(name));
    return button;
  });
  return [
    `There is no task ${task}`,
    element('p', {}, 'No task of this name was submitted in this run.'),
    ...(near.length > 0 ? [element('p', { class: 'tasks' }, 'Did you mean', ...buttons)] : []),
  ];
}

function storyOf(folder: string, index: TaskIndex, task: string): Contents {
  const { run } = index;
  const told = run.stories.find((story) => story.task === task);
  const story = told ?? storyOfAttempts(index, task);
  const facts = index.row(task);
  const lack = story.lines.length > 0 ? 'The page has room only for its outline.' : 'The page has no story of it.';
  const flag = task.startsWith('-') ? [`--task=${task}`] : ['--task', task];
  return [
    story.heading,
    ...(facts === undefined ? [] : [element('p', { class: 'facts' }, describeFacts(facts, run.calendar).join(' '))]),
    ...(story.lines.length > 0 ? [storyTable(story, run, facts)] : []),
    element('p', { class: 'lead' }, told === undefined ? `${lack} For the whole story:` : 'In a terminal:'),
    element('pre', {}, element('code', {}, commandText('explain', folder, ...flag))),
  ];
}

/** Tells a task's story in each of the page's runs. */
export class StoryDialog {
  private readonly dialog: HTMLDialogElement = byId('story');
  private lastTask: string = '';

  /** `locate` shows a task on the timeline, if the page has one. */
  constructor(
    private readonly page: PageData,
    private readonly indexes: readonly TaskIndex[],
    private readonly onChange: () => void,
    private readonly locate: ((task: string) => void) | undefined,
  ) {
    this.dialog.addEventListener('close', onChange);
    byId('close').addEventListener('click', () => this.dialog.close());
    byId('locate').addEventListener('click', () => {
      this.dialog.close();
      locate?.(this.lastTask);
    });
  }

  /** Undefined while it is closed. */
  get task(): string | undefined {
    return this.dialog.open ? this.lastTask : undefined;
  }

  show(task: string | undefined): void {
    if (task === undefined) {
      this.dialog.close();
      return;
    }
    const { runs } = this.page;
    this.lastTask = task;
    const nearNames = this.indexes.map((index) => namesInPlaceOf(index, task));
    const sections = this.indexes.map((index, position) => {
      const near = nearNames[position];
      const [heading, ...body] =
        near === undefined
          ? storyOf(runs[position]?.folder ?? '', index, task)
          : absenceOf(task, near, (name) => this.show(name));
      const label = runs.length > 1 ? [element('p', { class: 'run' }, index.run.label)] : [];
      return element('section', {}, element('h2', {}, heading), ...label, ...body);
    });
    byId('stories').replaceChildren(...sections);
    byId('locate').hidden = this.locate === undefined || !nearNames.includes(undefined);
    this.dialog.showModal();
    byId('close').focus();
    this.dialog.scrollTop = 0;
    this.onChange();
  }
}
