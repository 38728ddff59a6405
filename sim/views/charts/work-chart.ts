import { counted, formatCount, formatDuration, US_PER_SECOND } from '../../input/text/quantities.js';
import type { RunResult } from '../../verdict/result.js';
import { composeFigure, type Figure, type Frame, layoutPanels, rowAxis } from './figure.js';
import { TOOLTIP, tipText } from './hover.js';
import { COLOURS, FONT_PX, INK } from './theme.js';
import { inUnit, timeUnitFor } from './time-axis.js';

const MOST_ROWS = 10;
const ROW_PX = 19;
const LABELS_PX = 104;
/** Room for the figure beside the longest bar. */
const FIGURE_PX = 78;

interface LabelledWork {
  readonly label: string;
  readonly isLive?: boolean;
  readonly work: RunResult['work'];
}

/** The manager's time by kind of work; or its counted steps, if they cost no time. */
export function workFigure(runs: readonly LabelledWork[], frame: Frame): Figure {
  const layout = layoutPanels(frame, runs.length, LABELS_PX);
  const isTimed = runs.some(({ work }) => Object.values(work).some(({ seconds }) => seconds > 0));
  const amounts = runs.map(({ work }) => {
    return new Map(
      Object.entries(work).map(([kind, { seconds, steps }]) => [kind, isTimed ? seconds * US_PER_SECOND : steps]),
    );
  });
  const ranked = amounts
    .flatMap((byKind) => [...byKind])
    .filter(([, amount]) => amount > 0)
    .sort((a, b) => b[1] - a[1]);
  const kinds = [...new Set(ranked.map(([kind]) => kind))];
  const [shown, rest] = [kinds.slice(0, MOST_ROWS), kinds.slice(MOST_ROWS)];
  const groups = [...shown.map((kind) => [kind]), ...(rest.length > 0 ? [rest] : [])];
  const labels = [...shown, ...(rest.length > 0 ? [`${formatCount(rest.length)} others`] : [])];
  const totals = amounts.map((byKind) =>
    groups.map((group) => group.reduce((sum, kind) => sum + (byKind.get(kind) ?? 0), 0)),
  );
  const most = Math.max(1, ...totals.flat());
  const unit = isTimed ? timeUnitFor(most) : { name: 'steps', us: 1 };
  const heightPx = Math.max(2, labels.length) * ROW_PX;
  const domain = [0, most / unit.us / (1 - FIGURE_PX / layout.plotPx)];
  const axis = {
    title: `${isTimed ? "Manager's time" : 'Counted work'} (${unit.name})`,
    tickCount: 4,
    labelOverlap: 'greedy',
    labelSeparation: 6,
    format: ',~f',
  };
  const encoding = {
    x: { field: 'amount', type: 'quantitative', stack: null, scale: { domain, nice: false }, axis },
    y: {
      field: 'middle',
      type: 'quantitative',
      scale: { domain: [0, Math.max(1, labels.length)], reverse: true, nice: false },
      axis: rowAxis(layout, 'Work', labels, heightPx),
    },
  };
  const layer = [
    {
      mark: { type: 'rule', strokeWidth: ROW_PX - 6, color: COLOURS.blue },
      encoding: { x2: { datum: 0 }, ...TOOLTIP },
    },
    {
      mark: { type: 'text', align: 'left', dx: 4, fontSize: FONT_PX.note, color: INK },
      encoding: { text: { field: 'text' } },
    },
  ];
  const panels = runs.map(({ label, work, isLive }, index) => {
    const whyUntimed = isLive
      ? 'A live run counts its steps, and does not time them.'
      : 'The scenario gives the manager no costs, so these steps took no time.';
    const values = (totals[index] ?? []).map((amount, row) => {
      return {
        amount: amount / unit.us,
        middle: row + 0.5,
        text: isTimed ? `${inUnit(amount, unit)} ${unit.name}` : formatCount(amount),
        tip: tipText([labels[row], isTimed ? formatDuration(amount) : counted(amount, 'step')]),
      };
    });
    return {
      run: label,
      heightPx,
      view: { data: { values }, encoding, layer },
      rows: Object.entries(work).map(([kind, { steps, seconds }]) => ({ work: kind, steps, time_s: seconds })),
      notes: isTimed ? [] : [whyUntimed],
    };
  });
  return composeFigure(
    'manager-work',
    isTimed ? "Where the manager's time went" : "The manager's work",
    layout,
    panels,
  );
}
