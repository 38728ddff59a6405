import type { TopLevelSpec } from 'vega-lite';
import { formatCount, formatNumber } from '../../sim/input/text/quantities.js';
import type { RunResult } from '../../sim/verdict/result.js';
import { titled, VARIANTS, type Variant, variantSteps } from './chart-parts.js';
import { type Step, stepsWithin, thinned } from './steps.js';

const MOST_STEPS = 200;
/** Room to the right of the last step, in which a run that is stuck shows as a level line. */
const TIME_MARGIN = 1.3;

export interface CaseRun {
  readonly result: RunResult;
  readonly steps: readonly Step[];
}

interface Panel {
  readonly name: string;
  readonly measure: string;
  readonly caption: string;
  readonly endSeconds: number;
  readonly points: readonly (Step & { readonly variant: Variant })[];
  readonly finishes: readonly (Step & { readonly variant: Variant })[];
}

function captionOf({ verdict, tasks, makespanSeconds }: RunResult, fixed: RunResult): string {
  if (tasks.unfinished > 0) {
    return `Faulty: ${verdict}, ${formatCount(tasks.unfinished)} unfinished`;
  }
  const delay = formatNumber(makespanSeconds - fixed.makespanSeconds);
  return `Faulty: ${verdict}, ${tasks.failed > 0 ? `but ${tasks.failed} failed` : `ends ${delay} s later`}`;
}

export function casePanel(name: string, measure: string, runs: Readonly<Record<Variant, CaseRun>>): Panel {
  const lastStepSeconds = Math.max(...VARIANTS.map((variant) => runs[variant].steps.at(-1)?.time ?? 0));
  const endSeconds = Math.ceil(lastStepSeconds * TIME_MARGIN);
  const curves = VARIANTS.map((variant) => {
    const { result, steps } = runs[variant];
    const hasFinished = result.tasks.unfinished === 0;
    const shown = thinned(stepsWithin(steps, 0, hasFinished ? result.makespanSeconds : endSeconds), MOST_STEPS);
    return { hasFinished, points: shown.map((step) => ({ variant, ...step })) };
  });
  return {
    name,
    measure,
    caption: captionOf(runs.faulty.result, runs.fixed.result),
    endSeconds,
    points: curves.flatMap(({ points }) => points),
    finishes: curves.flatMap(({ hasFinished, points }) => (hasFinished ? points.slice(-1) : [])),
  };
}

function panelSpec({ name, measure, caption, endSeconds, points, finishes }: Panel): object {
  const x = {
    scale: { domain: [0, endSeconds], nice: false },
    axis: { title: 'Simulated time (s)', tickCount: 3, grid: false, titleFontSize: 11 },
  };
  const y = {
    scale: { domain: [0, 1.08 * Math.max(...points.map(({ value }) => value))], nice: false },
    axis: {
      title: measure.replace(/^./, (first) => first.toUpperCase()),
      tickCount: 4,
      tickMinStep: 1,
      minExtent: 46,
      maxExtent: 46,
      titleFontSize: 11,
    },
  };
  const dot = { type: 'point', filled: true, size: 50, opacity: 1 };
  return {
    width: 200,
    height: 115,
    title: { text: name, subtitle: caption, fontSize: 12, frame: 'group', offset: 8 },
    layer: [variantSteps(points, x, y, true), { ...variantSteps(finishes, x, y, true), mark: dot }],
  };
}

export function casesChart(panels: readonly Panel[]): TopLevelSpec {
  const note = 'A dot marks the end of a run. A line without one belongs to a run that never finishes.';
  return titled('Twelve scheduler bugs, with and without their fixes', [note], {
    columns: 3,
    bounds: 'flush',
    spacing: { row: 92, column: 86 },
    concat: panels.map(panelSpec),
  });
}
