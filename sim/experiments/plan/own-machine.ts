import { type DataObject, valueAt } from '../../input/data-document.js';
import type { LoadedScenario } from '../../scenario/resolve-document.js';
import type { Scenario } from '../../scenario/scenario.js';
import { type ImportedFile, isJobLog, recordsWaits } from '../../scenario/workload/imported-file.js';
import { RETIMING_KEYS } from '../../scenario/workload/retime.js';
import type { Goal } from './goal.js';
import { type RecordedSchedule, recordedSchedule } from './recorded-schedule.js';
import type { Machine } from './report.js';

const FIRST_COUNT = 'cluster.workers.0.count';
const FIRST_CORES = 'cluster.workers.0.cores';
/** Keys of a source that change its jobs from what was recorded. */
const WHAT_IF_KEYS: readonly string[] = ['load', ...RETIMING_KEYS];

/** The scenario of a plan, with no value of its axis. */
export interface PlannedScenario {
  readonly loaded: LoadedScenario;
  /** What the plan varies. */
  readonly path: string;
  readonly goals: readonly Goal[];
  /** The groups that the user gave as today's cluster. Undefined for a bare log whose size only the axis gives. */
  readonly statedWorkers: readonly DataObject[] | undefined;
}

/** Some logs, as they came, on the machine that ran them. */
export interface LogReplay {
  /** Their files' names. */
  readonly logs: readonly string[];
  readonly machine: Machine;
  readonly document: DataObject;
  readonly schedule: RecordedSchedule;
  readonly unmodelled: readonly string[];
}

interface Log {
  readonly source: DataObject;
  readonly contents: ImportedFile;
}

type Groups = readonly DataObject[];

export function workersOf({ saved }: LoadedScenario): Groups {
  return valueAt(saved, ['cluster', 'workers']) as Groups;
}

export function hasSite({ saved }: LoadedScenario): boolean {
  return valueAt(saved, ['site']) !== undefined;
}

/** The rest of the workload never ran on the machine, and nor did a second copy of a log. */
function logsWithWaits({ saved, imports }: LoadedScenario): Log[] {
  const logs = new Map<string, Log>();
  for (const [position, { contents }] of imports) {
    const given = Object.entries(valueAt(saved, ['workload', position]) as DataObject);
    const source = Object.fromEntries(given.filter(([key]) => !WHAT_IF_KEYS.includes(key)));
    const jobs = JSON.stringify([source.sha256, source.window, source.options]);
    if (recordsWaits(contents) && !logs.has(jobs)) {
      logs.set(jobs, { source, contents });
    }
  }
  return [...logs.values()];
}

/** The first group at about this many cores. What the plan varies gives way, so its workers are like the plan's. */
function resized({ loaded, path }: PlannedScenario, totalCores: number): { count: number; cores: number } {
  const { count = 1, cores = 1 } = workersOf(loaded)[0] as { count?: number; cores?: number };
  return path === FIRST_CORES && count > 0
    ? { count, cores: Math.ceil(totalCores / count) }
    : { count: Math.ceil(totalCores / cores), cores };
}

function workersInLog(planned: PlannedScenario, contents: ImportedFile): Groups | undefined {
  if (!isJobLog(contents)) {
    return valueAt(contents.standalone.keys, ['cluster', 'workers']) as Groups;
  }
  const { machineCores } = contents;
  if (machineCores === undefined) {
    return undefined;
  }
  const nodes = resized(planned, machineCores);
  const size = nodes.count * nodes.cores === machineCores ? nodes : { count: 1, cores: machineCores };
  return [{ ...size, price: workersOf(planned.loaded)[0]?.price ?? 0 }];
}

function groupForPeak(planned: PlannedScenario, logs: readonly Log[], peakCores: number): DataObject {
  const [group = {}] = workersOf(planned.loaded);
  const { count, cores } = resized(planned, peakCores);
  const peakGpus = Math.max(...logs.map(({ contents }) => (isJobLog(contents) ? contents.peakGpus : 0)));
  const countForGpus = planned.path === FIRST_COUNT && group.gpus ? Math.ceil(peakGpus / Number(group.gpus)) : 0;
  return { ...group, cores, count: Math.max(count, countForGpus) };
}

/** A log's run times are those of its own machine, and hold what faults it had. */
function documentOf({ saved }: LoadedScenario, logs: readonly Log[], workers: Groups | undefined): DataObject {
  const { faults: _faults, expect: _expect, cluster, ...rest } = saved as DataObject;
  const atRecordedSpeed = workers && { workers: workers.map(({ speed: _speed, ...group }) => group) };
  const workload = logs.map(({ source }) => source);
  return { ...rest, cluster: { ...(cluster as DataObject), ...atRecordedSpeed }, workload };
}

/** Whether the axis is what gives a bare log's machine its size. */
export function variesSize(path: string): boolean {
  return path === FIRST_COUNT || path === FIRST_CORES;
}

/** Without a site, a log that states its machine is replayed alone on that. The others are replayed together. */
export function logReplays(planned: PlannedScenario, resolve: (document: DataObject) => Scenario): LogReplay[] {
  const { loaded, statedWorkers } = planned;
  function replay(logs: readonly Log[], from: Machine['from'], groups?: Groups): LogReplay {
    const document = documentOf(loaded, logs, groups);
    const scenario = resolve(document);
    const { workers } = scenario.cluster;
    const cores = workers.reduce((sum, { capacity }) => sum + capacity.cores, 0);
    return {
      logs: logs.map(({ source }) => String(source.file).replace(/^.*[\\/]/s, '')),
      machine: { from, workers: workers.length, cores },
      document,
      schedule: recordedSchedule(scenario, planned.goals),
      unmodelled: [...new Set(scenario.site?.unmodelled.map(({ setting }) => setting))],
    };
  }

  if (hasSite(loaded)) {
    const logs = logsWithWaits(loaded);
    return logs.length === 0 ? [] : [replay(logs, 'site')];
  }

  const replays: LogReplay[] = [];
  const sizeless: Log[] = [];
  for (const log of logsWithWaits(loaded)) {
    const workers = workersInLog(planned, log.contents);
    if (workers === undefined) {
      sizeless.push(log);
    } else {
      replays.push(replay([log], 'log', workers));
    }
  }
  if (sizeless.length === 0) {
    return replays;
  }
  const stated = replay(sizeless, 'scenario', statedWorkers ?? workersOf(loaded));
  if (statedWorkers !== undefined) {
    return [...replays, stated];
  }
  return [...replays, replay(sizeless, 'peak', [groupForPeak(planned, sizeless, stated.schedule.peakCores)])];
}
