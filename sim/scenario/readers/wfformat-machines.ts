import { LIMITS } from '../../input/limits.js';
import { counted, formatBytes } from '../../input/text/quantities.js';
import type { ImportedWorkload } from '../workload/imported-workload.js';
import type { Machine } from './wfformat-schema.js';

interface TaskDemand {
  readonly cores: number;
  readonly memory: number;
}

/** As a scenario writes it. */
interface WorkerGroup {
  count: number;
  readonly cores: number;
  readonly memory?: number;
}

function largest(values: readonly number[]): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

/** Joins equal neighbours, so that `--set cluster.workers.0.count` resizes a uniform cluster. */
function grouped(workers: readonly Omit<WorkerGroup, 'count'>[]): WorkerGroup[] {
  const groups: WorkerGroup[] = [];
  for (const { cores, memory } of workers) {
    const last = groups.at(-1);
    if (last?.cores === cores && last.memory === memory) {
      last.count += 1;
    } else {
      groups.push(memory === undefined ? { count: 1, cores } : { count: 1, cores, memory });
    }
  }
  return groups;
}

function describedWorkers(machines: readonly Machine[], tasks: readonly TaskDemand[], notes: string[]): WorkerGroup[] {
  const widest = largest(tasks.map(({ cores }) => cores));
  const statedCores = machines.map(({ cpu }) => Math.ceil(cpu?.coreCount ?? 0));
  const unstated = statedCores.filter((cores) => cores === 0).length;
  if (unstated > 0) {
    notes.push(
      `Assumed ${counted(widest, 'core')}, as the widest task needs, for ${counted(unstated, 'machine')} with no core count.`,
    );
  }
  const areTooNarrow = unstated === 0 && largest(statedCores) < widest;
  if (areTooNarrow) {
    notes.push(
      `A task needs ${counted(widest, 'core')}, more than any machine has, so every machine was given that many.`,
    );
  }
  const workers = machines.map(({ memoryInBytes }, index) => ({
    cores: areTooNarrow ? widest : statedCores[index] || widest,
    memory: memoryInBytes || undefined,
  }));

  const groups = grouped(workers);
  const misfit = tasks.find(
    (task) => !groups.some(({ cores, memory = Infinity }) => task.cores <= cores && task.memory <= memory),
  );
  if (misfit === undefined) {
    return groups;
  }
  notes.push(
    `A task used ${formatBytes(misfit.memory)} of memory, more than its machine is said to have, so memory is taken as unlimited.`,
  );
  return grouped(workers.map(({ cores }) => ({ cores })));
}

/** The cluster that a workflow describes, enlarged where it could not have run the workflow. */
export function standaloneCluster(
  machines: readonly Machine[],
  tasks: readonly TaskDemand[],
): ImportedWorkload['standalone'] {
  if (machines.length === 0) {
    const cores = Math.min(
      LIMITS.cores,
      tasks.reduce((sum, task) => sum + task.cores, 0),
    );
    const note = `The file describes no machines, so it runs on one worker with ${counted(cores, 'core')}, enough for all tasks at once.`;
    return { keys: { cluster: { workers: [{ count: 1, cores }] } }, notes: [note] };
  }
  const notes: string[] = [];
  return { keys: { cluster: { workers: describedWorkers(machines, tasks, notes) } }, notes };
}
