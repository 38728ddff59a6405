import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { NONE } from '../../../../src/protocol/ids.js';
import { InputError } from '../../../input/input-error.js';
import { printable } from '../../../input/quote.js';
import { counted } from '../../../input/text/quantities.js';
import { LogRun } from '../../../run/logs/log-run.js';
import { RUN_FILES } from '../../../run/node/folder/file-names.js';
import { olderImportSettings } from '../../../run/node/folder/older-imports.js';
import { readSavedRun } from '../../../run/node/folder/read-saved-run.js';
import { readTrace } from '../../../run/node/folder/read-trace.js';
import { reloadLog } from '../../../run/node/folder/saved-analysis.js';
import type { ScenarioOverrides } from '../../../scenario/compose.js';
import type { History } from '../../../scenario/logs/history.js';
import { TRANSACTIONS_FORMAT } from '../../../scenario/logs/taskvine/manager-run.js';
import { NodeEnvironment } from '../../../scenario/node/load-environment.js';
import { type LoadedLog, loadLog } from '../../../scenario/node/load-log.js';
import { loadScenario } from '../../../scenario/node/load-scenario.js';
import { isFolder } from '../../../scenario/node/log-folder.js';
import { resolveDocument } from '../../../scenario/resolve-document.js';
import type { Scenario } from '../../../scenario/scenario.js';
import { decodeRecord } from '../../../trace/decode-record.js';
import type { RecordedRun } from '../calibration.js';
import { scenarioOfLog } from '../log-scenario.js';
import { Stopwatch, TIMED_KINDS, type TimedScenario } from '../timings.js';

/** Beside a log, it states what was submitted. */
const STATED_SCENARIO = 'scenario.yaml';
const TIMED_LINE = new RegExp(`"kind":"(${[...TIMED_KINDS, 'end'].join('|')})"`);

/** A log or a run's folder that has been opened. `fingerprint` is the same for two copies of one run. */
interface RunSource {
  readonly path: string;
  readonly fingerprint: string;
  readonly isTaskVine: boolean;
  time(overrides: ScenarioOverrides): RecordedRun;
}

function unfinished(path: string): InputError {
  const hint = 'Give runs in which every task ended. "clustersim analyze" tells what became of the tasks in a log.';
  return new InputError('this run did not finish, so it has no makespan to compare with', hint, { file: path });
}

function checkedRun(path: string, scenario: Scenario, { timings }: Stopwatch): RecordedRun {
  if (timings.firstWaitUs === undefined || timings.makespanUs <= 0) {
    throw new InputError('no task of this run took any time on a worker', 'Leave it out.', { file: path });
  }
  const fault = scenario.faults.find(({ effect }) => effect.kind !== 'crash' && effect.kind !== 'join');
  if (fault !== undefined) {
    const problem = `the delays of this run's ${fault.effect.kind} fault would be taken for overheads`;
    throw new InputError(problem, 'Give runs with no faults but crashes and joins.', { file: path });
  }
  return { name: printable(path), scenario, timings };
}

/** The scenario's tasks are the log's by id, or else in order. */
function withStatedScenario(file: string, { tasks }: History, overrides: ScenarioOverrides): TimedScenario {
  const { scenario } = loadScenario(file, overrides);
  const { workload } = scenario;
  if (workload.taskCount !== tasks.length) {
    const problem = `this has ${counted(workload.taskCount, 'task')}, but the log beside it has ${tasks.length}`;
    throw new InputError(problem, 'Make it list the tasks that were submitted, or move it away.', { file });
  }
  const sharesIds = tasks.every(({ id }) => workload.findTask(id) !== undefined);
  const numbers = new Map(tasks.map(({ id }, position) => [id, sharesIds ? workload.findTask(id) : position]));
  return { scenario, hasStatedDurations: true, findTask: (name) => numbers.get(name) };
}

function withOwnScenario(path: string, history: History, overrides: ScenarioOverrides): TimedScenario {
  const document = { data: scenarioOfLog(history, resolve(path)), locate: (): { file: string } => ({ file: path }) };
  const { scenario } = resolveDocument(document, 'log', overrides, new NodeEnvironment());
  return { scenario, hasStatedDurations: false, findTask: (name) => scenario.workload.findTask(name) };
}

function timeLog(path: string, history: History, overrides: ScenarioOverrides): RecordedRun {
  if (history.tasks.some(({ endUs }) => endUs === NONE)) {
    throw unfinished(path);
  }
  const stated = join(isFolder(path) ? path : dirname(path), STATED_SCENARIO);
  const timed = existsSync(stated)
    ? withStatedScenario(stated, history, overrides)
    : withOwnScenario(path, history, overrides);
  const stopwatch = new Stopwatch(timed);
  const run = new LogRun(history, path);
  run.trace.onEvery((record) => stopwatch.read(decodeRecord(record, run.names)));
  run.advance(Infinity);
  return checkedRun(path, timed.scenario, stopwatch);
}

function timeFolder(folder: string, overrides: ScenarioOverrides): RecordedRun {
  const { scenario } = loadScenario(join(folder, RUN_FILES.scenario), {
    ...overrides,
    set: [...olderImportSettings(folder), ...(overrides.set ?? [])],
  });
  const findTask = (name: string): number | undefined => scenario.workload.findTask(name);
  const stopwatch = new Stopwatch({ scenario, hasStatedDurations: true, findTask });
  readTrace(folder, TIMED_LINE, (entry) => {
    if (entry.kind === 'end' && entry.stoppedBy !== 'finished') {
      throw unfinished(folder);
    }
    stopwatch.read(entry);
  });
  return checkedRun(folder, scenario, stopwatch);
}

function logSource(path: string, { history, sha256, canBeReopened }: LoadedLog): RunSource {
  if (!canBeReopened) {
    throw new InputError('calibrate cannot read a log from a pipe', 'Save it to a file first.', { file: path });
  }
  const isTaskVine = history.report.format === TRANSACTIONS_FORMAT;
  return { path, fingerprint: sha256, isTaskVine, time: (overrides) => timeLog(path, history, overrides) };
}

function openRun(path: string): RunSource {
  if (![RUN_FILES.summary, RUN_FILES.trace].some((file) => existsSync(join(path, file)))) {
    return logSource(path, loadLog(path));
  }
  const { summary, analysis, changed } = readSavedRun(path);
  if (analysis !== undefined) {
    const reloaded = reloadLog(analysis);
    return logSource(reloaded.path, reloaded.log);
  }
  const altered = changed.find((file) => file === RUN_FILES.scenario || file === RUN_FILES.trace);
  if (altered !== undefined) {
    throw new InputError(`${altered} has changed since the run`, 'Restore it, or run it again.', { file: path });
  }
  return { path, fingerprint: summary.digest, isTaskVine: false, time: (overrides) => timeFolder(path, overrides) };
}

/** A run that was given twice would be predicted from itself. */
export function openRuns(paths: readonly string[]): RunSource[] {
  const byFingerprint = new Map<string, RunSource>();
  for (const path of paths) {
    const source = openRun(path);
    const twin = byFingerprint.get(source.fingerprint);
    if (twin !== undefined) {
      throw new InputError(`this is the same run as ${printable(twin.path)}`, 'Give each run once.', { file: path });
    }
    byFingerprint.set(source.fingerprint, source);
  }
  return [...byFingerprint.values()];
}
