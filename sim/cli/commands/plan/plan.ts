import { join } from 'node:path';
import { smallestFirst } from '../../../experiments/plan/curve.js';
import { parseGoal } from '../../../experiments/plan/goal.js';
import {
  PLAN_FILES,
  refuseUnownedPlan,
  writePlanFiles,
  writeQuestion,
} from '../../../experiments/plan/node/plan-files.js';
import { finishPlan, preparePlan } from '../../../experiments/plan/node/run-plan.js';
import { readOptions } from '../../../experiments/plan/options.js';
import type { PlanQuestion } from '../../../experiments/plan/question.js';
import { answerQuestion } from '../../../experiments/plan/question.js';
import type { PlanReport } from '../../../experiments/plan/report.js';
import { hasAnswer } from '../../../experiments/plan/report.js';
import { planReportLines } from '../../../experiments/plan/report-lines.js';
import { type GivenAxis, parseVaryFlag } from '../../../experiments/sweep/axis.js';
import { axisNames } from '../../../experiments/sweep/axis-title.js';
import { readManifest } from '../../../experiments/sweep/node/manifest-file.js';
import { withRows } from '../../../experiments/sweep/node/read-sweep.js';
import { runSweep } from '../../../experiments/sweep/node/run-sweep.js';
import type { Sweep } from '../../../experiments/sweep/sweep.js';
import { InputError } from '../../../input/input-error.js';
import { printable } from '../../../input/quote.js';
import { parseYaml } from '../../../input/yaml-document.js';
import { readDocument } from '../../../scenario/node/load-file.js';
import { planChartFiles, sweepChartFiles } from '../../../views/charts/chart-files.js';
import { setOutcome } from '../../exit-status.js';
import { printJson, printLines, printNote } from '../../printing/terminal.js';
import { isFinished, printSweep, withSweepProgress } from '../sweep/sweep.js';
import { fixedWarmUp, sweepFileAt } from '../sweep/sweep-target.js';
import type { PlanArguments } from './command.js';

function axisOf({ vary: [text, ...others] = [], 'warm-up': warmUp }: PlanArguments): GivenAxis {
  if (text === undefined) {
    throw new InputError('a plan needs something to compare', 'Give --vary path=values, or --options FILE.');
  }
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

async function publish(
  report: PlanReport,
  sweep: Sweep,
  { out, json }: Pick<PlanArguments, 'out' | 'json'>,
): Promise<void> {
  if (out !== undefined) {
    writePlanFiles(out, report, await planChartFiles(report, axisNames(sweep)));
  }
  setOutcome(hasAnswer(report));
  if (json) {
    printJson(report);
  } else {
    const last =
      out === undefined ? 'Add --out DIR to keep the chart.' : `The chart is in ${join(out, PLAN_FILES.chart)}`;
    printLines([...planReportLines(report), '', last]);
  }
}

/** Answers from a folder that has all the runs. */
export async function answerInFolder(
  question: PlanQuestion,
  given: { readonly out: string; readonly json: boolean },
): Promise<void> {
  const manifest = readManifest(given.out);
  const report = withRows(given.out, manifest, (rowOf) => answerQuestion(manifest.sweep, question, rowOf));
  await publish(report, manifest.sweep, given);
}

export async function plan(given: PlanArguments): Promise<void> {
  const { out, seed, shard, json } = given;
  const goals = given.goal.map(parseGoal);
  const seeds = given.seeds ?? (seed === undefined ? undefined : { first: seed, last: seed });
  refuseSweepFile(given.scenario);
  const options = given.options === undefined ? undefined : readOptions(readDocument(given.options));
  const request = {
    ...given,
    axes: [options?.axis ?? axisOf(given)] as const,
    tariffs: options?.tariffs,
    goals,
    seeds,
    fixed: [...(options?.fixed ?? []), ...fixedWarmUp(given['warm-up'])],
    timeoutMs: given.timeout,
    ignoresBaseline: given.baseline === 'ignore',
    onNote: printNote,
    drawCharts: sweepChartFiles,
  };
  if (out !== undefined) {
    refuseUnownedPlan(out);
  }
  const prepared = await preparePlan(request);
  const { sweep, view, question } = prepared;
  if (shard !== undefined && shard.count > 1 && out !== undefined) {
    const report = await withSweepProgress((onProgress) =>
      runSweep(sweep, { ...request, view, retries: true, onProgress }),
    );
    if (shard.index === 1) {
      writeQuestion(out, sweep, question);
    }
    printSweep(report, json, out);
    // A value that does not do is part of the answer.
    setOutcome(true);
    return;
  }
  if (given.executor !== undefined && !isFinished(out)) {
    const { sweepOnSlurm } = await import('../sweep/sweep-on-slurm.js');
    await sweepOnSlurm(given, { sweep, view, shard, out });
  }
  // What lacked time or memory on a node is not for the machine that submitted it.
  const retries = given.executor === undefined;
  await publish(
    await withSweepProgress((onProgress) => finishPlan(prepared, { ...request, retries, onProgress })),
    sweep,
    given,
  );
}
