import { type FileId, type HostId, NONE, type TaskId } from '../../../src/protocol/ids.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import { counted, formatCount, formatDuration, listSome } from '../../input/text/quantities.js';
import { Copy } from '../ledger/file-ledger.js';
import type { Ledger } from '../ledger/ledger.js';

const MAX_HOSTS_SHOWN = 4;
const MAX_INPUTS_SHOWN = 3;

function hostList({ names }: Ledger, hosts: readonly HostId[]): string {
  return listSome(hosts.map(names.host), MAX_HOSTS_SHOWN);
}

/** Sets what the manager believes about a file against where it is, with its last failed fetch. */
export function describeFile(ledger: Ledger, file: FileId): string[] {
  const { files, names } = ledger;
  const ready = files.hostsWith(file, Copy.BelievedReady);
  const pending = files.hostsWith(file, Copy.BelievedPending);
  const holders = files.hostsWith(file, Copy.TrulyThere);
  const beliefs = [
    ready.length > 0 ? `ready on ${hostList(ledger, ready)}` : 'ready nowhere',
    ...(pending.length > 0 ? [`on its way to ${hostList(ledger, pending)}`] : []),
  ];
  const truth = holders.length > 0 ? `only on ${hostList(ledger, holders)}` : 'nowhere';
  const isBeliefTrue =
    pending.length === 0 && ready.length === holders.length && ready.every((host) => holders.includes(host));
  const lines = [
    files.hasBeliefs && !isBeliefTrue
      ? `The manager believes that ${names.file(file)} is ${beliefs.join(' and ')}; in truth it is ${truth}.`
      : `${names.file(file)} is ${truth}.`,
  ];
  const failure = files.lastFailures.get(file);
  if (failure !== undefined) {
    const route = `${names.host(failure.source)} to ${names.host(failure.destination)}`;
    lines.push(`Fetching it failed ${counted(failure.count, 'time')}, last from ${route} (${failure.cause}).`);
  }
  return lines;
}

/** An input that the task's worker lacks; or, for a task with no worker, one that exists nowhere. */
function missingInput(ledger: Ledger, task: TaskId): FileId {
  const { tasks, files } = ledger;
  const isOnWorker = tasks.state(task) === TaskState.RUNNING;
  const isMissing = (file: FileId): boolean =>
    isOnWorker ? !files.isTrulyOn(file, tasks.workers.get(task)) : files.hostsWith(file, Copy.TrulyThere).length === 0;
  return ledger.spec(task).inputs.find((input) => isMissing(input.id))?.id ?? NONE;
}

function truthOnWorker({ tasks, workers }: Ledger, task: TaskId): string {
  if (tasks.processCounts.get(task) > 0) {
    return 'its process runs';
  }
  if (tasks.hasSucceeded.get(task) === 1) {
    return 'its process has succeeded';
  }
  if (!workers.isUp(tasks.workers.get(task))) {
    return 'that worker is gone';
  }
  const { startUs } = tasks.summary(task);
  if (startUs === NONE) {
    return 'it has never started';
  }
  return startUs < tasks.readySinceUs(task) ? 'this attempt has not started' : 'its process has ended';
}

function describeComputation({ tasks, names }: Ledger, computation: TaskId, jobs: readonly TaskId[]): string[] {
  const waits = `The batch client still waits for the jobs of ${names.task(computation)}; in truth`;
  const ended = jobs.filter((job) => isFinal(tasks.state(job)));
  const failed = ended.find(
    (job) => tasks.state(job) === TaskState.FAILED && tasks.reason(job) !== 'dependency-failed',
  );
  const lines = [`${waits} ${formatCount(ended.length)} of their ${counted(jobs.length, 'task')} have ended.`];
  if (failed !== undefined) {
    lines.push(`${names.task(failed)} failed (${tasks.reason(failed)}) at ${formatDuration(tasks.endUs.get(failed))}.`);
  }
  return lines;
}

/** A hold is over once its time has passed, though no record says so. */
function describeWait({ tasks }: Ledger, task: TaskId, nowUs: number): string {
  const reason = tasks.reason(task);
  const holdEndUs = tasks.holdEndUs(task);
  if (holdEndUs !== NONE && holdEndUs <= nowUs) {
    return ` (its hold for ${reason} ended at ${formatDuration(holdEndUs)})`;
  }
  return reason === 'none' ? '' : ` (${reason})`;
}

