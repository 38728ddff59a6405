import type { DataObject } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { toSeconds } from '../../input/text/quantities.js';
import { describeVerdict } from '../../run/output/verdict-text.js';
import { Simulation } from '../../run/simulation.js';
import type { Scenario } from '../../scenario/scenario.js';
import { FITTED_KEYS, type Fit, type FittedKey, fitOverheads, mean } from './fit.js';
import { costKeys, costModelOf, written } from './fitted-costs.js';
import type { Timings } from './timings.js';

const CALIBRATION_FORMAT_VERSION = 1;
const MOST_SEEDS = 10;
/** A large run averages over its own tasks, and so gets fewer seeds. */
const TASKS_OVER_ALL_SEEDS = 20_000;

/** A run that really took place, and the scenario that stands for it. */
export interface RecordedRun {
  readonly name: string;
  readonly scenario: Scenario;
  readonly timings: Timings;
}

export interface Prediction {
  /** The mean over the seeds. */
  readonly makespanSeconds: number;
  /** As a share of the recorded makespan. Below 0 if the simulation is short. */
  readonly error: number;
}

interface RunComparison {
  readonly name: string;
  readonly makespanSeconds: number;
  /** With no overheads. */
  readonly before: Prediction;
  readonly after: Prediction;
}

export interface Calibration {
  readonly formatVersion: number;
  /** Fitted to all the runs, as a profile writes them. */
  readonly costs: DataObject;
  readonly fitted: readonly { readonly key: FittedKey; readonly value: string | number; readonly samples: number }[];
  readonly undetermined: readonly { readonly key: FittedKey; readonly cause: string }[];
  /** Under `leave-one-out`, each run's `after` comes from a fit to the other runs. One run alone is `in-sample`. */
  readonly validation: 'leave-one-out' | 'in-sample';
  readonly runs: readonly RunComparison[];
  /** Of the errors' sizes. */
  readonly meanError: { readonly before: number; readonly after: number };
  readonly worstError: { readonly before: number; readonly after: number };
}

/** The seeds change the scheduler's draws and the overheads. The workload stays the one that was run. */
function predict({ name, scenario, timings }: RecordedRun, keys: DataObject): Prediction {
  const costs = costModelOf(keys);
  const seeds = Math.min(MOST_SEEDS, Math.ceil(TASKS_OVER_ALL_SEEDS / scenario.workload.taskCount));
  const makespansSeconds = Array.from({ length: seeds }, (_, index) => {
    const { tasks, verdict, makespanSeconds } = new Simulation({ ...scenario, costs, seed: index + 1 }).result();
    // Work that is left undone would shorten the makespan, and pass for a good fit.
    if (tasks.unfinished > 0 || tasks.done < timings.doneTasks) {
      const problem = `the simulation of this run does not finish its work: the verdict is ${describeVerdict({ verdict, tasks })}`;
      throw new InputError(problem, 'Leave the run out, or correct its scenario.', { file: name });
    }
    return makespanSeconds;
  });
  const makespanSeconds = mean(makespansSeconds);
  return { makespanSeconds, error: makespanSeconds / toSeconds(timings.makespanUs) - 1 };
}

function fitTo(runs: readonly RecordedRun[]): Fit {
  return fitOverheads(runs.map(({ timings }) => timings));
}

function compare(run: RecordedRun, all: readonly RecordedRun[]): RunComparison {
  const others = all.length === 1 ? all : all.filter((other) => other !== run);
  return {
    name: run.name,
    makespanSeconds: toSeconds(run.timings.makespanUs),
    before: predict(run, {}),
    after: predict(run, costKeys(fitTo(others))),
  };
}

function sortEstimates(fit: Fit): Pick<Calibration, 'fitted' | 'undetermined'> {
  const estimates = FITTED_KEYS.map((key) => ({ key, ...fit[key] }));
  return {
    fitted: estimates.flatMap((each) => ('value' in each ? { ...each, value: written(each.key, each.value) } : [])),
    undetermined: estimates.flatMap((each) => ('value' in each ? [] : { key: each.key, cause: each.undetermined })),
  };
}

export function calibrate(recorded: readonly RecordedRun[]): Calibration {
  const fit = fitTo(recorded);
  const { fitted, undetermined } = sortEstimates(fit);
  if (!fitted.some(({ key }) => key !== 'idlePoll' && key !== 'idlePollChance')) {
    throw new InputError('too few tasks ran to their end to measure any overhead', 'Give longer runs, or more.');
  }
  const runs = recorded.map((run) => compare(run, recorded));
  const before = runs.map((run) => Math.abs(run.before.error));
  const after = runs.map((run) => Math.abs(run.after.error));
  return {
    formatVersion: CALIBRATION_FORMAT_VERSION,
    costs: costKeys(fit),
    fitted,
    undetermined,
    validation: recorded.length === 1 ? 'in-sample' : 'leave-one-out',
    runs,
    meanError: { before: mean(before), after: mean(after) },
    worstError: { before: Math.max(...before), after: Math.max(...after) },
  };
}
