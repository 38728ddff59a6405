import type { DataObject, Place } from '../../input/data-document.js';
import type { InputError } from '../../input/input-error.js';
import type { LineInput } from '../../input/line-input.js';

/** What a job asks for beside its cores. Amounts are totals over its nodes. */
export interface JobRequest {
  /** Undefined if the log does not say. */
  readonly nodes: number | undefined;
  /** It holds every core of its nodes, however few it asked for. */
  readonly holdsWholeNodes: boolean;
  readonly memoryBytes: number;
  /** As with Slurm's --mem=0. */
  readonly holdsAllMemory?: boolean;
  /** For a site: what it asked for, where that is less than it was given. */
  readonly askedCores?: number | undefined;
  readonly askedNodes?: number | undefined;
  readonly gpus: number;
  /** Any of these will do. */
  readonly gpuTypes: readonly string[];
  /** As `TaskSpec.features`. */
  readonly features: readonly string[];
}

export const ONLY_CORES: JobRequest = {
  nodes: undefined,
  holdsWholeNodes: false,
  memoryBytes: 0,
  gpus: 0,
  gpuTypes: [],
  features: [],
};

/** One job of a batch system's log, after cleaning. */
export interface LoggedJob {
  /** No other job of the log has it. */
  readonly id: string;
  /** Where it stands in the file. */
  readonly line: number;
  readonly submitUs: number;
  readonly durationUs: number;
  /** Infinity when it has none. */
  readonly limitUs: number;
  /** What backfilling plans with, for a job that no limit stopped. */
  readonly estimateUs: number | undefined;
  /** Over all its nodes. */
  readonly cores: number;
  readonly request: JobRequest;
  readonly priority: number;
  readonly user: string | undefined;
  readonly queue: string | undefined;
  readonly account?: string | undefined;
  /** These two are read only for a site. */
  readonly qos?: string | undefined;
  readonly reservation?: string | undefined;
  /** How long it waited on the real system from `submitUs`, if the log says. */
  readonly recordedWaitUs: number | undefined;
}

/** What became of a file's records. `read` is `kept` and all of `dropped` together. */
export interface ImportReport {
  readonly format: string;
  readonly read: number;
  readonly kept: number;
  /** How many of the kept records were changed, and how many others were dropped, by reason in plain words. */
  readonly changed: Readonly<Record<string, number>>;
  readonly dropped: Readonly<Record<string, number>>;
}

/** Work that the site was given, and that the import dropped or cut. */
export interface LeftOut {
  /** Undefined if the log does not say. */
  readonly submitUs: number | undefined;
  /** 0 for the part that was cut from a job. */
  readonly jobs: number;
  /** 0 if the log does not say. */
  readonly coreUs: number;
}

/** What puts dates on a log's times. It changes nothing in a run. */
export interface Calendar {
  /** Time 0, since 1970. */
  readonly epochUs: number;
  /** As the log names it, such as Europe/Stockholm. Absent if its dates have none, and were read as UTC. */
  readonly timeZone?: string | undefined;
}

export interface JobLog {
  /** In file order. */
  readonly jobs: readonly LoggedJob[];
  /** The size of the machine that ran them, if the log says. */
  readonly machineCores: number | undefined;
  /** Its time 0, since 1970, if it has dates. */
  readonly originUs?: number;
  /** Its dates have no zone, and were read as UTC. */
  readonly hasLocalTimes?: boolean;
  readonly calendar?: Calendar | undefined;
  /** The most GPUs that the jobs held at once. */
  readonly peakGpus: number;
  /** Why the jobs' memory could not be read. It stops only a run in which memory can run out. */
  readonly memoryError?: InputError | undefined;
  readonly report: ImportReport;
  readonly leftOut: readonly LeftOut[];
  /** What was assumed. */
  readonly notes: readonly string[];
}

export interface JobLogReader {
  readonly format: string;
  /** Accepts a damaged file too, so that `read` can say what is wrong with it. */
  recognises(head: readonly string[]): boolean;
  read(input: LineInput, options: ReaderOptions): JobLog;
}

/** A file source's `options`, as the user wrote them. Each reader validates its own. */
export interface ReaderOptions {
  readonly values: DataObject;
  /** For `validate`, and for errors about an option. */
  readonly place: Place;
  /** A site needs more of each job, and takes the runs of a requeued one as one job. */
  readonly isForSite?: boolean;
}
