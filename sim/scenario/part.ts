import type { BatchSeams } from '../../src/batch/seams.js';
import type { PoolNaming, PoolNamingContext } from '../../src/client/pool-naming.js';
import type { ManagerSeams, ManagerSetup } from '../../src/manager/manager.js';
import type { ManagerMachine } from '../../src/protocol/manager-io.js';
import type { WorkerMachine } from '../../src/protocol/worker-io.js';
import type { SeamFactory } from '../../src/seams/context.js';
import type { WorkerSeams } from '../../src/worker/agent.js';
import type { WorkerSetup } from '../../src/worker/state.js';
import type { SchedulerPolicy } from './policy.js';

/** What may be swapped in a run. `manager`, `worker` and `batchClient` replace or wrap a whole machine. */
export interface Seams extends ManagerSeams, WorkerSeams, BatchSeams {
  readonly poolNaming?: SeamFactory<PoolNaming, PoolNamingContext>;
  readonly manager?: SeamFactory<ManagerMachine, ManagerSetup>;
  readonly worker?: SeamFactory<WorkerMachine, WorkerSetup>;
}

export const SEAM_NAMES = [
  'queue',
  'placement',
  'recovery',
  'history',
  'cache',
  'transferServer',
  'peers',
  'poolNaming',
  'jobMonitor',
  'manager',
  'worker',
  'batchClient',
] as const satisfies readonly (keyof Seams)[];
export type SeamName = (typeof SEAM_NAMES)[number];

export type PartOptions = Record<string, number | string | boolean>;

type FactoryOf<Name extends SeamName> = NonNullable<Seams[Name]>;

export const MANAGER_FAULT_KINDS = ['crash', 'pause'] as const;
export type ManagerFaultKind = (typeof MANAGER_FAULT_KINDS)[number];

/** Reports how much of something the part's host has in use, and how much it may have. No check reads a gauge. */
export type ReportGauge = (label: string, value: number, limit?: number) => void;

/** A replacement for one seam: the default export of a part's module. */
export interface Part<Name extends SeamName = SeamName, Options extends PartOptions = PartOptions> {
  readonly seam: Name;
  /** The options that a scenario may set, with their defaults. An option whose name ends in `Us` is a time. */
  readonly options?: Options;
  /** For a `manager` or `worker` part: the faults of the manager's host that it survives. `explore` draws only those. */
  readonly survives?: readonly ManagerFaultKind[];
  /** What the checks may hold the scheduler to with this part in it, and what they must allow it. */
  readonly policy?: SchedulerPolicy;
  /** Called for each machine that needs the seam. `builtin` builds the shipped version, for a part that wraps it. */
  create(
    context: Parameters<FactoryOf<Name>>[0],
    builtin: Parameters<FactoryOf<Name>>[1],
    options: Options,
    gauge: ReportGauge,
  ): ReturnType<FactoryOf<Name>>;
}

/** Makes a whole scheduler, which speaks the protocol of docs/schedulers.md. */
export type SchedulerExport = (setup: never) => unknown;

/** What a scenario puts behind one seam. A run builds its own instances, so a scenario can serve many runs. */
export interface ChosenPart {
  readonly origin: 'bundled' | 'file' | 'command';
  /** As its module exports it. */
  readonly code: Part | SchedulerExport;
  readonly options: PartOptions;
}

export type ChosenParts = Readonly<Partial<Record<SeamName, ChosenPart>>>;

interface SchedulerChoice {
  readonly parts: ChosenParts;
  readonly system?: { readonly code: { readonly survives: readonly ManagerFaultKind[] } | undefined } | undefined;
}

/** The shipped machines survive both kinds, with any policies in them. A whole machine must say so. */
export function survivesManagerFault({ parts, system }: SchedulerChoice, kind: ManagerFaultKind): boolean {
  if (system?.code !== undefined) {
    return system.code.survives.includes(kind);
  }
  return [parts.manager, parts.worker].every(
    (part) => part === undefined || (typeof part.code !== 'function' && part.code.survives?.includes(kind)),
  );
}

/** The real time after which a part from a file counts as hung, unless the user says otherwise. */
export const DEFAULT_TIMEOUT_MS = 10_000;
