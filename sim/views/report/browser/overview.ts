import type { Calendar } from '../../../scenario/readers/job-log.js';
import { stepsIn } from '../../charts/series.js';
import { describeTime, describeWindow } from '../../charts/time-axis.js';
import { Activity, Ending } from '../../charts/timeline-data.js';
import { byId, element } from '../../playground/browser/page/dom.js';
import type { RunData } from '../run-data.js';
import { followDrags } from './drag.js';
import type { Tooltip } from './tooltip.js';
import { followWheel } from './wheel.js';
import type { Zoom } from './zoom.js';

/** The strip is drawn this many units wide, and stretched to fit. */
const WIDTH = 500;

function svgElement(tag: string, attributes: Readonly<Record<string, string>>, ...children: Node[]): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

function troubleTimesUs({ timeline: { attempts, sums } }: RunData): number[] {
  if (sums === undefined) {
    return attempts
      .filter(({ ending }) => ending !== Ending.Succeeded && ending !== Ending.Unfinished)
      .map(({ endUs }) => endUs);
  }
  const bad = sums.levels.filter(({ activity }) => activity === Activity.Failed || activity === Activity.Killed);
  return [...bad, ...sums.forsaken].flatMap(({ series }) =>
    series.values.flatMap((value, bin) => (value > 0 ? series.startUs + bin * series.binUs : [])),
  );
}

/** Every run from start to end in a strip, with a frame round the part that the charts show. */
export class Overview {
  private readonly frame: HTMLElement = element('div', { class: 'frame' });

  constructor(
    runs: readonly RunData[],
    private readonly zoom: Zoom,
    tooltip: Tooltip,
    calendar: Calendar | undefined,
  ) {
    const strip = byId('overview');
    const steps = runs.map(({ load }) => stepsIn(load.busyCores, zoom.whole, WIDTH));
    const peak = Math.max(...steps.flat().map(({ value }) => value)) || 1;
    const xOf = (timeUs: number): string => (WIDTH * this.shareOf(timeUs)).toFixed(1);
    // On the very edge, a tick would be cut off.
    const tickXOf = (timeUs: number): string => (2 + (WIDTH - 4) * this.shareOf(timeUs)).toFixed(1);
    const rows = runs.map((run, position) => {
      const area = steps[position]?.map(
        ({ startUs, endUs, value }) => `M${xOf(startUs)},1V${1 - (0.7 * value) / peak}H${xOf(endUs)}V1`,
      );
      const ticks = new Set(troubleTimesUs(run).map((timeUs) => `M${tickXOf(timeUs)},0V0.28`));
      const picture = svgElement(
        'svg',
        { viewBox: `0 0 ${WIDTH} 1`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
        svgElement('path', { class: 'busy', d: area?.join('') ?? '' }),
        svgElement('path', { class: 'troubles', d: [...ticks].join('') }),
      );
      const extent = describeWindow(run, calendar);
      const texts = [runs.length > 1 && run.label, calendar === undefined && extent].filter(Boolean);
      return element('div', { class: 'row' }, element('span', {}, texts.join(': ')), picture);
    });
    strip.append(...rows, this.frame);

    const timeAt = (share: number): number => zoom.whole.startUs + share * (zoom.whole.endUs - zoom.whole.startUs);
    const timeUnder = ({ clientX }: MouseEvent): number =>
      timeAt((clientX - strip.getBoundingClientRect().left) / strip.clientWidth);
    followDrags(
      strip,
      () => strip.getBoundingClientRect(),
      (from, to) => zoom.show({ startUs: timeAt(from), endUs: timeAt(to) }),
    );
    followWheel(strip, zoom, () => 0.5);
    strip.addEventListener('click', (event) => zoom.centreOn(timeUnder(event)));
    strip.addEventListener('keydown', (event) => zoom.press(event));
    strip.addEventListener('pointermove', (event) => tooltip.show(describeTime(timeUnder(event), calendar), event));
    strip.addEventListener('pointerleave', () => tooltip.hide());
  }

  update(): void {
    const [from, to] = [this.shareOf(this.zoom.window.startUs), this.shareOf(this.zoom.window.endUs)];
    Object.assign(this.frame.style, { left: `${100 * from}%`, width: `${100 * (to - from)}%` });
  }

  private shareOf(timeUs: number): number {
    const { startUs, endUs } = this.zoom.whole;
    return (timeUs - startUs) / Math.max(1, endUs - startUs);
  }
}
