import { join } from 'node:path';
import { InputError } from '../input/input-error.js';
import { printable } from '../input/quote.js';
import { parseYaml } from '../input/yaml-document.js';
import { PLAN_FILES, refuseForeignPlan, writePlanFiles } from '../node/plan-files.js';
import { defineSweep } from '../node/sweep/define.js';
import { runSweep } from '../node/sweep/run-sweep.js';
import { conclude } from '../plan/conclude.js';
import { Curve, smallestFirst } from '../plan/curve.js';
import { type Goal, parseGoal } from '../plan/goal.js';
import { planReportLines } from '../plan/report-lines.js';
import { type GivenAxis, parseVaryFlag } from '../sweep/axis.js';
import { axisNames } from '../sweep/axis-title.js';
import type { PlanArguments } from './commands/plan.js';
import { setOutcome } from './exit-status.js';
import { withSweepProgress } from './sweep.js';
import { fixedWarmUp, sweepFileAt } from './sweep-target.js';
import { printJson, printLines, printNote } from './terminal.js';

function axisOf({ vary: [text = '', ...others], set = [], 'warm-up': warmUp }: PlanArguments): GivenAxis {
  if (others.length > 0) {
    throw new InputError('a plan varies one value', 'Fix the others with --set, or use "clustersim sweep".');
  }
  const axis = parseVaryFlag(text, parseYaml);
  if (set.some((assignment) => assignment.replace(/\s*=.*/s, '') === axis.path)) {
    throw new InputError('--set gives this one value', 'Keep one of the two.', axis.location);
  }
  if (warmUp !== undefined && axis.path === 'warmUp') {
    throw new InputError('--warm-up gives this one value', 'Keep one of the two.', axis.location);
  }
  return smallestFirst(axis);
}

function refuseSweepFile(file: string): void {
  const scenario = sweepFileAt(file)?.scenario;
  if (scenario !== undefined) {
    const mend = `Name its scenario, ${printable(scenario)}, or give this file to "clustersim sweep".`;
    throw new InputError('this is a sweep file, and a plan takes a scenario or a workload', mend, { file });
  }
}

/** With no price, every cost is 0 and any bound on it would pass. */
function refuseUnpricedGoal(goals: readonly Goal[], hasPrice: boolean): void {
  if (!hasPrice && goals.some(({ metric }) => metric === 'cost')) {
    const mend = 'Give --price, or a "price" under cluster.workers.';
    throw new InputError('a goal bounds the cost, but no worker has a price', mend);
  }
}

export async function plan(given: PlanArguments): Promise<void> {
  const { out, price, seed, timeout: timeoutMs } = given;
  const goals = given.goal.map(parseGoal);
  const seeds = given.seeds ?? (seed === undefined ? undefined : { first: seed, last: seed });
  refuseSweepFile(given.scenario);
  const fixed = fixedWarmUp(given['warm-up']);
  const { sweep, notes, replaysLog, hasPrices } = defineSweep({ ...given, axes: [axisOf(given)], seeds, fixed });
  refuseUnpricedGoal(goals, hasPrices || price !== undefined);
  if (out !== undefined) {
    refuseForeignPlan(out);
  }
  notes.forEach(printNote);

  const curve = new Curve(sweep, goals, price);
  const options = {
    ...given,
    timeoutMs,
    view: { metrics: [...new Set(goals.map(({ metric }) => metric))], baseline: null },
  };
  await withSweepProgress((onProgress) => runSweep(sweep, { ...options, onProgress, onRow: (row) => curve.add(row) }));
  const report = conclude(curve, replaysLog);
  if (out !== undefined) {
    await writePlanFiles(out, report, axisNames(sweep));
  }
  setOutcome(report.points.some(({ met }) => met));
  if (given.json) {
    printJson(report);
  } else {
    const last =
      out === undefined ? 'Add --out DIR to keep the chart.' : `The chart is in ${join(out, PLAN_FILES.chart)}`;
    printLines([...planReportLines(report), '', last]);
  }
}
