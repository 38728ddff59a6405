import type { Eviction } from '../protocol/reasons.js';
import type { Cluster } from './cluster.js';
import type { ControllerHost } from './host.js';
import type { Job, Run } from './job.js';
import { nextTickUs } from './pacing.js';
import type { Outage } from './site.js';

/** How often Slurm looks for jobs whose time is up. */
export const END_CHECK_US = 30e6;

/** Stops the jobs that are preempted, or whose nodes go down. */
export class Evictions {
  /** The job that is being stopped just now. */
  current: Job | undefined = undefined;
  /** A pass cannot have its queue changed, so these wait for its end. */
  private readonly marked: Run[] = [];

  constructor(
    private readonly cluster: Cluster,
    private readonly host: ControllerHost,
    private readonly endCheckPhaseUs: number,
    private readonly onEvicted: () => void,
  ) {}

  mark(victims: readonly Run[]): void {
    for (const run of victims.filter(({ isPreempted }) => !isPreempted)) {
      run.isPreempted = true;
      this.marked.push(run);
    }
  }

  /** Each at once, or at the first check after its grace time. */
  stopMarked(): void {
    const { preemption, running, nowUs } = this.cluster;
    for (const run of this.marked.splice(0)) {
      const { owner } = run.job;
      const graceUs = preemption.graceUsOf(owner);
      const stop = (): void => this.evict(run, 'preempted', owner.preemptMode === 'requeue');
      if (graceUs === 0) {
        stop();
      } else {
        running.endSooner(run, nowUs + graceUs);
        this.host.clock.after(Math.max(0, nextTickUs(run.endUs, this.endCheckPhaseUs, END_CHECK_US) - nowUs), stop);
      }
    }
  }

  outagesBegan(outages: readonly Outage[]): void {
    const down = outages.flatMap(({ nodes, stopsJobs }) => (stopsJobs ? nodes : []));
    for (const { run } of down.flatMap((node) => this.cluster.running.on(node))) {
      this.evict(run, 'node-down', true);
    }
  }

  /** Does nothing for a run that has ended. */
  private evict(run: Run, reason: Eviction, requeues: boolean): void {
    if (run.job.run === run) {
      this.current = run.job;
      this.host.evict(run.job.task, reason, requeues && this.cluster.site.preemption.requeues);
      this.current = undefined;
      this.onEvicted();
    }
  }
}
