import { describeReplay } from '../../../experiments/plan/baseline-lines.js';
import { describeBound, type Goal, unitOf } from '../../../experiments/plan/goal.js';
import { splitGroupMetric } from '../../../experiments/plan/group.js';
import {
  comparesOptions,
  isContradicted,
  lacksWork,
  type PlanPoint,
  type PlanReport,
  withholdsAnswer,
} from '../../../experiments/plan/report.js';
import { type AxisNames, axisName, axisTitle } from '../../../experiments/sweep/axis-title.js';
import { metricTitle } from '../../../experiments/sweep/metric-title.js';
import { scaleOf } from '../../../experiments/sweep/scale.js';
import type { Estimate } from '../../../experiments/sweep/statistics.js';
import { escapeControls } from '../../../input/quote.js';
import {
  columnName,
  composeFigure,
  type Figure,
  FOLDER_FRAME,
  type Frame,
  layoutPanels,
  leftAxis,
  legendFor,
  type PanelLayout,
} from '../figure.js';
import { acrossEncoding, describeMethod, estimateColumns } from '../sweep/chart.js';
import { chartLabel } from '../sweep/chart-layout.js';
import { COLOURS } from '../theme.js';

const SECONDS_PER_HOUR = 3600;
/** A curve that rises further above its goal than this would flatten the part that matters, and gets a log scale. */
const LOG_SPAN = 12;

const STANDINGS = ['meets the goals', 'misses', 'cannot count'] as const;

interface Panel {
  readonly title: string;
  /** The figures are divided by this. */
  readonly unit: number;
  readonly goal: Goal | undefined;
  estimateAt(point: PlanPoint): Estimate | null;
}

interface Mark {
  readonly x: number | string;
  readonly standing: (typeof STANDINGS)[number];
  readonly mean: number | null;
  readonly low: number | null;
  readonly high: number | null;
  readonly isAnswer: boolean;
}

function panelsOf({ goals, points }: PlanReport, costTitle: string): Panel[] {
  const panels = goals.map((goal, position): Panel => {
    const isInHours = unitOf(goal.metric) === 'seconds' && goal.value >= SECONDS_PER_HOUR;
    const { group, key = goal.metric } = splitGroupMetric(goal.metric) ?? {};
    return {
      title:
        (group === undefined ? '' : `${chartLabel(group.name)}: `) +
        metricTitle(key, false, isInHours ? 'h' : undefined),
      unit: isInHours ? SECONDS_PER_HOUR : 1,
      goal,
      estimateAt: (point) => point.goals[position]?.estimate ?? null,
    };
  });
  const others = (['cost', 'energyKwh'] as const)
    .filter((key) => points.some((point) => point[key] !== null) && !goals.some(({ metric }) => metric === key))
    .map((key): Panel => {
      const title = key === 'cost' ? costTitle : metricTitle(key, false);
      return { title, unit: 1, goal: undefined, estimateAt: (point) => point[key] };
    });
  return [...panels, ...others];
}

function marksOf(report: PlanReport, amounts: readonly number[] | undefined, panel: Panel): Mark[] {
  const { points, answer } = report;
  const scaled = (figure: number | null): number | null => (figure === null ? null : Math.max(0, figure) / panel.unit);
  return points.map((point, position) => {
    const { mean = null, low = null, high = null } = panel.estimateAt(point) ?? {};
    return {
      x: amounts?.[position] ?? chartLabel(point.value),
      standing: point.problem === null ? STANDINGS[point.met ? 0 : 1] : STANDINGS[2],
      mean: scaled(mean),
      low: scaled(low),
      high: scaled(high),
      isAnswer: !withholdsAnswer(report) && point.met && point.value === answer,
    };
  });
}

function verticalScale(marks: readonly Mark[], bound: number): object {
  const isSteep = bound > 0 && marks.some(({ mean }) => (mean ?? 0) > LOG_SPAN * bound);
  // Unlike a plain log scale, this one has a place for 0.
  return isSteep ? { type: 'symlog', constant: bound / 2, zero: true, nice: false } : { zero: true };
}

function verticalTicks(marks: readonly Mark[], bound: number): object {
  const top = marks.reduce((most, { mean, high }) => Math.max(most, high ?? mean ?? 0), 0);
  if (!('type' in verticalScale(marks, bound))) {
    return { tickCount: 6 };
  }
  const values = [0];
  for (let tick = bound; tick <= top; tick *= 4) {
    values.push(tick);
  }
  return { values, format: ',.4~r' };
}

/** The curve crosses the goal at the answer, so the label keeps to the other end. */
function labelPlace(marks: readonly Mark[]): object {
  const isAnswerOnTheRight = marks.findIndex(({ isAnswer }) => isAnswer) >= marks.length / 2;
  return isAnswerOnTheRight ? { align: 'left', x: 0, dx: 4 } : { align: 'right', x: 'width' };
}

function goalLayers(goal: Goal, bound: number, marks: readonly Mark[]): object[] {
  const data = { values: [{ label: escapeControls(`The goal: ${describeBound(goal)}`) }] };
  const text = { type: 'text', ...labelPlace(marks), baseline: 'bottom', dy: -4, color: COLOURS.vermilion };
  return [
    { data, mark: { type: 'rule', color: COLOURS.vermilion, strokeDash: [6, 3] }, encoding: { y: { datum: bound } } },
    { data, mark: text, encoding: { y: { datum: bound }, text: { field: 'label' } } },
  ];
}

