import { escapeControls } from '../../input/quote.js';
import { counted, formatCount, formatNumber, US_PER_SECOND } from '../../input/text/quantities.js';
import { capitalized } from '../../input/text/words.js';
import type { GroupMetrics } from '../../verdict/result.js';
import { composeFigure, type Figure, type Frame, layoutPanels, legendFor, rowAxis } from './figure.js';
import { TOOLTIP, tipText } from './hover.js';
import { FONT_PX, INK, STACK_COLOURS } from './theme.js';
import { inUnit, LABELS_APART, lengthUnitFor } from './time-axis.js';

const MOST_ROWS = 12;
const BAR_PX = 12;
const LABELS_PX = 72;
/** Room for the figure beside the longest bar. */
const FIGURE_PX = 36;
const RECORDED = 'recorded';

export const WAIT_GROUPINGS = ['user', 'size', 'partition'] as const;
export type WaitGrouping = (typeof WAIT_GROUPINGS)[number];

export interface GroupWait
  extends Pick<GroupMetrics, 'tasks' | 'coreHours' | 'meanWaitSeconds' | 'recordedMeanWaitSeconds'> {
  readonly name: string;
}

interface GroupedRun {
  readonly label: string;
  /** In the order in which to show them. */
  readonly groups: readonly GroupWait[];
  /** Of all its jobs, so that every grouping gets the same unit. */
  readonly typicalWaitUs: number;
}

interface GroupBar {
  readonly series: string;
  readonly group: GroupWait;
  readonly waitUs: number;
}

/** A bar for each run, and one for the record, which runs of one log share. */
function barsOf(name: string, runs: readonly GroupedRun[]): GroupBar[] {
  const own = runs.flatMap(({ label, groups }) =>
    groups
      .filter((group) => group.name === name)
      .map((group) => ({ series: runs.length > 1 ? label : 'simulated', group })),
  );
  const recorded = own.find(({ group }) => group.recordedMeanWaitSeconds !== null)?.group;
  return [
    ...own.map((bar) => ({ ...bar, waitUs: bar.group.meanWaitSeconds * US_PER_SECOND })),
    ...(recorded
      ? [{ series: RECORDED, group: recorded, waitUs: (recorded.recordedMeanWaitSeconds ?? 0) * US_PER_SECOND }]
      : []),
  ];
}

function namesWorthShowing(groups: readonly GroupWait[]): string[] {
  const longestFirst = groups.toSorted((a, b) => b.tasks * b.meanWaitSeconds - a.tasks * a.meanWaitSeconds);
  return [...new Set([...groups.slice(0, MOST_ROWS / 2), ...longestFirst].map(({ name }) => name))].slice(0, MOST_ROWS);
}

/** The mean wait of each user, size or partition, beside what the log records. */
export function groupWaitFigure(by: WaitGrouping, runs: readonly GroupedRun[], frame: Frame): Figure {
  const layout = layoutPanels(frame, 1, LABELS_PX);
  const all = [...new Set(runs.flatMap(({ groups }) => groups.map(({ name }) => name)))];
  const names =
    by === 'size'
      ? all
      : namesWorthShowing(runs[0]?.groups.length ? runs[0].groups : runs.flatMap(({ groups }) => groups));
  const rows = names.map((name) => barsOf(name, runs));
  const series = [...new Set(rows.flat().map((bar) => bar.series))];
  const longestUs = Math.max(1, ...rows.flat().map(({ waitUs }) => waitUs));
  const unit = lengthUnitFor(Math.max(...runs.map(({ typicalWaitUs }) => typicalWaitUs)));
  const heightPx = names.length * (series.length * BAR_PX + 8);
  const values = rows.flatMap((bars, row) =>
    bars.map(({ series: own, group, waitUs }) => {
      const edge = (bar: number): number => row + 0.12 + (0.76 * bar) / series.length;
      const [top, bottom] = [edge(series.indexOf(own)), edge(series.indexOf(own) + 1)];
      const text = inUnit(waitUs, unit);
      const tip = tipText([
        `${capitalized(by)} ${group.name}, ${own}: ${text} ${unit.name}`,
        `${counted(group.tasks, 'job')}, ${formatNumber(group.coreHours)} core-hours`,
      ]);
      return { series: escapeControls(own), wait: waitUs / unit.us, top, bottom, text, tip };
    }),
  );
  const domain = series.map(escapeControls);
  const legend = series.length > 1 ? { ...legendFor(layout, domain), symbolType: 'square' } : null;
  const encoding = {
    x: {
      field: 'wait',
      type: 'quantitative',
      scale: { domain: [0, longestUs / unit.us / (1 - FIGURE_PX / layout.plotPx)], nice: false },
      axis: { title: `Mean wait (${unit.name})`, tickCount: 5, format: ',~f', ...LABELS_APART },
    },
    y: {
      field: 'top',
      type: 'quantitative',
      scale: { domain: [0, names.length], reverse: true, nice: false },
      axis: rowAxis(layout, by === 'size' ? 'Cores' : capitalized(by), names, heightPx),
    },
  };
  const fill = { field: 'series', type: 'nominal', scale: { domain, range: STACK_COLOURS }, legend };
  const label = { type: 'text', align: 'left', baseline: 'top', dx: 3, dy: 1, fontSize: FONT_PX.note, color: INK };
  const layer = [
    { mark: { type: 'rect' }, encoding: { x2: { datum: 0 }, y2: { field: 'bottom' }, fill, ...TOOLTIP } },
    { mark: label, encoding: { text: { field: 'text' } } },
  ];
  const notes =
    names.length < all.length
      ? [
          `Of ${formatCount(all.length)}, the ${MOST_ROWS / 2} with the most core-hours, and then those whose jobs waited longest in all.`,
        ]
      : [];
  const panel = { run: '', heightPx, view: { data: { values }, encoding, layer }, rows: [], notes };
  const data = rows.flat().map(({ series: own, group, waitUs }) => ({
    [by === 'size' ? 'cores' : by]: group.name,
    series: own,
    jobs: group.tasks,
    core_hours: group.coreHours,
    mean_wait_s: waitUs / US_PER_SECOND,
  }));
  return { ...composeFigure(`waits-by-${by}`, `Mean wait by ${by}`, layout, [panel]), rows: data };
}
