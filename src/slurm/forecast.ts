import type { Cluster } from './cluster.js';
import type { Job, Run, Share } from './job.js';
import type { NodeSet } from './node-set.js';

export interface Forecast {
  readonly startUs: number;
  readonly shares: readonly Share[];
}

const FIRST_BATCH_US = 30e6;

/**
 * When and where the job could start on these nodes, if running jobs last to their limits. Like Slurm, it lets them
 * end in batches that double in length, so that a far start is planned later than it could be.
 */
export function forecast(cluster: Cluster, job: Job, allowed: NodeSet): Forecast | undefined {
  const { room, selection, nowUs } = cluster;
  const { demand } = job.shape;
  const runs = cluster.running.byEnd;
  let missing = demand.needed - room.totalSupply(demand, allowed);
  const preempted = new Set(missing > 0 ? cluster.preemption.candidates(job, allowed, nowUs) : []);
  const released: Run[] = [...preempted];
  for (const run of released) {
    missing -= room.releaseFor(demand, allowed, run.shares);
  }
  let [startUs, originUs, batchUs] = [nowUs, 0, FIRST_BATCH_US];
  let isBatchOpen = false;
  for (let index = 0; index < runs.length && (missing > 0 || isBatchOpen); index++) {
    const run = runs[index] as Run;
    if (preempted.has(run) || !run.shares.some(({ node }) => allowed.has(node))) {
      continue;
    }
    originUs ||= run.endUs + FIRST_BATCH_US - (run.endUs % FIRST_BATCH_US);
    missing -= room.releaseFor(demand, allowed, run.shares);
    released.push(run);
    startUs = Math.max(run.endUs, nowUs + 1);
    const nextEndUs = runs[index + 1]?.endUs;
    isBatchOpen = nextEndUs !== undefined && nextEndUs <= originUs + batchUs;
    while (nextEndUs !== undefined && nextEndUs > originUs + batchUs) {
      batchUs *= 2;
    }
  }
  const shares = missing > 0 ? undefined : selection.choose(job, allowed);
  for (const run of released) {
    room.take(run.shares);
  }
  return shares && { startUs, shares };
}
