import { formatCount, formatDuration } from '../../../../../input/text/quantities.js';
import { describeVerdict } from '../../../../../run/output/verdict-text.js';
import type { RunSpec } from '../../../catalog.js';
import { type Outcome, type Progress, refusalOf } from '../../../messages.js';
import { byId, element, onPress, refusalLines } from '../dom.js';
import { Player } from '../stage/player.js';
import { explainTerms } from '../terms.js';
import { figureViews, type LabelledOutcome, showResults } from './result-view.js';
import { storyView } from './story-view.js';
import { Stopped, type WorkerClient } from './worker-client.js';

/** Only `done` means that the results on the page are those of its scenario. */
type State = 'waiting' | 'running' | 'done' | 'stopped' | 'refused';

/** Runs scenarios, and fills in the results as they come: the verdicts, the film and, on demand, charts and stories. */
export class Runner {
  readonly player: Player = new Player();
  private readonly taskInput: HTMLInputElement = byId('task');
  /** The runs whose verdicts are on the page. */
  private shown: readonly LabelledOutcome[] = [];
  private followedTask = '';
  /** The user's own choice, which lasts for as long as the runs have that task. */
  private chosenTask: string | undefined;
  /** The sections whose contents are, or soon will be, those of the present runs. */
  private readonly filled: Set<string> = new Set();

  constructor(readonly client: WorkerClient) {
    client.onProgress = (progress): void => this.showProgress(progress);
    onPress('stop', () => this.halt('stopped', 'Stopped.'));
    byId('follow-form').addEventListener('submit', (event) => {
      event.preventDefault();
      void this.chooseTask(this.taskInput.value);
    });
    for (const id of ['figures-card', 'story-card']) {
      byId(id).addEventListener('toggle', () => this.fillOpenSections());
    }
  }

  /** What comes next is no variation of what is shown. */
  startAfresh(): void {
    this.chosenTask = undefined;
    this.player.rewind();
    byId('results').hidden = true;
    byId('figures').replaceChildren();
    byId('stories').replaceChildren();
  }

  halt(state: State, status: string): void {
    this.shown = [];
    this.filled.clear();
    this.client.stop();
    this.player.suspend();
    byId('refusal').replaceChildren();
    byId('results').inert = true;
    this.enter(state, status);
  }

  refuse(thrown: unknown): void {
    this.halt('refused', 'Nothing was run.');
    byId('refusal').replaceChildren(...refusalLines(refusalOf(thrown)));
  }

  /** Stops all earlier work, and does this under the Stop button. */
  async attempt(work: () => Promise<unknown>): Promise<void> {
    this.halt('running', 'Running\u2026');
    try {
      await work();
    } catch (thrown) {
      if (!(thrown instanceof Stopped)) {
        this.refuse(thrown);
      }
    }
  }

  /** Call it within `attempt`. */
  async show(runs: readonly RunSpec[]): Promise<readonly LabelledOutcome[]> {
    const outcomes = await this.client.ask('run', { runs });
    this.shown = runs.map((spec, position) => ({ spec, ...(outcomes[position] as Outcome) }));
    const names = new Set([
      ...outcomes.flatMap(({ result }) => result.findings.flatMap(({ tasks }) => tasks)),
      ...outcomes.flatMap(({ tasks }) => tasks.map(({ name }) => name)),
    ]);
    byId('task-names').replaceChildren(...[...names].map((value) => element('option', { value })));
    showResults(this.shown, (task) => {
      void this.chooseTask(task);
      this.taskInput.focus({ preventScroll: true });
      byId('stage').scrollIntoView();
    });
    await this.follow([...names].find((name) => name === this.chosenTask) ?? [...names][0] ?? '');
    const verdicts = this.shown.map(({ spec, result }) => `${spec.label}: ${describeVerdict(result)}`);
    this.enter('done', `Done. ${verdicts.join('; ')}.`);
    return this.shown;
  }

  private async chooseTask(task: string): Promise<void> {
    try {
      await this.follow(task);
      this.chosenTask = task;
    } catch (thrown) {
      if (!(thrown instanceof Stopped)) {
        byId('follow-error').replaceChildren(...refusalLines(refusalOf(thrown)));
      }
    }
  }

  private async follow(task: string): Promise<void> {
    const { shown } = this;
    const leaks = shown.flatMap(({ result }) => result.findings.filter(({ kind }) => kind === 'leak'));
    const focus = { task, sizeLabels: leaks.map(({ details }) => String(details.label)) };
    const films = await this.client.ask('film', { runs: shown.map(({ spec }) => spec), focus });
    this.followedTask = task;
    this.taskInput.value = task;
    byId('follow-error').replaceChildren();
    Object.assign(byId('results'), { hidden: false, inert: false });
    this.player.load(shown, films);
    this.filled.delete('stories');
    this.fillOpenSections();
    explainTerms();
  }

  private fillOpenSections(): void {
    const runs = this.shown.map(({ spec }) => spec);
    void this.fill('figures', async () =>
      figureViews(await this.client.ask('draw', { runs, widthPx: byId('figures').clientWidth })),
    );
    void this.fill('stories', async () => {
      const stories = await Promise.allSettled(
        runs.map((run) => this.client.ask('tell', { run, task: this.followedTask })),
      );
      return stories.map((story, position) => {
        if (story.status === 'rejected' && story.reason instanceof Stopped) {
          throw story.reason;
        }
        const contents = story.status === 'fulfilled' ? storyView(story.value) : refusalLines(refusalOf(story.reason));
        return element('div', { class: 'story' }, element('h3', {}, runs[position]?.label ?? ''), ...contents);
      });
    });
  }

  private async fill(id: string, contents: () => Promise<HTMLElement[]>): Promise<void> {
    const holder = byId(id);
    if (this.shown.length === 0 || this.filled.has(id) || !holder.closest('details')?.open) {
      return;
    }
    this.filled.add(id);
    holder.setAttribute('aria-busy', 'true');
    try {
      holder.replaceChildren(...(await contents()));
    } catch (thrown) {
      if (thrown instanceof Stopped) {
        return;
      }
      holder.replaceChildren(...refusalLines(refusalOf(thrown)));
    }
    holder.setAttribute('aria-busy', 'false');
    explainTerms();
  }

  private showProgress({ endedTasks, taskCount, nowUs }: Progress): void {
    if (document.body.dataset.state === 'running') {
      const ended = `${formatCount(endedTasks)} of ${formatCount(taskCount)} tasks have ended`;
      byId('progress-text').textContent = `${ended} after ${formatDuration(nowUs)}`;
    }
  }

  private enter(state: State, status: string): void {
    const stop = byId<HTMLButtonElement>('stop');
    if (state !== 'running' && document.activeElement === stop) {
      byId(byId('workbench').hidden ? 'run-exercise' : 'run').focus();
    }
    stop.disabled = state !== 'running';
    document.body.dataset.state = state;
    byId('status').textContent = status;
    byId('progress-text').textContent = '';
  }
}
