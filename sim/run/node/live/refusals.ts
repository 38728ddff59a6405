import type { TaskId } from '../../../../src/protocol/ids.js';
import { MANAGER } from '../../../../src/protocol/ids.js';
import { totalBytes } from '../../../../src/protocol/task.js';
import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { formatBytes, formatCount, formatDuration } from '../../../input/text/quantities.js';
import type { Effect } from '../../../scenario/faults/fault.js';
import type { Scenario } from '../../../scenario/scenario.js';

export const LIVE_LIMITS = {
  workers: 64,
  /** Over all workers. Each may hold a process. */
  cores: 1024,
  tasks: 100_000,
  /** Of all declared files, each counted once. */
  bytes: 4e9,
  timeUs: 3_600_000_000,
} as const;

const SIMULATE = 'Simulate it with "clustersim run"';
const NEEDS_FIREWALL = "it needs the system's firewall";
const NEEDS_SHAPING = "it needs the system's traffic control";

/** These can be made for real, on workers. */
const LIVE_KINDS: readonly Effect['kind'][] = [
  'crash',
  'pause',
  'join',
  'drain',
  'idle-exit',
  'fail-tasks',
  'drop',
  'delay',
  'repeat',
  'reorder',
  'cancel',
];

const OBSTACLES: Readonly<Partial<Record<Effect['kind'], string>>> = {
  slow: 'a process cannot be slowed by a set factor',
  'disk-full': 'the workers share one disk',
  cut: NEEDS_FIREWALL,
  partition: NEEDS_FIREWALL,
  reset: 'a live worker does not reconnect',
  latency: NEEDS_SHAPING,
  bandwidth: NEEDS_SHAPING,
  shutdown: 'it stops a batch client, and a live run has none',
};

/** The least time that the tasks need, on all the cores at once. Those that may be cancelled count for nothing. */
export function leastLengthUs({ workload, cluster, faults }: Scenario): number {
  const cancelled = new Set<TaskId>([
    ...workload.cancels.map(({ task }) => task),
    ...faults.flatMap(({ effect }) => (effect.kind === 'cancel' ? effect.task : [])),
  ]);
  const topSpeed = Math.max(...cluster.workers.map(({ speed }) => speed));
  let latestEndUs = 0;
  let coreUs = 0;
  for (let task = 0; task < workload.taskCount; task++) {
    const { limitUs, cores } = workload.spec(task);
    const runUs = cancelled.has(task) ? 0 : Math.min(workload.durationUs(task) / topSpeed, limitUs);
    latestEndUs = Math.max(latestEndUs, workload.submitUs(task) + runUs);
    coreUs += runUs * cores;
  }
  return Math.max(latestEndUs, coreUs / coreCount(cluster));
}

function coreCount({ workers }: Scenario['cluster']): number {
  return workers.reduce((sum, { capacity }) => sum + capacity.cores, 0);
}

function refuseTooLarge(scenario: Scenario, file: string): void {
  const { cluster, workload, limits } = scenario;
  const amounts = [
    ['workers', cluster.workers.length, LIVE_LIMITS.workers, formatCount],
    ['cores', coreCount(cluster), LIVE_LIMITS.cores, formatCount],
    ['tasks', workload.taskCount, LIVE_LIMITS.tasks, formatCount],
    ['of files', totalBytes(workload.files), LIVE_LIMITS.bytes, formatBytes],
  ] as const;
  for (const [what, amount, most, format] of amounts) {
    if (amount > most) {
      const problem = `it has ${format(amount)} ${what}, and a live run takes at most ${format(most)}`;
      throw new InputError(problem, `${SIMULATE}, or make it smaller.`, { file });
    }
  }
  const lengthUs = limits.timeUs > LIVE_LIMITS.timeUs ? leastLengthUs(scenario) : 0;
  if (lengthUs > LIVE_LIMITS.timeUs) {
    throw new InputError(
      `it would take at least ${formatDuration(lengthUs)}, and a live run lasts at most ${formatDuration(LIVE_LIMITS.timeUs)}`,
      `${SIMULATE}, shorten its tasks, or set limits.time.`,
      { file },
    );
  }
}

/** Refuses, before anything starts, what cannot be made for real on one machine. */
export function refuseUnreal(scenario: Scenario, file: string): void {
  const { faults, workload, cluster } = scenario;
  const refuse = (what: string, why: string): never => {
    throw new InputError(`${what} cannot be run live: ${why}`, `${SIMULATE}, or leave that out.`, { file });
  };
  if (process.platform === 'win32') {
    throw new InputError('a live run needs /bin/sh and POSIX signals', 'On Windows, use WSL.');
  }
  if (scenario.site !== undefined) {
    refuse('a "site"', 'its Slurm exists only as a model');
  }
  if (scenario.system !== undefined) {
    refuse('a "system"', 'only our own scheduler has live workers');
  }
  if (workload.plans.some(({ kind }) => kind === 'computations')) {
    refuse('a "computations" workload', 'its batch system exists only as a model');
  }
  const elastic = cluster.workers.find(({ elasticity }) => elasticity !== undefined);
  if (elastic !== undefined) {
    refuse(`the "elastic" worker ${quote(elastic.name)}`, 'its provider exists only as a model');
  }
  for (const [index, { effect, targets }] of faults.entries()) {
    const fault = `the fault "${effect.kind}" (faults.${index})`;
    if (!LIVE_KINDS.includes(effect.kind)) {
      refuse(fault, OBSTACLES[effect.kind] ?? 'it exists only as a model');
    }
    if (targets.some(({ hosts }) => hosts.includes(MANAGER))) {
      refuse(fault, 'the manager shares its process with the checks');
    }
  }
  refuseTooLarge(scenario, file);
}
