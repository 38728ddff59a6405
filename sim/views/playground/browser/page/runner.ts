import { formatCount, formatDuration } from '../../../../input/text/quantities.js';
import { describeVerdict } from '../../../../run/output/verdict-text.js';
import type { Catalog, Setup } from '../../catalog.js';
import { type Outcome, type Progress, refusalOf } from '../../messages.js';
import { byId, refusalLines } from './dom.js';
import type { Editor } from './editor.js';
import { showFigures, showResult } from './result-view.js';
import { offerTasks, showStory } from './story-view.js';
import { Stopped, WorkerClient } from './worker-client.js';

/** Only `done` means that the results on the page are those of its scenario. */
type State = 'waiting' | 'running' | 'drawing' | 'done' | 'stopped' | 'refused';

/** Runs a setup, and fills in the results as they come: the verdict, the charts, a story. */
export class Runner {
  private readonly client: WorkerClient;
  private readonly taskInput: HTMLInputElement = byId('task');
  private readonly progress: HTMLProgressElement = byId('progress');
  /** The setup whose verdict is on the page. */
  private shown: Setup | undefined;
  /** Settles when the charts are there. A story waits for it, as the worker does one thing at a time. */
  private drawn: Promise<unknown> = Promise.resolve();
  /** The user's own choice, which lasts for as long as the runs have that task. */
  private chosenTask: string | undefined;

  constructor(
    workerSource: string,
    private readonly profiles: Catalog['profiles'],
    private readonly editor: Editor,
  ) {
    this.client = new WorkerClient(workerSource, (progress) => this.showProgress(progress));
    byId('stop').addEventListener('click', () => this.halt('stopped', 'Stopped.'));
    byId('story-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.chooseTask(this.taskInput.value);
    });
  }

  halt(state: State, status: string): void {
    this.shown = undefined;
    this.client.stop();
    this.enter(state, status);
  }

  /** Shows why there is no run: in the editor if the cause has a place there, and above the results otherwise. */
  refuse(thrown: unknown): void {
    const refusal = refusalOf(thrown);
    this.editor.clearError();
    const isInText = this.editor.showError(refusal);
    this.halt('refused', isInText ? 'The scenario has an error.' : 'Nothing was run.');
    byId('refusal').replaceChildren(...(isInText ? [] : refusalLines(refusal)));
  }

  /** `target` is what `clustersim run` takes for this setup. */
  async run(setup: Setup, target: string): Promise<void> {
    this.halt('running', 'Running\u2026');
    this.progress.removeAttribute('value');
    try {
      const outcome = await this.client.ask('run', { setup, profiles: this.profiles });
      this.shown = setup;
      this.editor.clearError();
      showResult(outcome.result, target, (task) => {
        this.chooseTask(task);
        this.taskInput.focus();
        byId('story-card').scrollIntoView();
      });
      this.enter('drawing', 'Drawing\u2026');
      const drawing = this.client.ask('draw', { widthPx: byId('headline').clientWidth });
      this.drawn = Promise.allSettled([drawing]);
      showFigures(await drawing);
      this.enter('done', `Done: ${describeVerdict(outcome.result)}.`);
      this.offerStories(outcome);
    } catch (thrown) {
      if (!(thrown instanceof Stopped)) {
        this.refuse(thrown);
      }
    }
  }

  private offerStories({ result, taskNames }: Outcome): void {
    const names = [...result.findings.flatMap(({ tasks }) => tasks), ...taskNames];
    offerTasks(names);
    void this.tell(names.find((name) => name === this.chosenTask) ?? names[0] ?? '');
  }

  private chooseTask(task: string): void {
    this.chosenTask = task;
    void this.drawn.then(() => this.tell(task));
  }

  private async tell(task: string): Promise<void> {
    if (this.shown === undefined) {
      return;
    }
    const story = byId('story');
    this.taskInput.value = task;
    story.setAttribute('aria-busy', 'true');
    try {
      showStory(await this.client.ask('tell', { setup: this.shown, profiles: this.profiles, task }));
    } catch (thrown) {
      if (thrown instanceof Stopped) {
        return;
      }
      story.replaceChildren(...refusalLines(refusalOf(thrown)));
    }
    story.setAttribute('aria-busy', 'false');
  }

  private showProgress({ endedTasks, taskCount, nowUs }: Progress): void {
    this.progress.value = endedTasks / taskCount;
    const ended = `${formatCount(endedTasks)} of ${formatCount(taskCount)} tasks have ended`;
    byId('progress-text').textContent = `${ended} after ${formatDuration(nowUs)}`;
  }

  private enter(state: State, status: string): void {
    const isBusy = state === 'running' || state === 'drawing';
    const stop = byId<HTMLButtonElement>('stop');
    if (!isBusy && document.activeElement === stop) {
      byId('run').focus();
    }
    stop.disabled = !isBusy;
    document.body.dataset.state = state;
    byId('status').textContent = status;
    byId('progress-text').textContent = '';
    byId('refusal').replaceChildren();
    byId('results').hidden &&= this.shown === undefined;
    byId('results').inert = this.shown === undefined;
    byId('story').setAttribute('aria-busy', 'true');
  }
}
