import { escapeControls } from '../../input/quote.js';
import { counted, formatDuration, toSeconds } from '../../input/text/quantities.js';
import { Diagram } from './diagram.js';
import { composeFigure, type Figure, type Frame, layoutBarePanels, type Panel } from './figure.js';
import { shortened, wrapToWidth } from './text-width.js';
import { COLOURS, FONT_PX, INK } from './theme.js';

/** A message, or something that happens on one host. */
export interface RetryCycleStep {
  readonly timeUs: number;
  readonly side: 'belief' | 'truth';
  readonly from: string;
  /** The same as `from`, if it is no message. */
  readonly to: string;
  readonly text: string;
}

/** Once round a loop, with the step that begins the next time round. */
export interface RetryCycle {
  readonly task: string;
  readonly steps: readonly RetryCycleStep[];
  /** How many steps before the last are not in `steps`. */
  readonly leftOut: number;
}

const LINE_PX = 13;
const HEAD_PX = 22;
const TIME_PX = 50;
const HOST_PX = { narrowest: 48, widest: 84 };
const TEXT_PX = 260;

function panelOf(run: string, { task, steps, leftOut }: RetryCycle, widthPx: number): Panel {
  const diagram = new Diagram();
  const hosts = [...new Set(['manager', ...steps.flatMap(({ from, to }) => [from, to])])];
  const wantedPx = Math.min(HOST_PX.widest, Math.max(HOST_PX.narrowest, (widthPx - TIME_PX - TEXT_PX) / hosts.length));
  const hostPx = Math.min(wantedPx, (0.45 * widthPx) / hosts.length);
  const xOf = (host: string): number => TIME_PX + (hosts.indexOf(host) + 0.5) * hostPx;
  const textX = TIME_PX + hosts.length * hostPx + 4;
  const firstUs = steps[0]?.timeUs ?? 0;
  const wrapped = steps.map(({ text }) => wrapToWidth(escapeControls(text), 0.96 * (widthPx - textX), FONT_PX.label));
  const heightPx = wrapped.reduce((total, lines) => total + lines.length * LINE_PX + 8, HEAD_PX + 10);
  for (const host of hosts) {
    diagram.line([xOf(host), HEAD_PX - 4], [xOf(host), heightPx], { colour: '#bbbbbb', widthPx: 1 });
    diagram.text([xOf(host), 8], shortened(escapeControls(host), hostPx - 2, FONT_PX.note), {
      isBold: true,
      sizePx: FONT_PX.note,
    });
  }
  let y = HEAD_PX + 12;
  for (const [index, { timeUs, side, from, to }] of steps.entries()) {
    const colour = side === 'belief' ? COLOURS.blue : INK;
    if (timeUs !== steps[index - 1]?.timeUs) {
      diagram.text([TIME_PX, y], `+${formatDuration(timeUs - firstUs)}`, {
        align: 'right',
        colour: '#555555',
        sizePx: FONT_PX.note,
      });
    }
    if (from === to) {
      diagram.box([xOf(from) - 4, y - 4], [xOf(from) + 4, y + 4], side === 'belief' ? 'white' : INK, {
        colour,
        widthPx: 1.5,
      });
    } else {
      diagram.arrow(
        [
          [xOf(from), y],
          [xOf(to), y],
        ],
        { colour, widthPx: 1.3 },
      );
    }
    for (const line of wrapped[index] ?? []) {
      diagram.text([textX, y], line, { align: 'left', colour });
      y += LINE_PX;
    }
    y += 8;
  }
  return {
    run,
    heightPx,
    view: diagram.view(),
    rows: steps.map(({ timeUs, ...step }) => ({ time_s: toSeconds(timeUs), ...step })),
    notes: [
      `The last whole cycle of ${task}, from ${formatDuration(firstUs)}.`,
      'An arrow is a message, at the time it is sent. Hollow boxes, and all in blue, are what the manager believes.',
      ...(leftOut > 0 ? [`It leaves out ${counted(leftOut, 'step')} before the last.`] : []),
    ],
  };
}

export function cycleFigure(
  runs: readonly { readonly label: string; readonly lastCycle: RetryCycle }[],
  frame: Frame,
): Figure {
  const layout = layoutBarePanels(frame, runs.length);
  return composeFigure(
    'lap',
    'One cycle of the loop',
    layout,
    runs.map(({ label, lastCycle }) => panelOf(label, lastCycle, layout.plotPx)),
  );
}
