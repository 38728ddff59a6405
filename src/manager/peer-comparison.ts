import { totalCores } from '../protocol/capacity.js';
import type { AttemptId } from '../protocol/ids.js';
import { getOrCreate } from '../support/maps.js';
import type { Attempt } from './records.js';
import type { WorkerRecord } from './worker-record.js';

/** The attempts of one stage whose tasks had failed equally often before. */
interface LikeAttempts {
  readonly workers: Set<WorkerRecord>;
  /** The workers on which the latest failed, each with the first attempt id that was given out after it began to fail. */
  readonly failing: Map<WorkerRecord, AttemptId>;
}

/** Of an attempt on several workers, one part's failure kills the rest, so they cannot be compared. */
function isWhole({ cores, spec }: Attempt): boolean {
  return cores === totalCores(spec);
}

/** Tells a failing worker from failing tasks, by how like attempts fare on other workers. */
export class PeerComparison {
  /** By stage, and then by the number of earlier failures. */
  private readonly byStage: Map<number, LikeAttempts[]> = new Map();

  started(attempt: Attempt, earlierFailures: number): void {
    if (isWhole(attempt)) {
      this.likeOf(attempt, earlierFailures).workers.add(attempt.worker);
    }
  }

  succeeded(attempt: Attempt, earlierFailures: number): void {
    this.byStage.get(attempt.spec.stage)?.[earlierFailures]?.failing.delete(attempt.worker);
  }

  /** Returns `Setback.failingShare`. */
  failed(attempt: Attempt, earlierFailures: number, nextAttempt: AttemptId): number {
    if (!isWhole(attempt)) {
      return 1;
    }
    const { workers, failing } = this.likeOf(attempt, earlierFailures);
    workers.add(attempt.worker);
    const failingSince = getOrCreate(failing, attempt.worker, () => nextAttempt);
    // Tasks that start together fail together, and one worker is always the first to say so.
    return attempt.id < failingSince ? 1 : failing.size / workers.size;
  }

  private likeOf({ spec }: Attempt, earlierFailures: number): LikeAttempts {
    const byFailures = getOrCreate(this.byStage, spec.stage, (): LikeAttempts[] => []);
    byFailures[earlierFailures] ??= { workers: new Set(), failing: new Map() };
    return byFailures[earlierFailures];
  }
}
