import { isDeepStrictEqual } from 'node:util';
import { NONE } from '../../../../src/protocol/ids.js';
import { type DataObject, Place } from '../../../input/data-document.js';
import { counted, formatDuration } from '../../../input/text/quantities.js';
import { buildCosts, costsSchema } from '../../../scenario/costs.js';
import type { SeamName } from '../../../scenario/part.js';
import type { LoadedScenario } from '../../../scenario/resolve-document.js';
import type { ClusterConfig, CostModel, LinkConfig, Scenario } from '../../../scenario/scenario.js';
import { firstSubmissionUs } from '../../../scenario/workload/first-submission.js';
import type { Briefing } from './protocol.js';
import { LIVE_LIMITS, leastLengthUs } from './refusals.js';

const WORKER_SEAMS: readonly SeamName[] = ['worker', 'cache', 'transferServer', 'peers'];
const NO_COSTS: CostModel = buildCosts(costsSchema.parse({}), false, new Place(() => ({ file: 'scenario' })));
const NOTABLE_LENGTH_US = 10_000_000;
const UNMODELLED: LinkConfig = { bytesPerSecond: Infinity, latencyUs: 0 };

function withoutLinks({ workers }: ClusterConfig): ClusterConfig {
  return {
    workers: workers.map((worker) => ({ ...worker, link: UNMODELLED, rack: NONE })),
    racks: [],
    managerLink: UNMODELLED,
  };
}

/** The scenario as it runs live: with no modelled time, and within the longest run. */
export function liveScenario(scenario: Scenario): Scenario {
  const { cluster, limits } = scenario;
  return {
    ...scenario,
    cluster: withoutLinks(cluster),
    costs: NO_COSTS,
    limits: {
      ...limits,
      polling: 'exact',
      timeUs: Math.min(limits.timeUs, LIVE_LIMITS.timeUs - firstSubmissionUs(scenario.workload)),
    },
  };
}

/** Code cannot be sent to a worker, so it gets the saved scenario with only the parts that it is to load. */
export function workerPartsOf({ scenario, saved }: Pick<LoadedScenario, 'scenario' | 'saved'>): Briefing['parts'] {
  const { parts = {}, ...rest } = saved as { parts?: DataObject };
  if (!WORKER_SEAMS.some((seam) => parts[seam] !== undefined)) {
    return undefined;
  }
  const own = Object.fromEntries(WORKER_SEAMS.map((seam) => [seam, parts[seam] ?? null]));
  return { scenario: { ...rest, parts: own }, timeoutMs: scenario.partTimeoutMs };
}

/** What the user should know before it starts. */
export function liveNotes(scenario: Scenario): string[] {
  const { cluster, costs, workload, limits } = scenario;
  const lengthUs = Math.min(leastLengthUs(scenario), limits.timeUs);
  const tasks = Array.from({ length: workload.taskCount }, (_, task) => task);
  const commandCount = tasks.filter((task) => workload.command(task) !== undefined).length;
  const links = [
    cluster.managerLink,
    ...cluster.workers.map(({ link }) => link),
    ...cluster.racks.map(({ uplink }) => uplink),
  ];
  const notes: [boolean, string][] = [
    [
      commandCount > 0,
      `running the "command" of ${counted(commandCount, 'task')} on this machine, with your rights; only live does that`,
    ],
    [
      links.some((link) => !isDeepStrictEqual(link, UNMODELLED)),
      'bandwidths and latencies are ignored: a live run has those of loopback',
    ],
    [!isDeepStrictEqual(costs, NO_COSTS), '"costs" are ignored: in a live run, work takes the time that it takes'],
    [
      commandCount > 0 && cluster.workers.some(({ speed }) => speed !== 1),
      'a worker\'s "speed" is ignored for a task that has a "command"',
    ],
    [
      lengthUs >= NOTABLE_LENGTH_US,
      `by its tasks' durations, this takes at least ${formatDuration(lengthUs)} of real time`,
    ],
  ];
  return notes.filter(([applies]) => applies).map(([, note]) => note);
}
