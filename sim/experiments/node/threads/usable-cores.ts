import { availableParallelism } from 'node:os';

/** The default number of threads. Slurm does not always confine a job to the cores that it gave it. */
export function usableCores(environment: NodeJS.ProcessEnv = process.env): number {
  const allocated = Number(environment.SLURM_CPUS_PER_TASK ?? environment.SLURM_CPUS_ON_NODE);
  return Math.min(availableParallelism(), Number.isInteger(allocated) && allocated >= 1 ? allocated : Infinity);
}
