import type { TimeWindow } from '../../charts/time-axis.js';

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
    readonly whole: TimeWindow,
    private readonly onChange: () => void,
  ) {
    this.window = whole;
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

  get isWhole(): boolean {
    return this.window.startUs === this.whole.startUs && this.window.endUs === this.whole.endUs;
  }

  /** The window keeps the width asked for, and slides to stay within the run. */
  show(wanted: TimeWindow): void {
    const { whole } = this;
    const widthUs = Math.min(
      whole.endUs - whole.startUs,
      Math.max(NARROWEST_US, Math.round(wanted.endUs - wanted.startUs)),
    );
    const startUs = Math.max(whole.startUs, Math.min(Math.round(wanted.startUs), whole.endUs - widthUs));
    this.window = { startUs, endUs: startUs + widthUs };
    this.onChange();
  }

  /** Takes the ends of the next window as parts of the present one. */
  select(from: number, to: number): void {
    const { startUs } = this.window;
    const widthUs = Math.max(1, this.window.endUs - startUs);
    this.show({ startUs: startUs + from * widthUs, endUs: startUs + to * widthUs });
  }

  centreOn(timeUs: number): void {
    const halfUs = (this.window.endUs - this.window.startUs) / 2;
    this.show({ startUs: timeUs - halfUs, endUs: timeUs + halfUs });
  }

  private move(name: string = ''): void {
    this.select(...(MOVES[name] ?? [0, 1]));
  }
}
