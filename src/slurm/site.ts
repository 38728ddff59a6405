import type { WorkerId } from '../protocol/ids.js';
import type { COUNT_REASONS, TRES_REASONS } from '../protocol/pending-reasons.js';

/** Amounts by Slurm's names: `cpu`, `mem` (in MiB), `node`, `billing`, `gres/gpu` and `gres/gpu:TYPE`. */
export type Tres = Readonly<Record<string, number>>;

export type TresTitle = keyof typeof TRES_REASONS.qos;
export type CountTitle = keyof typeof COUNT_REASONS.qos | keyof typeof COUNT_REASONS.association;

/** By `sacctmgr`'s titles. What is left out is not limited. */
export interface LimitSet {
  readonly tres: Readonly<Partial<Record<TresTitle, Tres>>>;
  readonly counts: Readonly<Partial<Record<CountTitle, number>>>;
  readonly maxWallUs: number | undefined;
}

export const NO_LIMITS: LimitSet = { tres: {}, counts: {}, maxWallUs: undefined };

export interface SiteNode {
  readonly cores: number;
  /** It bounds what jobs take only if the site tracks memory. */
  readonly memoryBytes: number;
  readonly gpus: number;
  /** In lower case. */
  readonly gpuTypes: readonly string[];
  readonly features: readonly string[];
  /** A lower one is allocated first. */
  readonly weight: number;
}

export type PreemptMode = 'off' | 'requeue' | 'cancel';

/** A list of who may use something, or of who may not. */
export interface Access {
  readonly allowed: readonly string[] | undefined;
  readonly denied: readonly string[];
}

export interface Partition {
  readonly name: string;
  /** In ascending order. */
  readonly nodes: readonly WorkerId[];
  readonly isUp: boolean;
  readonly tier: number;
  readonly jobFactor: number;
  readonly maxTimeUs: number;
  readonly minNodes: number;
  readonly maxNodes: number;
  readonly isExclusive: boolean;
  readonly prefersLeastLoaded: boolean;
  readonly preemptMode: PreemptMode;
  readonly graceUs: number;
  readonly qos: string | undefined;
  readonly accounts: Access;
  readonly qoses: Access;
  readonly billingWeights: Tres | undefined;
}

export interface Qos {
  readonly name: string;
  readonly priority: number;
  readonly preempts: readonly string[];
  readonly preemptMode: PreemptMode;
  readonly graceUs: number;
  readonly preemptExemptUs: number | undefined;
  readonly usageFactor: number;
  /** In lower case. */
  readonly flags: readonly string[];
  readonly limits: LimitSet;
}

/** An account, or a user within one. */
export interface Association {
  readonly account: string;
  readonly user: string | undefined;
  readonly partition: string | undefined;
  /** An index into the site's associations, below its own. `NONE` for the root, which is the first. */
  readonly parent: number;
  readonly shares: number | 'parent';
  readonly priority: number;
  readonly defaultQos: string | undefined;
  readonly limits: LimitSet;
}

/** Nodes that are taken out of general use for a time. */
export interface NodeSpell {
  readonly nodes: readonly WorkerId[];
  readonly startUs: number;
  readonly endUs: number;
}

/** One that repeats is listed once for each time. */
export interface Reservation extends NodeSpell {
  readonly name: string;
}

/** Unlike a reservation, it comes without warning. */
export interface Outage extends NodeSpell {
  /** A node that drains finishes its jobs. */
  readonly stopsJobs: boolean;
}

export interface PrioritySettings {
  /** All are 0 under `priority/basic`, which leaves the order of submission. */
  readonly weights: Readonly<Record<'age' | 'association' | 'fairShare' | 'jobSize' | 'partition' | 'qos', number>>;
  readonly tresWeights: Tres;
  readonly maxAgeUs: number;
  /** 0 for no decay. */
  readonly halfLifeUs: number;
  readonly periodUs: number;
  readonly favorsSmall: boolean;
  readonly dampening: number;
  /** As `PriorityFlags` spells them. */
  readonly flags: readonly string[];
}

export interface MainLoopSettings {
  readonly intervalUs: number;
  /** The least time between the passes that submissions ask for. */
  readonly batchDelayUs: number;
  /** Whether the pass after a job's end waits for that too. */
  readonly defers: boolean;
  readonly depth: number;
  readonly partitionDepth: number;
  readonly maxStarts: number;
}

export interface BackfillLoopSettings {
  /** Infinity for no backfilling. */
  readonly intervalUs: number;
  readonly windowUs: number;
  readonly resolutionUs: number;
  readonly maxTests: number;
  readonly maxTestsPer: Readonly<Record<'user' | 'partition' | 'userInPartition' | 'association', number>>;
  readonly maxStarts: number;
  readonly maxReservationsPerPartition: number;
  /** A job that is younger, or of lower priority, holds up no other in either loop. */
  readonly minAgeToReserveUs: number;
  readonly minPriorityToReserve: number;
}

export interface PreemptionSettings {
  readonly by: 'none' | 'partition' | 'qos';
  readonly exemptUs: number;
  readonly youngestFirst: boolean;
  readonly strictOrder: boolean;
  readonly reorderCount: number;
  /** How long a job waits for those that it has preempted, before it preempts others. */
  readonly retryUs: number;
  /** Whether a job that is stopped may run again. */
  readonly requeues: boolean;
  readonly requeueDelayUs: number;
}

/** All that decides when a job of a Slurm site starts. Times count from the start of the run. */
export interface Site {
  /** Indexed by `WorkerId`. */
  readonly nodes: readonly SiteNode[];
  readonly tracksMemory: boolean;
  /** The first is the default. */
  readonly partitions: readonly Partition[];
  readonly qoses: readonly Qos[];
  readonly associations: readonly Association[];
  readonly enforcesLimits: boolean;
  readonly reservations: readonly Reservation[];
  readonly outages: readonly Outage[];
  readonly priority: PrioritySettings;
  readonly mainLoop: MainLoopSettings;
  readonly backfill: BackfillLoopSettings;
  readonly preemption: PreemptionSettings;
}
