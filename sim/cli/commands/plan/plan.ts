import { join } from 'node:path';
import { smallestFirst } from '../../../experiments/plan/curve.js';
import { parseGoal } from '../../../experiments/plan/goal.js';
import { PLAN_FILES, refuseUnownedPlan, writePlanFiles } from '../../../experiments/plan/node/plan-files.js';
import { runPlan } from '../../../experiments/plan/node/run-plan.js';
import { hasAnswer } from '../../../experiments/plan/report.js';
import { planReportLines } from '../../../experiments/plan/report-lines.js';
import { type GivenAxis, parseVaryFlag } from '../../../experiments/sweep/axis.js';
import { axisNames } from '../../../experiments/sweep/axis-title.js';
import { InputError } from '../../../input/input-error.js';
import { printable } from '../../../input/quote.js';
import { parseYaml } from '../../../input/yaml-document.js';
import { planChartFiles, sweepChartFiles } from '../../../views/charts/chart-files.js';
import { setOutcome } from '../../exit-status.js';
import { printJson, printLines, printNote } from '../../printing/terminal.js';
import { withSweepProgress } from '../sweep/sweep.js';
import { fixedWarmUp, sweepFileAt } from '../sweep/sweep-target.js';
import type { PlanArguments } from './command.js';

function axisOf({ vary: [text = '', ...others], 'warm-up': warmUp }: PlanArguments): GivenAxis {
  if (others.length > 0) {
    throw new InputError('a plan varies one value', 'Fix the others with --set, or use "clustersim sweep".');
  }
  const axis = parseVaryFlag(text, parseYaml);
  if (warmUp !== undefined && axis.path === 'warmUp') {
    throw new InputError('--warm-up gives this one value', 'Keep one of the two.', axis.location);
  }
  return smallestFirst(axis);
}

function refuseSweepFile(file: string): void {
  const scenario = sweepFileAt(file)?.scenario;
  if (scenario !== undefined) {
    const hint = `Name its scenario, ${printable(scenario)}, or give this file to "clustersim sweep".`;
    throw new InputError('this is a sweep file, and a plan takes a scenario or a workload', hint, { file });
  }
}

export async function plan(given: PlanArguments): Promise<void> {
  const { out, seed } = given;
  const goals = given.goal.map(parseGoal);
  const seeds = given.seeds ?? (seed === undefined ? undefined : { first: seed, last: seed });
  refuseSweepFile(given.scenario);
  const request = {
    ...given,
    axes: [axisOf(given)] as const,
    goals,
    seeds,
    fixed: fixedWarmUp(given['warm-up']),
    timeoutMs: given.timeout,
    ignoresBaseline: given.baseline === 'ignore',
    onNote: printNote,
    drawCharts: sweepChartFiles,
  };
  if (out !== undefined) {
    refuseUnownedPlan(out);
  }
  const { sweep, report } = await withSweepProgress((onProgress) => runPlan({ ...request, onProgress }));
  if (out !== undefined) {
    writePlanFiles(out, report, await planChartFiles(report, axisNames(sweep)));
  }
  setOutcome(hasAnswer(report));
  if (given.json) {
    printJson(report);
  } else {
    const last =
      out === undefined ? 'Add --out DIR to keep the chart.' : `The chart is in ${join(out, PLAN_FILES.chart)}`;
    printLines([...planReportLines(report), '', last]);
  }
}
