import { parse, View } from 'vega';
import { compile } from 'vega-lite';
import { byId, element } from '../../playground/browser/page/dom.js';
import type { RunData } from '../run-data.js';
import { drawChart, type RunChart, type ViewOptions } from '../run-figures.js';
import { followDrags } from './drag.js';
import type { Tooltip } from './tooltip.js';
import { followWheel } from './wheel.js';
import type { Zoom } from './zoom.js';

/** How Vega marks the plotting area of each panel. */
const PANEL_AREAS = '.root > g > g > .role-scope > g > path.background';

/** What the charts of a page share. */
export interface ChartSurroundings {
  readonly runs: readonly RunData[];
  readonly zoom: Zoom;
  readonly tooltip: Tooltip;
  /** It differs whenever `timelineOptions` do. */
  timelineKey(): string;
  timelineOptions(): ViewOptions;
  showStory(task: string): void;
}

/** One chart of the page. It is built anew for each width and each window, so that zooming brings out detail. */
export class ChartView {
  private readonly heading: HTMLElement = element('h3', {});
  private readonly plot: HTMLElement = element('div', { class: 'plot', role: 'group' });
  private readonly caption: HTMLElement = element('figcaption', {});
  private view: View | undefined;
  private drawnFor: string = '';

  constructor(
    private readonly chart: RunChart,
    private readonly page: ChartSurroundings,
  ) {
    const { plot } = this;
    const { zoom, tooltip } = page;
    byId(chart.name).append(this.heading, plot, this.caption);
    plot.addEventListener('pointerleave', ({ pointerType }) => pointerType === 'touch' || tooltip.hide());
    if (chart.section === 'over time') {
      plot.tabIndex = 0;
      plot.addEventListener('keydown', (event) => zoom.press(event));
      followDrags(
        plot,
        (event) => this.panelAt(event),
        (from, to) => zoom.select(from, to),
      );
      followWheel(plot, zoom, (event) => {
        // If every chart took the wheel, there would be no place left to scroll the page from.
        const panel = this.isTimeline || event.ctrlKey ? this.panelAt(event) : undefined;
        return panel && (event.clientX - panel.left) / panel.width;
      });
    }
  }

  get isStale(): boolean {
    return this.drawnFor !== this.wanted;
  }

  get isInView(): boolean {
    const { top, bottom } = this.plot.getBoundingClientRect();
    return bottom >= 0 && top <= innerHeight;
  }

  async draw(): Promise<void> {
    const { runs, zoom, tooltip } = this.page;
    this.drawnFor = this.wanted;
    const frame = { widthPx: this.plot.clientWidth, isTitled: false, hasTooltips: true };
    const options = { window: zoom.window, ...(this.isTimeline && this.page.timelineOptions()) };
    const { title, notes, spec } = drawChart(this.chart, runs, frame, options);
    const holder = element('div', {});
    const view = new View(parse(compile(spec).spec), { renderer: 'svg', container: holder });
    for (const type of ['pointermove', 'pointerdown']) {
      view.addEventListener(type, (event, item) => {
        const tip: unknown = item?.datum?.tip;
        return typeof tip === 'string' ? tooltip.show(tip, event as MouseEvent) : tooltip.hide();
      });
    }
    view.addEventListener('click', (_, item) => {
      const task: unknown = item?.datum?.task;
      if (typeof task === 'string') {
        this.page.showStory(task);
      }
    });
    view.tooltip(() => undefined);
    await view.runAsync();
    this.view?.finalize();
    this.view = view;
    this.plot.replaceChildren(holder);
    this.plot.setAttribute('aria-label', title);
    this.heading.textContent = title;
    this.caption.replaceChildren(element('span', {}, notes.join(' ')));
  }

  private get isTimeline(): boolean {
    return this.chart.name === 'timeline';
  }

  private get wanted(): string {
    const { page } = this;
    return JSON.stringify([
      this.plot.clientWidth,
      this.chart.section === 'over time' && page.zoom.window,
      this.isTimeline && page.timelineKey(),
    ]);
  }

  private panelAt({ clientX, clientY }: MouseEvent): DOMRect | undefined {
    return [...this.plot.querySelectorAll(PANEL_AREAS)]
      .map((area) => area.getBoundingClientRect())
      .find(
        ({ left, right, top, bottom }) => clientX >= left && clientX <= right && clientY >= top && clientY <= bottom,
      );
  }
}
