import { escapeControls } from '../../input/quote.js';
import { counted, formatDuration, formatNumber, toSeconds } from '../../input/text/quantities.js';
import { composeFigure, type Figure, type Frame, layoutPanels, legendFor, rowAxis } from './figure.js';
import { COLOURS, STACK_COLOURS } from './theme.js';
import { type TimeAxis, timeEncoding } from './time-axis.js';

/** What a task on the critical path goes through, in order. */
export const PATH_PHASES = [
  { label: 'unsubmitted or held', colour: STACK_COLOURS[4] },
  { label: 'waiting to start', colour: COLOURS.orange },
  { label: 'earlier attempts', colour: STACK_COLOURS[3] },
  { label: 'running', colour: COLOURS.blue },
  { label: 'after its run', colour: STACK_COLOURS[2] },
] as const;

/** One task, or several that follow one another. */
export interface PathRow {
  /** The last of them. */
  readonly task: string;
  readonly taskCount: number;
  readonly startUs: number;
  /** The time in each of `PATH_PHASES`. Together they reach to the next row's start. */
  readonly phasesUs: readonly number[];
}

export interface CriticalPath {
  readonly rows: readonly PathRow[];
  /** Whether its last task ended. */
  readonly isFinished: boolean;
}

const ROW_PX = 17;
const LABELS_PX = 84;

function notesOn({ rows, isFinished }: CriticalPath): string[] {
  const totalsUs = PATH_PHASES.map((_, phase) => rows.reduce((sum, { phasesUs }) => sum + (phasesUs[phase] ?? 0), 0));
  const wholeUs = totalsUs.reduce((sum, timeUs) => sum + timeUs, 0);
  const shares = PATH_PHASES.map(({ label }, phase) => ({ label, percent: (100 * (totalsUs[phase] ?? 0)) / wholeUs }))
    .filter(({ percent }) => percent >= 0.1)
    .map(({ label, percent }) => `${formatNumber(percent)}% ${label}`);
  const tasks = rows.reduce((sum, { taskCount }) => sum + taskCount, 0);
  return [
    tasks === 1
      ? `${isFinished ? 'The task that ended last' : 'A task that never ended'}. It depends on no other that is known.`
      : `From ${isFinished ? 'the task that ended last' : 'a task that never ended'}, back through each dependency that ended last.`,
    `${counted(tasks, 'task')} in ${formatDuration(wholeUs)}${shares.length > 0 ? `: ${shares.join('; ')}` : ''}.`,
    ...(tasks > rows.length
      ? [`Aggregated: a row sums up to ${counted(rows[0]?.taskCount ?? 0, 'task')}, and is named by the last.`]
      : []),
  ];
}

function segmentsOf({
  rows,
}: CriticalPath): { task: string; row: number; phase: string; startUs: number; endUs: number }[] {
  return rows.flatMap(({ task, startUs, phasesUs }, row) => {
    let endUs = startUs;
    return PATH_PHASES.flatMap(({ label }, phase) => {
      const lengthUs = phasesUs[phase] ?? 0;
      endUs += lengthUs;
      return lengthUs > 0 ? [{ task, row, phase: label, startUs: endUs - lengthUs, endUs }] : [];
    });
  });
}

export function pathFigure(
  runs: readonly { readonly label: string; readonly path: CriticalPath }[],
  time: TimeAxis,
  frame: Frame,
): Figure {
  const layout = layoutPanels(frame, runs.length, LABELS_PX);
  const rowCount = Math.max(2, ...runs.map(({ path }) => path.rows.length));
  const heightPx = rowCount * ROW_PX;
  const segments = runs.map(({ path }) => segmentsOf(path));
  const phases = PATH_PHASES.filter(({ label }) => segments.flat().some(({ phase }) => phase === label));
  const scale = { domain: phases.map(({ label }) => label), range: phases.map(({ colour }) => colour) };
  const panels = runs.map(({ label, path }, index) => {
    const own = segments[index] ?? [];
    const values = own.map(({ task, row, phase, startUs, endUs }) => ({
      task,
      phase,
      time: startUs / time.unitUs,
      endTime: endUs / time.unitUs,
      top: row + 0.15,
      bottom: row + 0.85,
      tip: `${escapeControls(task)}: ${phase}, ${formatDuration(endUs - startUs)}`,
    }));
    const axis = rowAxis(
      layout,
      'Task',
      path.rows.map(({ task }) => task),
      heightPx,
    );
    const encoding = {
      x: timeEncoding(time, layout.plotPx),
      x2: { field: 'endTime' },
      y: { field: 'top', type: 'quantitative', scale: { domain: [0, rowCount], reverse: true, nice: false }, axis },
      y2: { field: 'bottom' },
      fill: {
        field: 'phase',
        type: 'nominal',
        scale,
        legend: { ...legendFor(layout, scale.domain), symbolType: 'square' },
      },
      tooltip: { field: 'tip' },
    };
    return {
      run: label,
      heightPx,
      view: { data: { values }, mark: { type: 'rect', cursor: 'pointer' }, encoding },
      rows: own.map(({ task, phase, startUs, endUs }) => ({
        task,
        phase,
        start_s: toSeconds(startUs),
        end_s: toSeconds(endUs),
      })),
      notes: notesOn(path),
    };
  });
  return composeFigure('critical-path', 'Critical path', layout, panels);
}