/** Sets what the manager believes about an unfinished task against what is true. */
export function describeTask(ledger: Ledger, task: TaskId, nowUs: number): string[] {
  const { tasks, names } = ledger;
  const jobs = ledger.computations.jobsOf(task);
  if (jobs !== undefined) {
    return describeComputation(ledger, task, jobs);
  }
  const state = tasks.state(task);
  const believed = `The manager believes that ${names.task(task)} is ${TaskState[state]}`;
  const reason = describeWait(ledger, task, nowUs);
  const { attempts, worker } = tasks.summary(task);
  const past = attempts === 0 ? '' : `, after ${counted(attempts, 'attempt')}, last on ${names.host(worker)}`;
  const isUnseen = state === TaskState.READY && ledger.facts.hostedSystem !== undefined;
  const waits = isUnseen
    ? `${names.task(task)} has no process${reason}${past}. The system may have sent it to a worker: only its messages tell.`
    : `${believed}${reason}${past}.`;
  const line =
    state >= TaskState.RUNNING
      ? `${believed} on ${names.host(tasks.workers.get(task))}; in truth ${truthOnWorker(ledger, task)}.`
      : waits;
  const input = state === TaskState.WAITING ? NONE : missingInput(ledger, task);
  if (isUnseen && input === NONE) {
    const shown = ledger.spec(task).inputs.slice(0, MAX_INPUTS_SHOWN);
    return [line, ...shown.flatMap(({ id }) => describeFile(ledger, id))];
  }
  return input === NONE ? [line] : [line, `It lacks the input ${names.file(input)}.`, ...describeFile(ledger, input)];
}

interface UnfinishedGroups {
  /** Believed RUNNING, with no process. */
  readonly hung: readonly TaskId[];
  /** Reported on by its worker, and not yet counted as ended. */
  readonly awaitingRetrieval: readonly TaskId[];
  readonly running: readonly TaskId[];
  readonly neverDispatched: readonly TaskId[];
  /** In place of `neverDispatched`, where dispatches cannot be seen. */
  readonly neverStarted: readonly TaskId[];
  readonly awaitingRetry: readonly TaskId[];
  readonly awaitingOthers: readonly TaskId[];
  readonly computations: readonly TaskId[];
}

export function groupUnfinished(
  { tasks, computations, facts }: Ledger,
  unfinished: readonly TaskId[],
): UnfinishedGroups {
  const isSent = (task: TaskId): boolean => tasks.state(task) === TaskState.RUNNING;
  const isReady = (task: TaskId): boolean => tasks.state(task) === TaskState.READY;
  const isComputation = (task: TaskId): boolean => computations.jobsOf(task) !== undefined;
  const untried = unfinished.filter((task) => isReady(task) && tasks.workers.get(task) === NONE);
  const seesDispatches = facts.hostedSystem === undefined;
  return {
    hung: unfinished.filter((task) => isSent(task) && tasks.processCounts.get(task) === 0),
    awaitingRetrieval: unfinished.filter((task) => tasks.state(task) > TaskState.RUNNING),
    running: unfinished.filter((task) => isSent(task) && tasks.processCounts.get(task) > 0),
    neverDispatched: seesDispatches ? untried : [],
    neverStarted: seesDispatches ? [] : untried,
    awaitingRetry: unfinished.filter((task) => isReady(task) && tasks.workers.get(task) !== NONE),
    awaitingOthers: unfinished.filter((task) => tasks.state(task) < TaskState.READY && !isComputation(task)),
    computations: unfinished.filter(isComputation),
  };
}

/** "6 hung in RUNNING, 7 never dispatched". */
export function describeUnfinished(ledger: Ledger, unfinished: readonly TaskId[]): string {
  const groups = groupUnfinished(ledger, unfinished);
  const labelled: [readonly TaskId[], string][] = [
    [groups.running, 'running'],
    [groups.hung, ledger.facts.isFromLog ? 'on a worker with no result yet' : 'hung in RUNNING'],
    [groups.awaitingRetrieval, 'waiting for retrieval'],
    [groups.awaitingRetry, 'waiting for a retry'],
    [groups.neverDispatched, 'never dispatched'],
    [groups.neverStarted, 'never started'],
    [groups.awaitingOthers, 'waiting for other tasks'],
    [groups.computations, 'open at the batch client'],
  ];
  const present = labelled.filter(([tasks]) => tasks.length > 0);
  return present.map(([tasks, words]) => `${formatCount(tasks.length)} ${words}`).join(', ');
}
