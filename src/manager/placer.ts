import { canTakePart, totalCores } from '../protocol/capacity.js';
import type { TaskId } from '../protocol/ids.js';
import type { TaskSpec } from '../protocol/task.js';
import type { Placement } from '../seams/placement.js';
import type { Obstacle, Room, StartOutcome } from '../seams/queue.js';
import { assert } from '../support/assert.js';
import type { CandidateSearch } from './candidate-search.js';
import { footprintBytes } from './disk-space.js';
import type { FailedAttempts } from './failed-attempts.js';
import type { Placed } from './launcher.js';
import { mostRoom } from './most-space.js';
import type { ManagerState } from './state.js';
import type { WorkerRecord } from './worker-record.js';

/** Finds the workers for one task, or says why there are none. */
export class Placer {
  /** How many workers the last search for a spanning task found before it ran out. */
  private partsFound: number = 0;

  constructor(
    private readonly state: ManagerState,
    private readonly search: CandidateSearch,
    private readonly placement: Placement,
    private readonly failedAttempts: FailedAttempts,
  ) {}

  place(task: TaskId, spec: TaskSpec, avoided: ReadonlySet<WorkerRecord> | undefined): Placed | undefined {
    this.search.begin(task, spec, avoided);
    const chosen = spec.workers === 1 ? this.chooseOne() : this.gather(spec);
    this.countSearch();
    return chosen;
  }

  /** It asks no placement policy, and so draws nothing. */
  hasWorkersFor(task: TaskId, spec: TaskSpec): boolean {
    this.search.begin(task, spec, this.workersToAvoid(task, spec));
    const hasWorkers = this.search.gather([]);
    this.countSearch();
    return hasWorkers;
  }

  /** A task keeps off the workers where it went wrong, but only while that leaves it somewhere to go. */
  workersToAvoid(task: TaskId, spec: TaskSpec): ReadonlySet<WorkerRecord> | undefined {
    const avoided = spec.workers === 1 ? this.failedAttempts.avoidedBy(task) : undefined;
    return avoided !== undefined && this.alternativeTo(avoided, spec) !== undefined ? avoided : undefined;
  }

  /** Of the last call to `place`. */
  whyNotPlaced(spec: TaskSpec): StartOutcome {
    if (this.lacksRoom(spec)) {
      return 'no-room';
    }
    return this.search.plan !== undefined && this.isOnlyReserved(spec) ? 'reserved' : 'passed-over';
  }

  /** Of the last call to `place`. */
  obstacle(): Obstacle | undefined {
    const { spec, avoided, wasShortOfDisk } = this.search;
    if (avoided === undefined && !wasShortOfDisk) {
      return undefined;
    }
    // The alternative is part of the group, since a task that is too large for it may have to avoid nothing.
    const ids = [...(avoided ?? [])].map(({ id }) => id).sort((left, right) => left - right);
    return {
      group: avoided === undefined ? '' : `${this.alternativeTo(avoided, spec)?.id} for ${ids}`,
      footprintBytes: footprintBytes(spec),
      mostRoom: (): Room => mostRoom(this.state.workers, spec, avoided),
    };
  }

  private chooseOne(): WorkerRecord | undefined {
    const choice = this.placement.choose(this.search);
    if (choice === undefined) {
      return undefined;
    }
    const worker = this.state.workers.get(choice.id);
    assert(worker !== undefined, "the placement's choose() must return one of its candidates, or undefined");
    assert(this.search.hasRoom(worker), 'the placement chose a worker that has no room');
    return worker;
  }

  /** A task that spans workers takes the first that have room. */
  private gather(spec: TaskSpec): WorkerRecord[] | undefined {
    const chosen: WorkerRecord[] = [];
    const isEnough = totalCores(spec) <= this.state.workers.freeCores && this.search.gather(chosen);
    this.partsFound = chosen.length;
    return isEnough ? chosen : undefined;
  }

  private alternativeTo(avoided: ReadonlySet<WorkerRecord>, spec: TaskSpec): WorkerRecord | undefined {
    const isAlternative = (worker: WorkerRecord): boolean =>
      worker.isStaying && !avoided.has(worker) && canTakePart(spec, worker);
    return this.state.workers.all.find(isAlternative);
  }

  private lacksRoom(spec: TaskSpec): boolean {
    const search = this.search;
    if (spec.workers === 1) {
      return !search.anyHasRoom();
    }
    // A reservation may leave a worker in the search, but with fewer cores to give.
    const mayBeCutShort = search.plan !== undefined && search.examined > 0;
    return search.examined === this.partsFound && !mayBeCutShort;
  }

  /** Whether the last search refused workers for no other reason than reservations. */
  private isOnlyReserved(spec: TaskSpec): boolean {
    const { examined, reservedCount } = this.search;
    return examined > 0 && examined === reservedCount + (spec.workers === 1 ? 0 : this.partsFound);
  }

  private countSearch(): void {
    this.state.context.countWork('placement', Math.max(1, this.search.examined));
  }
}
