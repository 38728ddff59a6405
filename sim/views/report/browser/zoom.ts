import { type TimeWindow, timeUnitFor } from '../../charts/time-axis.js';
import { byId } from '../../playground/browser/page/dom.js';

/** Each gives the ends of the next window, as parts of the present one. */
const MOVES: Readonly<Record<string, readonly [number, number]>> = {
  in: [0.25, 0.75],
  out: [-0.5, 1.5],
  earlier: [-0.5, 0.5],
  later: [0.5, 1.5],
  whole: [-Infinity, Infinity],
};

const MOVES_BY_KEY: Readonly<Record<string, string>> = {
  '+': 'in',
  '=': 'in',
  '-': 'out',
  ArrowLeft: 'earlier',
  ArrowRight: 'later',
  '0': 'whole',
};

const NARROWEST_US = 100;

/** The window of time that all the charts over time share. */
export class Zoom {
  window: TimeWindow;

  constructor(
    private readonly whole: TimeWindow,
    private readonly onChange: () => void,
  ) {
    this.window = whole;
    this.describe();
    for (const control of document.querySelectorAll<HTMLElement>('[data-zoom]')) {
      control.addEventListener('click', () => this.move(control.dataset.zoom));
    }
  }

  press(event: KeyboardEvent): void {
    const move = MOVES_BY_KEY[event.key];
    if (move !== undefined && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      this.move(move);
    }
  }

  /** The window keeps the width asked for, and slides to stay within the run. */
  select(from: number, to: number): void {
    const { whole, window } = this;
    const presentUs = Math.max(1, window.endUs - window.startUs);
    const widthUs = Math.min(whole.endUs - whole.startUs, Math.max(NARROWEST_US, Math.round((to - from) * presentUs)));
    const wantedUs = Math.round(window.startUs + from * presentUs);
    const startUs = Math.max(whole.startUs, Math.min(wantedUs, whole.endUs - widthUs));
    this.window = { startUs, endUs: startUs + widthUs };
    this.describe();
    this.onChange();
  }

  private move(name: string = ''): void {
    this.select(...(MOVES[name] ?? [0, 1]));
  }

  private describe(): void {
    const { startUs, endUs } = this.window;
    const unit = timeUnitFor(this.whole.endUs - this.whole.startUs);
    const decimals = Math.max(0, 2 - Math.floor(Math.log10(Math.max(1, endUs - startUs) / unit.us)));
    const [from, to] = [startUs, endUs].map((timeUs) => Number((timeUs / unit.us).toFixed(decimals)));
    byId('window').textContent = `${from} to ${to} ${unit.name}`;
  }
}
