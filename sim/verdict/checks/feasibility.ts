import { couldRun, type WorkerKind } from '../../../src/protocol/capacity.js';
import { type FileId, MANAGER, NONE, type TaskId } from '../../../src/protocol/ids.js';
import type { FileSpec, TaskSpec } from '../../../src/protocol/task.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { Copy } from '../ledger/file-ledger.js';
import type { Ledger } from '../ledger/ledger.js';
import { Conditions } from './conditions.js';
import type { SiteLimits } from './site-limits.js';
import { siteLimitsOf } from './site-limits.js';

/** `follows` is for a task that only waits for other unfinished ones, whose own prospects then tell the story. */
export type Prospect =
  | 'could-run'
  | 'follows'
  | 'no-manager'
  | 'no-worker'
  | 'broken-dependency'
  | 'lost-input'
  | 'no-channel'
  | 'site-limit';

/** Says, at the end of a run, whether a correct scheduler could still have advanced a task. */
export class Feasibility {
  private readonly conditions: Conditions;
  private readonly site: SiteLimits | undefined;
  private readonly usableKinds: readonly WorkerKind[];
  private readonly hasOtherManager: boolean;
  private readonly fits: Map<TaskSpec, boolean> = new Map();
  private readonly admittedByArray: Map<TaskId, number> = new Map();
  private readonly obtainable: Set<FileId> = new Set();
  private readonly unobtainable: Set<FileId> = new Set();

  /** `busyUntilUs` is the end of a run whose messages never ceased, in which a fault may be at work still. */
  constructor(
    private readonly ledger: Ledger,
    private readonly busyUntilUs: number = Infinity,
  ) {
    const kinds = new Map<string, { -readonly [Key in keyof WorkerKind]: WorkerKind[Key] }>();
    ledger.facts.workers.forEach(({ capacity, features }, worker) => {
      if (this.isUsable(worker)) {
        getOrCreate(kinds, JSON.stringify([capacity, features]), () => ({ capacity, features, count: 0 })).count += 1;
      }
    });
    this.hasOtherManager = ledger.facts.workers.some(({ isManager }, host) => isManager && this.isUsable(host));
    this.usableKinds = [...kinds.values()];
    this.conditions = new Conditions(ledger, true);
    this.site = siteLimitsOf(ledger);
  }

  prospectOf(task: TaskId): Prospect {
    const { tasks, computations } = this.ledger;
    const jobs = computations.jobsOf(task);
    if (jobs !== undefined) {
      const hasLiveJob = jobs.some((job) => tasks.submitUs.get(job) !== NONE && !isFinal(tasks.state(job)));
      if (hasLiveJob) {
        return 'follows';
      }
      return this.areChannelsRefused() ? 'no-channel' : 'could-run';
    }
    if (tasks.isManagerOut && this.busyUntilUs === Infinity && !this.hasOtherManager) {
      return 'no-manager';
    }
    const spec = this.ledger.spec(task);
    if (this.conditions.find(task, (condition) => condition === 'never') !== undefined) {
      return 'broken-dependency';
    }
    if (this.conditions.find(task, (condition) => condition === 'open') !== undefined) {
      return 'follows';
    }
    if (!this.fitsUsableWorkers(spec) || this.site?.hasNodesFor(task, (node) => this.isUsable(node)) === false) {
      return 'no-worker';
    }
    if (this.site?.reasonToHold(task) !== undefined) {
      return 'site-limit';
    }
    if (!spec.inputs.every((input) => this.isObtainable(input))) {
      return 'lost-input';
    }
    return tasks.state(task) === TaskState.WAITING && this.isThrottledBack(spec) ? 'follows' : 'could-run';
  }

  isUsable(worker: number): boolean {
    const workers = this.ledger.workers;
    return workers.isUsable(worker) && workers.status(worker).healedAtUs < this.busyUntilUs;
  }

  private areChannelsRefused(): boolean {
    const { workers, facts } = this.ledger;
    return (
      workers.lastRefusedChannelUs !== NONE && workers.lastRefusedChannelUs + facts.stallThresholdUs >= this.busyUntilUs
    );
  }

  private fitsUsableWorkers(spec: TaskSpec): boolean {
    return getOrCreate(this.fits, spec, () => couldRun(spec, this.usableKinds));
  }

  private isThrottledBack({ array }: TaskSpec): boolean {
    if (array === undefined) {
      return false;
    }
    const { tasks, facts } = this.ledger;
    const admitted = getOrCreate(this.admittedByArray, array.first, () => {
      let count = 0;
      for (let task = array.first; task < tasks.count; task++) {
        const isLive = tasks.state(task) >= TaskState.READY && tasks.state(task) < TaskState.DONE;
        count += isLive && facts.workload.spec(task).array?.first === array.first ? 1 : 0;
      }
      return count;
    });
    return admitted >= array.throttle;
  }

  /** Whether the file is within reach, or everything on the way to recomputing it is. */
  private isObtainable(wanted: FileSpec): boolean {
    const visited = new Set<FileSpec>([wanted]);
    for (const file of visited) {
      if (this.obtainable.has(file.id) || this.isWithinReach(file)) {
        continue;
      }
      const producer = this.ledger.spec(file.producer);
      if (this.unobtainable.has(file.id) || !this.fitsUsableWorkers(producer)) {
        this.unobtainable.add(wanted.id);
        return false;
      }
      for (const input of producer.inputs) {
        visited.add(input);
      }
    }
    for (const file of visited) {
      this.obtainable.add(file.id);
    }
    return true;
  }

  private isWithinReach(file: FileSpec): boolean {
    const { files } = this.ledger;
    const isReachable = (host: number): boolean => host === MANAGER || this.isUsable(host);
    if (file.producer === NONE) {
      return true;
    }
    // One rank may write the file in an attempt that fails as a whole.
    const isSound = (host: number): boolean =>
      host === MANAGER ||
      this.ledger.spec(file.producer).workers === 1 ||
      files.hostsWith(file.id, Copy.BelievedReady).includes(host);
    return files.hostsWith(file.id, Copy.TrulyThere).some((host) => isReachable(host) && isSound(host));
  }
}
