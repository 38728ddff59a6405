import { parse, View } from 'vega';
import { compile } from 'vega-lite';
import { byId, element } from '../../playground/browser/page/dom.js';
import type { RunData } from '../run-data.js';
import { drawChart, type RunChart } from '../run-figures.js';
import { followDrags } from './drag.js';
import type { Zoom } from './zoom.js';

/** One chart of the page. It is built anew for each width and each window, so that zooming brings out detail. */
export class ChartView {
  private readonly heading: HTMLElement = element('h3', {});
  private readonly plot: HTMLElement = element('div', { class: 'plot', role: 'group' });
  private readonly caption: HTMLElement = element('figcaption', {});
  private view: View | undefined;
  private drawnFor: string = '';

  constructor(
    private readonly chart: RunChart,
    private readonly runs: readonly RunData[],
    private readonly zoom: Zoom,
    private readonly onTask: (task: string) => void,
  ) {
    byId(chart.name).append(this.heading, this.plot, this.caption);
    if (chart.section === 'over time') {
      this.plot.tabIndex = 0;
      this.plot.addEventListener('keydown', (event) => zoom.press(event));
      followDrags(this.plot, (from, to) => zoom.select(from, to));
    }
  }

  get isStale(): boolean {
    return this.drawnFor !== this.wanted;
  }

  async draw(): Promise<void> {
    this.drawnFor = this.wanted;
    const frame = { widthPx: this.plot.clientWidth, isTitled: false };
    const { title, notes, spec } = drawChart(this.chart, this.runs, frame, this.zoom.window);
    const holder = element('div', {});
    const view = new View(parse(compile(spec).spec), { renderer: 'svg', container: holder });
    view.addEventListener('click', (_, item) => {
      const task: unknown = item?.datum?.task;
      if (typeof task === 'string') {
        this.onTask(task);
      }
    });
    await view.runAsync();
    this.view?.finalize();
    this.view = view;
    this.plot.replaceChildren(holder);
    this.plot.setAttribute('aria-label', title);
    this.heading.textContent = title;
    this.caption.replaceChildren(element('span', {}, notes.join(' ')));
  }

  private get wanted(): string {
    return JSON.stringify([this.plot.clientWidth, this.chart.section === 'over time' && this.zoom.window]);
  }
}
