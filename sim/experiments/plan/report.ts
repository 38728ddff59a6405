import type { ImportReport } from '../../scenario/readers/job-log.js';
import type { TaskCounts } from '../../verdict/result.js';
import type { SeedRange } from '../explore/explorer.js';
import type { Estimate } from '../sweep/statistics.js';
import type { Goal } from './goal.js';
import { OPTION_PATH } from './options.js';

export const PLAN_FORMAT_VERSION = 1;

export type Resource = 'cores' | 'memory' | 'gpus' | 'link' | 'manager';

/** The resource that was busiest, by the means over the seeds. */
export interface Limit {
  readonly resource: Resource;
  /** For a link, which one was the busiest in most runs. */
  readonly link: string | null;
  readonly utilizations: Readonly<Record<Resource, number>>;
  /** False if no task queued and the resource was idle half the time: the workload itself then sets the result. */
  readonly isBinding: boolean;
}

export interface GoalOutcome {
  /** Null if no run gave a figure. */
  readonly estimate: Estimate | null;
  /** Of an option's figure less today's, seed by seed. Otherwise null. */
  readonly change: Estimate | null;
  /** By the mean. False at a point that has a problem. */
  readonly met: boolean;
}

export interface PlanPoint {
  readonly value: unknown;
  /** Every run counts, and every goal's mean is within its bound. */
  readonly met: boolean;
  /** Why a run does not count, whatever its figures; else null. */
  readonly problem: string | null;
  /** Whether a run lacked time or memory, or threw, so that the value may do after all. */
  readonly cutShort: boolean;
  /** In the order of the goals. */
  readonly goals: readonly GoalOutcome[];
  /** In how many seeds the run counts and meets every goal. */
  readonly seedsMet: number;
  readonly workerHours: Estimate | null;
  /** An option's own. Otherwise null. */
  readonly price: number | null;
  /** That and the running cost. Null with no price. */
  readonly cost: Estimate | null;
  /** Null if no worker has watts. */
  readonly energyKwh: Estimate | null;
  /** The mean wait in each partition of a log. */
  readonly queueWaitsSeconds: Readonly<Record<string, Estimate | null>>;
  readonly failedTasks: number | null;
  /** Summed over the runs. Null if none has a result. */
  readonly tasks: TaskCounts | null;
  /** Those that another value finishes and this one does not, summed over the runs. */
  readonly undoneTasks: number;
  readonly limit: Limit | null;
}

/** A step at which a figure gets worse, on a curve that gets better on the whole. */
export interface WrongTurn {
  readonly metric: string;
  readonly from: unknown;
  readonly to: unknown;
  readonly fromMean: number;
  readonly toMean: number;
  /** Whether the 95% interval of the difference, seed by seed, takes in 0. */
  readonly mayBeNoise: boolean;
}

/** How far the answer depends on the seeds. A value is null where none in the range will do. */
export interface Certainty {
  /** The smallest value at which each goal's 95% interval reaches its bound, and some seed meets them all. */
  readonly optimistic: unknown;
  /** The smallest at which each interval lies wholly within it. */
  readonly safe: unknown;
  /** The smallest that meets the goals in every single seed. */
  readonly everySeed: unknown;
}

/** The machine on which a log is replayed. */
export interface Machine {
  /** What gives its size: the log, a Slurm site's files, the scenario, or else the most cores that the log's jobs held at once. */
  readonly from: 'log' | 'site' | 'scenario' | 'peak';
  readonly workers: number;
  readonly cores: number;
}

export interface BaselineFigure {
  readonly metric: string;
  /** The mean over the replay's seeds. */
  readonly simulated: number;
  /** Half the width of its 95% interval. Null with one seed. */
  readonly margin: number | null;
  readonly recorded: number;
  /** As a share of the recorded figure. Null if that is 0. */
  readonly error: number | null;
  /** Whether it is so far off that a goal on it cannot be judged. */
  readonly contradicts: boolean;
}

export interface BaselineReplay {
  readonly logs: readonly string[];
  readonly machine: Machine;
  readonly reproduced: boolean;
  /** A site's settings that affect scheduling and are not modelled. With any, every figure must agree. */
  readonly unmodelled: readonly string[];
  /** Why it has no figures; else null. */
  readonly problem: string | null;
  readonly figures: readonly BaselineFigure[];
}

/** The logs on their own machines, beside what they record. */
export interface Baseline {
  readonly reproduced: boolean;
  /** By `--baseline ignore`. */
  readonly ignored: boolean;
  /** One for each machine. */
  readonly replays: readonly BaselineReplay[];
}

/** What the imports dropped or cut, at the model's answer or else at the largest value. */
interface WorkLeftOut {
  readonly imports: readonly ImportReport[];
  /** Of a file's jobs or of their core time, whichever is more. */
  readonly share: number;
  readonly material: boolean;
  /** By `--baseline ignore`. */
  readonly ignored: boolean;
}

/** What `plan --json` prints. */
export interface PlanReport {
  readonly formatVersion: number;
  readonly version: string;
  readonly name: string;
  readonly path: string;
  readonly seeds: SeedRange;
  readonly goals: readonly Goal[];
  /** The model's answer; or null, if the record contradicts the model or the import left out too much. Then there is no `holdsFrom`, `cheapest` or `certainty`. */
  readonly answer: unknown;
  /** The smallest value, or the cheapest option, that meets the goals in the model; or null. */
  readonly modelAnswer: unknown;
  /** Null unless a log records waits. */
  readonly baseline: Baseline | null;
  /** Null unless the workload has a file. */
  readonly leftOut: WorkLeftOut | null;
  /** Larger values that miss. */
  readonly missesAgain: readonly unknown[];
  /** The smallest value from which all the rest meet the goals, or null. */
  readonly holdsFrom: unknown;
  /** Of the values that meet the goals. Null with no price, and if what varies is the size of a worker. */
  readonly cheapest: unknown;
  /** Null with one seed. */
  readonly certainty: Certainty | null;
  /** At the answer or, with none, at the largest value that gave figures. */
  readonly limit: (Limit & { readonly at: unknown }) | null;
  readonly wrongTurns: readonly WrongTurn[];
  readonly warnings: readonly string[];
  /** From the smallest, or the cheapest option. */
  readonly points: readonly PlanPoint[];
}

export function comparesOptions({ path }: Pick<PlanReport, 'path'>): boolean {
  return path === OPTION_PATH;
}

export function isContradicted({ baseline }: PlanReport): boolean {
  return baseline !== null && !baseline.reproduced && !baseline.ignored;
}

export function lacksWork({ leftOut }: PlanReport): boolean {
  return leftOut?.material === true && !leftOut.ignored;
}

export function withholdsAnswer(report: PlanReport): boolean {
  return isContradicted(report) || lacksWork(report);
}

/** `answer` alone cannot tell, since null may be a value of the axis. */
export function hasAnswer(report: PlanReport): boolean {
  return !withholdsAnswer(report) && report.points.some(({ met }) => met);
}
