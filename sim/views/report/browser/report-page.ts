import { describeWindow, type TimeWindow } from '../../charts/time-axis.js';
import { byId, element } from '../../playground/browser/page/dom.js';
import { COLOURINGS, type Colouring } from '../colourings.js';
import { wholeWindow } from '../opening.js';
import type { PageData } from '../reported-run.js';
import type { RunData } from '../run-data.js';
import { chartsFor, sharedCalendar, type ViewOptions } from '../run-figures.js';
import { firstColouring, TaskIndex } from '../task-index.js';
import { readAddress, writeAddress } from './address.js';
import { type ChartSurroundings, ChartView } from './chart-view.js';
import { Overview } from './overview.js';
import { Search } from './search.js';
import { StoryDialog } from './story-dialog.js';
import { Tooltip } from './tooltip.js';
import { Zoom } from './zoom.js';

/** To show a moment, the window is at most this many times the time up to it. */
const MOMENT_WIDTH = 0.8;
/** To show a task, the window has this much of its life to spare at each end. */
const TASK_MARGIN = 0.15;

/** Joins the page's controls to its charts and its address. */
export class ReportPage implements ChartSurroundings {
  readonly runs: readonly RunData[];
  readonly zoom: Zoom;
  readonly tooltip: Tooltip = new Tooltip();
  private readonly indexes: readonly TaskIndex[];
  private readonly stories: StoryDialog;
  private readonly search: Search;
  private readonly overview: Overview | undefined;
  private readonly views: readonly ChartView[];
  private readonly colour: HTMLSelectElement = byId('colour');
  private readonly firstColouring: Colouring;
  private isDrawing: boolean = false;

  constructor(private readonly data: PageData) {
    const refresh = (): void => this.refresh();
    this.runs = data.runs.map((run) => run.data);
    this.indexes = this.runs.map((run) => new TaskIndex(run));
    this.firstColouring = firstColouring(this.indexes);
    this.zoom = new Zoom(wholeWindow(this.runs), refresh);
    this.search = new Search(this.indexes, refresh, (task) => this.showStory(task));
    const charts = chartsFor(this.runs);
    const hasTimeline = charts.some(({ name }) => name === 'timeline');
    this.stories = new StoryDialog(
      data,
      this.indexes,
      refresh,
      hasTimeline ? (task): void => this.locate(task) : undefined,
    );
    this.views = charts.map((chart) => new ChartView(chart, this));
    if (charts.some(({ section }) => section === 'over time')) {
      this.overview = new Overview(this.runs, this.zoom, this.tooltip, sharedCalendar(this.runs));
    }
    const offered = COLOURINGS.filter((colouring) => this.indexes.every((index) => index.suits(colouring)));
    this.colour.append(...offered.map((colouring) => element('option', {}, colouring)));
    (this.colour.parentElement as HTMLElement).hidden = !hasTimeline || offered.length < 2;
    this.colour.addEventListener('change', refresh);
    for (const control of document.querySelectorAll<HTMLElement>('[data-task]')) {
      control.addEventListener('click', () => this.showStory(JSON.parse(control.dataset.task ?? '""')));
    }
    for (const control of document.querySelectorAll<HTMLElement>('[data-time]')) {
      control.addEventListener('click', () => this.showMoment(Number(control.dataset.time)));
    }
    window.addEventListener('resize', refresh);
    window.addEventListener('hashchange', () => this.followAddress());
    this.followAddress();
  }

  timelineKey(): string {
    return `${this.colour.value} ${this.search.text}`;
  }

  timelineOptions(): ViewOptions {
    const timelineRuns = this.indexes.map((index) => index.forTimeline(this.colour.value as Colouring));
    return { timelineRuns, highlighted: this.search.found.highlighted };
  }

  showStory(task: string): void {
    this.tooltip.hide();
    this.stories.show(task);
  }

  private followAddress(): void {
    const { window = this.data.opening, colour, find = '', task } = readAddress();
    const isOffered = [...this.colour.options].some(({ value }) => value === colour);
    this.colour.value = colour !== undefined && isOffered ? colour : this.firstColouring;
    this.zoom.show(window);
    this.search.text = find;
    this.stories.show(task);
  }

  private showMoment(timeUs: number): void {
    const halfUs = (MOMENT_WIDTH / 2) * (timeUs - this.zoom.whole.startUs) || (this.data.opening.endUs - timeUs) / 4;
    this.goTo({ startUs: timeUs - halfUs, endUs: timeUs + halfUs }, byId('over-time'));
  }

  private locate(task: string): void {
    const timesUs = this.indexes.flatMap((index) => {
      const { submitUs = [], eligibleUs = submitUs } = index.row(task) ?? {};
      const own = index.run.timeline.attempts.filter((attempt) => attempt.task === task);
      return [eligibleUs, ...own.flatMap(({ sentUs, endUs }) => [sentUs, endUs])].flat();
    });
    const { startUs, endUs } =
      timesUs.length > 1 ? { startUs: Math.min(...timesUs), endUs: Math.max(...timesUs) } : this.zoom.whole;
    const marginUs = TASK_MARGIN * (endUs - startUs);
    this.search.text = task;
    this.goTo({ startUs: startUs - marginUs, endUs: endUs + marginUs }, byId('timeline'));
  }

  private goTo(window: TimeWindow, place: HTMLElement): void {
    this.zoom.show(window);
    place.scrollIntoView();
    place.querySelector<HTMLElement>('.plot')?.focus({ preventScroll: true });
  }

  private refresh(): void {
    if (this.overview !== undefined) {
      this.overview.update();
      byId('window').textContent = describeWindow(this.zoom.window, sharedCalendar(this.runs));
    }
    void this.redraw();
  }

  /** One chart at a time, those in view first, with a pause before each, so that the page answers while it draws. */
  private async redraw(): Promise<void> {
    if (this.isDrawing) {
      return;
    }
    this.isDrawing = true;
    document.body.dataset.state = 'drawing';
    try {
      for (let view = await this.nextStale(); view !== undefined; view = await this.nextStale()) {
        await view.draw();
      }
      this.saveAddress();
      document.body.dataset.state = 'ready';
    } finally {
      this.isDrawing = false;
    }
  }

  private async nextStale(): Promise<ChartView | undefined> {
    await new Promise((resume) => setTimeout(resume));
    const stale = this.views.filter(({ isStale }) => isStale);
    return stale.find(({ isInView }) => isInView) ?? stale[0];
  }

  private saveAddress(): void {
    const { window } = this.zoom;
    const { opening } = this.data;
    writeAddress({
      window: window.startUs === opening.startUs && window.endUs === opening.endUs ? undefined : window,
      colour: this.colour.value === this.firstColouring ? undefined : this.colour.value,
      find: this.search.text,
      task: this.stories.task,
    });
  }
}
