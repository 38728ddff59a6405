import type { WorkerKind } from '../../../src/protocol/capacity.js';
import type { TaskSpec } from '../../../src/protocol/task.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { Place } from '../../input/data-document.js';
import { quote } from '../../input/quote.js';
import { type Calendar, type JobLog, type LoggedJob, ONLY_CORES } from '../readers/job-log.js';
import type { SiteOfJobs } from '../site/job-specs.js';
import { SiteSpecs } from '../site/job-specs.js';
import type { Catalog } from './catalog.js';
import { type GroupFeatures, matchGpuTypes } from './gpu-types.js';
import { JobLayouts } from './job-layout.js';
import { NO_LINKS } from './links.js';
import type { Source } from './source-schema.js';
import { type LinkSource, makeSpec, NOTHING, type TaskBlock } from './task-block.js';

/** The cluster that a log's jobs are laid out for. */
export interface LogCluster {
  readonly workerKinds: readonly WorkerKind[];
  /** Even those that have no workers at present. */
  readonly groups: readonly GroupFeatures[];
  readonly site?: SiteOfJobs | undefined;
}

/** Users submit the same request again and again, so a log has far fewer specs than jobs. */
class SharedSpecs {
  private readonly byUser: Map<string | undefined, Map<number | string, Map<number, TaskSpec>>> = new Map();

  constructor(
    private readonly stage: number,
    private readonly layouts: JobLayouts,
  ) {}

  specFor({ user, cores, request, limitUs, estimateUs = Infinity, priority }: LoggedJob): TaskSpec {
    const byRequest = getOrCreate(this.byUser, user, () => new Map());
    const requestKey = request === ONLY_CORES ? cores : JSON.stringify([cores, request]);
    const byTime: Map<number, TaskSpec> = getOrCreate(byRequest, requestKey, () => new Map());
    const timeUs = Math.min(limitUs, estimateUs);
    const known = byTime.get(timeUs);
    if (known?.priority === priority && known.limitUs === limitUs) {
      return known;
    }
    const layout = this.layouts.of(cores, request);
    const { workers, gpus, features } = layout;
    const keys = {
      duration: 0,
      workers,
      gpus,
      requires: features as string[],
      limit: limitUs,
      estimate: estimateUs,
      priority,
      pool: user,
    };
    const spec = makeSpec(keys, layout, NO_LINKS, NOTHING, undefined, this.stage);
    byTime.set(timeUs, spec);
    return spec;
  }
}

interface JobColumns {
  readonly specs: TaskSpec[];
  readonly submitsUs: Float64Array;
  readonly durationsUs: Float64Array;
  readonly lines: Uint32Array;
  readonly users: (string | undefined)[];
  readonly queues: (string | undefined)[];
  readonly accounts: (string | undefined)[];
  readonly recordedWaitsUs: Float64Array;
}

function columnsOf(jobs: readonly LoggedJob[], delayUs: number, shared: Pick<SharedSpecs, 'specFor'>): JobColumns {
  const count = jobs.length;
  const columns: JobColumns = {
    specs: new Array(count),
    submitsUs: new Float64Array(count),
    durationsUs: new Float64Array(count),
    lines: new Uint32Array(count),
    users: new Array(count),
    queues: new Array(count),
    accounts: new Array(count),
    recordedWaitsUs: new Float64Array(count),
  };
  for (let index = 0; index < count; index++) {
    const job = jobs[index] as LoggedJob;
    columns.specs[index] = shared.specFor(job);
    columns.submitsUs[index] = job.submitUs + delayUs;
    columns.durationsUs[index] = job.durationUs;
    columns.lines[index] = job.line;
    columns.users[index] = job.user;
    columns.queues[index] = job.queue;
    columns.accounts[index] = job.account;
    columns.recordedWaitsUs[index] = job.recordedWaitUs ?? Number.NaN;
  }
  return columns;
}

function placeOfLine(file: string, line: number | undefined): Place {
  return new Place(() => ({ file, line }));
}

/** It holds on to the columns alone, so that the jobs' own objects can be freed before the run. */
function blockOf(columns: JobColumns, first: number, file: string, calendar: Calendar | undefined): TaskBlock {
  const { specs, submitsUs, durationsUs, lines, users, queues, accounts, recordedWaitsUs } = columns;
  return {
    first,
    count: specs.length,
    specs,
    durationUs: (index) => durationsUs[index] as number,
    submitUs: (index) => submitsUs[index] as number,
    failingRuns: () => 0,
    cancels: NOTHING,
    history: { first, users, queues, accounts, recordedWaitsUs, calendar },
    placeOf: (index) => placeOfLine(file, lines[index]),
  };
}

export function declareJobLog(
  catalog: Catalog,
  { file, log: { jobs, memoryError, calendar } }: { readonly file: string; readonly log: JobLog },
  { name, prefix = '', at = 0, load = 1 }: Source,
  { workerKinds, groups, site }: LogCluster,
  place: Place,
): LinkSource {
  const layouts = new JobLayouts(workerKinds, matchGpuTypes(site === undefined ? jobs : [], groups, file));
  if (memoryError !== undefined && layouts.limitsMemory) {
    throw memoryError;
  }
  const count = jobs.length;
  catalog.spend('tasks', count, place);
  catalog.spend('distinctTasks', count, place);
  const { taskNames } = catalog;
  const ids = jobs.map(({ id }) => prefix + id);
  const clash = taskNames.size === 0 ? -1 : ids.findIndex((id) => taskNames.find(id) !== undefined);
  if (clash >= 0) {
    const hint = 'Give the imported file a "prefix".';
    throw placeOfLine(file, jobs[clash]?.line).error(`two tasks have the id ${quote(ids[clash] as string)}`, hint);
  }
  const first = taskNames.addAll(ids);
  if (name !== undefined) {
    catalog.addSource(name, { first, count, outputs: NOTHING, outputsOf: () => NOTHING }, place);
  }
  const stage = catalog.nextStage();
  const ofSite = site && new SiteSpecs(site, stage, file);
  const ofRun = calendar && load === 1 ? { ...calendar, epochUs: calendar.epochUs - at } : undefined;
  const block = blockOf(columnsOf(jobs, at, ofSite ?? new SharedSpecs(stage, layouts)), first, file, ofRun);
  ofSite?.finish();
  return (): TaskBlock[] => [block];
}
