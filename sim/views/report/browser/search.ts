import { counted, formatCount } from '../../../input/text/quantities.js';
import { byId, element } from '../../playground/browser/page/dom.js';
import { type Found, findTasks, type TaskIndex } from '../task-index.js';

const MOST_OFFERED = 8;

/** Finds tasks as their names are typed, and offers their stories. */
export class Search {
  found: Found = { matches: [], highlighted: new Set(), near: [] };
  private readonly input: HTMLInputElement = byId('task');

  constructor(
    private readonly indexes: readonly TaskIndex[],
    private readonly onChange: () => void,
    private readonly onTask: (task: string) => void,
  ) {
    this.input.addEventListener('input', () => this.look());
    byId('find').addEventListener('submit', (event) => {
      event.preventDefault();
      const [first] = this.found.matches;
      // A large run has more tasks than its page knows, and the dialog says how to ask for one of those.
      const task = first ?? (this.isPartial ? this.text.trim() : '');
      if (task !== '') {
        onTask(task);
      }
    });
  }

  get text(): string {
    return this.input.value;
  }

  set text(text: string) {
    this.input.value = text;
    this.look();
  }

  private get isPartial(): boolean {
    return this.indexes.some(({ run }) => !run.hasEveryTask);
  }

  private look(): void {
    this.found = findTasks(this.indexes, this.text);
    const { matches, near } = this.found;
    const buttons = [...matches.slice(0, MOST_OFFERED), ...near].map((task) => {
      const button = element('button', { type: 'button' }, task);
      button.addEventListener('click', () => this.onTask(task));
      return button;
    });
    const among = this.isPartial ? ', of those that the page has room for' : '';
    const lead =
      matches.length > 0
        ? `${counted(matches.length, 'task matches', 'tasks match')}${among}:`
        : `No task matches${among}.${near.length > 0 ? ' Did you mean' : ''}`;
    const rest = matches.length > MOST_OFFERED ? [`and ${formatCount(matches.length - MOST_OFFERED)} more`] : [];
    byId('found').replaceChildren(...(this.text.trim() === '' ? [] : [lead, ...buttons, ...rest]));
    this.onChange();
  }
}
