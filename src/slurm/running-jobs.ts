import type { WorkerId } from '../protocol/ids.js';
import type { Run, Share } from './job.js';

export interface Tenant {
  readonly run: Run;
  readonly share: Share;
}

/** The running jobs, in the order in which they are due to end. */
export class RunningJobs {
  readonly byEnd: Run[] = [];
  /** Those of them that some job could preempt. */
  readonly preemptable: Set<Run> = new Set();
  /** A ring of the nodes on which a job last began or ended. */
  readonly changedNodes: Int32Array;
  changeCount: number = 0;
  private readonly byNode: Tenant[][];

  constructor(nodeCount: number) {
    this.changedNodes = new Int32Array(nodeCount);
    this.byNode = Array.from({ length: nodeCount }, () => []);
  }

  on(node: WorkerId): readonly Tenant[] {
    return this.byNode[node] as Tenant[];
  }

  add(run: Run): void {
    this.byEnd.splice(this.countEndingBy(run.endUs), 0, run);
    if (run.job.owner.preemptMode !== 'off') {
      this.preemptable.add(run);
    }
    for (const share of run.shares) {
      const tenants = this.change(share.node);
      tenants.splice(tenants.findLastIndex((other) => other.run.endUs <= run.endUs) + 1, 0, { run, share });
    }
  }

  remove(run: Run): void {
    this.byEnd.splice(this.byEnd.indexOf(run, this.countEndingBy(run.endUs - 1)), 1);
    this.preemptable.delete(run);
    for (const { node } of run.shares) {
      const tenants = this.change(node);
      tenants.splice(
        tenants.findIndex((other) => other.run === run),
        1,
      );
    }
  }

  endSooner(run: Run, endUs: number): void {
    this.remove(run);
    run.endUs = Math.min(run.endUs, endUs);
    this.add(run);
  }

  countEndingBy(timeUs: number): number {
    let low = 0;
    let high = this.byEnd.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.byEnd[middle] as Run).endUs <= timeUs) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private change(node: WorkerId): Tenant[] {
    this.changedNodes[this.changeCount++ % this.changedNodes.length] = node;
    return this.byNode[node] as Tenant[];
  }
}
