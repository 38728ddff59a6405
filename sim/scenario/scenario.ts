import type { Elasticity } from '../../src/elastic/io.js';
import type { Resources } from '../../src/protocol/task.js';
import type { SchedulerSettings } from '../../src/settings.js';
import type { Comparison } from '../input/comparison.js';
import type { DataPath } from '../input/data-document.js';
import type { Fault } from './faults/fault.js';
import type { ChosenParts } from './part.js';
import type { ScenarioSite } from './site/build-site.js';
import type { ChosenSystem } from './system.js';
import type { FindingKind, Verdict } from './verdicts.js';
import type { Workload } from './workload/workload.js';

export interface LinkConfig {
  /** Each way. Infinity for a link that never limits. */
  readonly bytesPerSecond: number;
  readonly latencyUs: number;
}

export interface WorkerConfig {
  readonly name: string;
  /** Memory and disk are Infinity when unlimited. */
  readonly capacity: Resources;
  readonly features: readonly string[];
  /** A task takes its duration divided by this. */
  readonly speed: number;
  /** 0 for a worker that the manager knows from the start. */
  readonly joinAtUs: number;
  readonly pricePerHour: number;
  /** Present if it draws any. */
  readonly watts?: { readonly idle: number; readonly busy: number };
  /** For the host of a system's further manager, which has no cores. */
  readonly isManager?: true;
  /** Present if a pool starts and stops it. */
  readonly elasticity?: Elasticity;
  readonly link: LinkConfig;
  /** An index into `ClusterConfig.racks`, or `NONE` for a worker on the central switch. */
  readonly rack: number;
}

export interface RackConfig {
  readonly name: string;
  readonly uplink: LinkConfig;
}

export interface ClusterConfig {
  /** Indexed by `WorkerId`. */
  readonly workers: readonly WorkerConfig[];
  readonly racks: readonly RackConfig[];
  /** The manager is on the central switch. */
  readonly managerLink: LinkConfig;
}

/** The cost of the steps that one operation counts. Times here may be fractions of a microsecond. */
export interface StepCost {
  readonly eachUs: number;
  /** Steps of one operation beyond this many cost `eachPastKneeUs`. Infinity for no knee. */
  readonly kneeSteps: number;
  readonly eachPastKneeUs: number;
}

export interface CostModel {
  /** The manager's time for each input other than a scheduling pass. May be a fraction. */
  readonly perInputUs: number;
  /** Its further time for an input that is a task's result. */
  readonly perResultUs: number;
  /** By the label that the manager's code counts them under. Other labels are free. */
  readonly steps: ReadonlyMap<string, StepCost>;
  /** How long an idle manager waits for news from its workers before it schedules newly submitted tasks. */
  readonly idlePollUs: number;
  /** The chance that it does. */
  readonly idlePollChance: number;
  /** Added to every run of a task on its worker. */
  readonly taskStartUs: number;
  /** Added to it for each of the task's outputs. */
  readonly outputWriteUs: number;
  /** Passes before the first byte of every transfer. */
  readonly transferStartUs: number;
  /** The standard deviation of the last three, as a multiple of their means. */
  readonly variation: number;
}

/** How soon idle polls are spaced out. No scenario file sets it. */
export type Polling = 'exact' | 'usual' | 'hurried';

interface RunLimits {
  readonly polling?: Polling;
  /** In place of the usual limit on events at one instant. No scenario file sets it. */
  readonly instantEvents?: number;
  /** From the first submission. */
  readonly timeUs: number;
  readonly events: number;
}

/** What must hold of the figure at one path in the result. */
export interface Bound {
  readonly path: DataPath;
  readonly comparison: Comparison;
}

export interface Expectation {
  readonly verdict: Verdict;
  /** Each must be among the findings. */
  readonly findings: readonly FindingKind[];
  readonly bounds: readonly Bound[];
}

/** A validated scenario, with its variant, overrides, profile and defaults applied. It is all that a run needs. */
export interface Scenario {
  readonly name: string;
  readonly variant: string | undefined;
  readonly seed: number;
  readonly cluster: ClusterConfig;
  readonly scheduler: SchedulerSettings;
  /** The Slurm site whose policies take the place of the queue and the placement. */
  readonly site?: ScenarioSite | undefined;
  readonly costs: CostModel;
  readonly limits: RunLimits;
  /** The figures leave out what comes before this time. The run itself is the same. */
  readonly warmUpUs: number;
  readonly workload: Workload;
  readonly faults: readonly Fault[];
  readonly parts: ChosenParts;
  /** The real scheduler that runs in place of ours. */
  readonly system?: ChosenSystem | undefined;
  /** The real time after which a part from a file counts as hung, unless it is the default. */
  readonly partTimeoutMs: number | undefined;
  readonly expect: Expectation;
}
