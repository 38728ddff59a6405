import { byId } from '../../playground/browser/page/dom.js';
import { unpack } from '../packing.js';
import { chartsFor, wholeWindow } from '../run-figures.js';
import type { PageData } from '../run-page.js';
import { ChartView } from './chart-view.js';
import { StoryDialog } from './story-dialog.js';
import { Zoom } from './zoom.js';

const page = unpack(JSON.parse(byId('report').textContent ?? '')) as PageData;
const runs = page.map(({ data }) => data);
const stories = new StoryDialog(page);
const zoom = new Zoom(wholeWindow(runs), () => void redraw());
const views = chartsFor(runs).map((chart) => new ChartView(chart, runs, zoom, (task) => stories.show(task)));
let isDrawing = false;

/** One chart at a time, with a pause after each, so that the page answers while it draws. */
async function redraw(): Promise<void> {
  if (isDrawing) {
    return;
  }
  isDrawing = true;
  document.body.dataset.state = 'drawing';
  try {
    const nextStale = (): ChartView | undefined => views.find((view) => view.isStale);
    for (let view = nextStale(); view !== undefined; view = nextStale()) {
      await view.draw();
      await new Promise((resume) => setTimeout(resume));
    }
    document.body.dataset.state = 'ready';
  } finally {
    isDrawing = false;
  }
}

window.addEventListener('resize', () => void redraw());
void redraw();