function layersOf(panel: Panel, marks: readonly Mark[], x: object, isOrdered: boolean, room: PanelLayout): object[] {
  const bound = (panel.goal?.value ?? 0) / panel.unit;
  const [scale, axis] = [
    verticalScale(marks, bound),
    { ...leftAxis(room, panel.title), format: ',~r', ...verticalTicks(marks, bound) },
  ];
  const y = (field: string): object => ({ field, type: 'quantitative', scale, axis });
  const interval = { x, y: y('low'), y2: { field: 'high' } };
  const shown = STANDINGS.filter((name) => marks.some((mark) => mark.standing === name));
  const standing = (range: readonly string[]): object => ({
    field: 'standing',
    scale: { domain: STANDINGS, range },
    legend: { ...legendFor(room, shown), values: shown },
  });
  const dots = {
    x,
    color: standing([COLOURS.green, COLOURS.grey, COLOURS.black]),
    shape: standing(['circle', 'square', 'cross']),
  };
  const dot = { type: 'point', filled: true, size: 45, opacity: 1 };
  // A line through a value that cannot count would show a trend that is not there.
  const transform = [{ filter: { not: { field: 'standing', equal: STANDINGS[2] } } }];
  const spread = isOrdered
    ? [
        { transform, mark: { type: 'area', color: COLOURS.blue, opacity: 0.2 }, encoding: interval },
        { transform, mark: { type: 'line', color: COLOURS.blue, strokeWidth: 1.5 }, encoding: { x, y: y('mean') } },
      ]
    : [{ mark: { type: 'rule', color: COLOURS.blue, strokeWidth: 2 }, encoding: interval }];
  return [
    { transform: [{ filter: 'datum.isAnswer' }], mark: { type: 'rule', color: COLOURS.green }, encoding: { x } },
    ...spread,
    { mark: dot, encoding: { ...dots, y: y('mean') } },
    { transform: [{ filter: 'datum.mean === null' }], mark: { ...dot, y: 0 }, encoding: dots },
    ...(panel.goal === undefined ? [] : goalLayers(panel.goal, bound, marks)),
  ];
}

function titleOf(report: PlanReport, name: string): string {
  const { modelAnswer, baseline } = report;
  const value = `${name} = ${chartLabel(modelAnswer)}`;
  if (withholdsAnswer(report)) {
    const cause = lacksWork(report) ? 'too much work is left out of' : 'the log contradicts';
    return `No answer: ${cause} the model${modelAnswer === null ? '' : `, which gives ${value}`}`;
  }
  if (modelAnswer === null) {
    return `No answer for ${name}`;
  }
  return `${baseline?.reproduced === false ? "The model's answer" : 'The answer'}: ${value}`;
}

/** A panel for each goal, with its bound and the 95% intervals, and one each for any cost and energy. */
export function planFigure(
  report: PlanReport,
  names: AxisNames,
  frame: Frame = FOLDER_FRAME,
  costTitle: string = 'Cost',
): Figure {
  const { path, points, baseline } = report;
  const across = { path, values: points.map(({ value }) => value) };
  const scale = comparesOptions(report) ? undefined : scaleOf(across);
  // Names would otherwise come in the order of the layers, which begin with the answer.
  const order = scale === undefined && { sort: across.values.map(chartLabel) };
  const room = layoutPanels(frame, 1);
  const x = { ...acrossEncoding({ across, scale, colour: undefined, names }, room), ...order };
  const text = titleOf(report, axisName(path, names));
  const notes = [
    ...(baseline?.replays.filter(({ reproduced }) => !reproduced).map(describeReplay) ?? []),
    ...(isContradicted(report) ? ["Model the site's machine and policy more closely, or add --baseline ignore."] : []),
    ...(points.some(({ limit }) => limit === null) ? ['A value that gave no figure is marked at the top.'] : []),
    ...(points.some(({ undoneTasks, problem }) => undoneTasks > 0 && problem !== null)
      ? ['A value cannot count if it leaves tasks undone that another finishes.']
      : []),
  ];
  const panels = panelsOf(report, costTitle).map((panel) => ({ panel, marks: marksOf(report, scale?.amounts, panel) }));
  const views = panels.map(({ panel, marks }) => ({
    run: '',
    heightPx: panel.goal === undefined ? 130 : Math.round(Math.min(260, Math.max(180, 0.4 * room.plotPx))),
    view: { data: { values: marks }, layer: layersOf(panel, marks, x, scale !== undefined, room) },
    rows: [],
    notes: [`${report.name}: ${describeMethod(report)}.`, ...notes],
  }));
  const figure = composeFigure('plan', text, room, views);
  const rows = (panels[0]?.marks ?? []).map(({ x: value, standing, isAnswer }, position) => ({
    [columnName(axisTitle(across, names, 'amounts'))]: value,
    ...Object.assign({}, ...panels.map(({ panel, marks }) => estimateColumns(panel.title, marks[position] as Mark))),
    standing,
    is_answer: String(isAnswer),
  }));
  return { ...figure, rows, spec: { ...figure.spec, resolve: { scale: { x: 'shared' } } } };
}
