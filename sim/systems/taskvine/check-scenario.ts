import type { TaskId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import { ANY_OF, totalBytes } from '../../../src/protocol/task.js';
import type { SchedulerSettings } from '../../../src/settings.js';
import type { Place } from '../../input/data-document.js';
import { valueAt } from '../../input/data-document.js';
import { nearest, suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { formatBytes } from '../../input/text/quantities.js';
import { TRIGGER_EVENTS } from '../../scenario/faults/trigger-events.js';
import type { LayeredDocument } from '../../scenario/layers.js';
import type { SeamName } from '../../scenario/part.js';
import type { Scenario } from '../../scenario/scenario.js';
import type { Workload } from '../../scenario/workload/workload.js';
import { RecordKind } from '../../trace/record.js';
import { TUNED_KEYS, vineKeysOf } from './settings.js';
import { MESSAGE_TYPES, TYPES_OF_LINES } from './wire/messages.js';

const WORKER_SEAMS: readonly string[] = ['cache', 'transferServer', 'peers', 'worker'] satisfies SeamName[];

/** Keys of `scheduler` that the application or the workers apply, or that are passed on to the manager. */
const APPLIED_KEYS: readonly string[] = [
  ...Object.keys(TUNED_KEYS),
  'placement',
  'retry.maxFailures',
  'retry.maxSetbacks',
  'transfers.perDestination',
  'transfers.connectTimeout',
  'transfers.idleTimeout',
  'limitChecks.every',
  'limitChecks.first',
];

/** Keys that may stand only where they say what TaskVine does anyway, as in the profile `taskvine`. */
const DESCRIBING_KEYS: Readonly<Record<string, (settings: SchedulerSettings) => boolean>> = {
  queue: ({ queue, strictPriority }) => queue === 'greedy' || (queue === 'priority' && !strictPriority),
  strictPriority: ({ strictPriority }) => !strictPriority,
  workerOrder: ({ workerOrder }) => workerOrder === 'random',
  'exclusion.for': ({ exclusion }) => exclusion.forUs === 0,
  'afterLoss.recompute': () => true,
  brokenDependency: ({ brokenDependency }) => brokenDependency === 'fail',
};

const MANAGER_COSTS: readonly string[] = ['perInput', 'perResult', 'idlePoll', 'steps'];
const OVERCOMMITTING: readonly string[] = ['resource-submit-multiplier', 'asynchrony-multiplier'];
const EVENTS_BESIDE_MESSAGES = [...TRIGGER_EVENTS].flatMap(([event, { kind }]) =>
  kind === RecordKind.Message ? [] : [event],
);
const SIMULATE_OURS = 'or run the scenario without "system"';

function checkSettings(scenario: Scenario, top: Place): void {
  for (const key of scenario.system?.schedulerKeys ?? []) {
    if (!APPLIED_KEYS.includes(key) && !DESCRIBING_KEYS[key]?.(scenario.scheduler)) {
      const hint = 'Remove it. Settings of TaskVine itself go under "system: { name: taskvine, tune: { ... } }".';
      throw top
        .at('scheduler', ...key.split('.'))
        .error(`the real TaskVine cannot follow ${quote(`scheduler.${key}`)}`, hint);
    }
  }
  const seam = Object.keys(scenario.parts).find((name) => !WORKER_SEAMS.includes(name));
  if (seam !== undefined) {
    const hint = `Remove it, as with --set parts.${seam}=null. The seams on workers are ${WORKER_SEAMS.join(', ')}.`;
    throw top
      .at('parts', seam)
      .error('this part is for our own scheduler, and the real TaskVine runs in its place', hint);
  }
  const { tune = {} } = vineKeysOf(scenario);
  const multiplier = OVERCOMMITTING.find((name) => (tune[name] ?? 1) > 1);
  if (multiplier !== undefined) {
    throw top
      .at('system', 'tune', multiplier)
      .error('the simulated workers queue no task that does not fit', 'Remove it.');
  }
}

function firstOfEachSpec(workload: Workload): TaskId[] {
  const tasks: TaskId[] = [];
  for (let task = 0; task < workload.taskCount; task += workload.countAlike(task, workload.taskCount - task)) {
    tasks.push(task);
  }
  return tasks;
}

function checkWorkload(scenario: Scenario, top: Place): void {
  const { workload } = scenario;
  if (workload.plans.some(({ kind }) => kind === 'computations')) {
    throw top.at('workload').error('TaskVine serves no batch client', `Remove the "computations", ${SIMULATE_OURS}.`);
  }
  for (const task of firstOfEachSpec(workload)) {
    const { workers, features } = workload.spec(task);
    const name = quote(workload.taskName(task));
    if (workers !== 1) {
      throw top
        .at('workload')
        .error(`${name} spans workers, and a task of TaskVine cannot`, `Give it "workers: 1", ${SIMULATE_OURS}.`);
    }
    if (features.some((feature) => feature.includes(ANY_OF))) {
      throw top
        .at('workload')
        .error(
          `${name} has a choice of features, and a task of TaskVine cannot`,
          'Give all those workers one feature, and require that.',
        );
    }
  }
  const outside = workload.files.filter(({ producer }) => producer === NONE).map(({ id }) => workload.fileName(id));
  const unknown = Object.keys(vineKeysOf(scenario).urls ?? {}).find((name) => !outside.includes(name));
  if (unknown !== undefined) {
    throw top
      .at('system', 'urls', unknown)
      .error(`no input from outside is named ${quote(unknown)}`, suggest(unknown, outside, 'inputs'));
  }
}

function checkFaults({ faults }: Scenario, top: Place): void {
  for (const [position, { effect, timing }] of faults.entries()) {
    const place = top.at('faults', position);
    if (effect.kind === 'resubmit') {
      throw place.error("TaskVine's application does not resubmit tasks", 'Remove this fault.');
    }
    for (const type of 'types' in effect ? (effect.types ?? []) : []) {
      checkName(type, MESSAGE_TYPES, place.at('type'));
    }
    if (timing.kind === 'event') {
      checkName(timing.event, [...new Set([...MESSAGE_TYPES, ...EVENTS_BESIDE_MESSAGES])], place.at('on', 'event'));
    }
  }
}

function checkName(name: string, known: readonly string[], place: Place): void {
  if (!known.includes(name)) {
    const close = TYPES_OF_LINES.get(name) ?? nearest(name, known);
    const hint = close === undefined ? `The names are ${known.join(', ')}.` : `Did you mean ${quote(close)}?`;
    throw place.error(`nothing in a run of TaskVine goes by the name ${quote(name)}`, hint);
  }
}

/** No file ever leaves a worker, and the simulated ones do not give up when their disk is full, as real ones do. */
function checkDisks({ cluster, workload }: Scenario, top: Place): void {
  const bytes = totalBytes(workload.files);
  const taskBytes = firstOfEachSpec(workload).reduce((most, task) => Math.max(most, workload.spec(task).diskBytes), 0);
  const small = cluster.workers.find(({ capacity }) => capacity.diskBytes < bytes + taskBytes);
  if (bytes > 0 && small !== undefined) {
    const problem = `${formatBytes(bytes)} of files could fill the disk of ${quote(small.name)}, and TaskVine's application here prunes none`;
    throw top.at('cluster', 'workers').error(problem, `Raise or remove its "disk", ${SIMULATE_OURS}.`);
  }
}

/** Refuses what TaskVine cannot express. Returns a note on the costs that it leaves aside. */
export function checkScenario(scenario: Scenario, { top, data }: LayeredDocument): string[] {
  if (scenario.cluster.workers.some(({ elasticity, isManager }) => elasticity !== undefined || isManager)) {
    const hint = `Give each group a plain "count", ${SIMULATE_OURS}.`;
    throw top.at('cluster', 'workers').error('TaskVine runs with one manager and no elastic pool', hint);
  }
  checkSettings(scenario, top);
  checkWorkload(scenario, top);
  checkDisks(scenario, top);
  checkFaults(scenario, top);
  const unused = MANAGER_COSTS.filter((key) => valueAt(data, ['costs', key]) !== undefined).map(
    (key) => `costs.${key}`,
  );
  return unused.length === 0
    ? []
    : [`Only the workers' costs apply to the real TaskVine, and not ${unused.join(', ')}.`];
}
