import type { Flag } from '../../../../src/batch/commands.js';
import type { TaskId } from '../../../../src/protocol/ids.js';
import type { DriverSurroundings } from '../plan-driver.js';
import { recordBatch } from './record-batch.js';

function fileName({ kind, job, index }: Flag): string {
  return `${kind}_${job}_${index}`;
}

/** The folder in which one client's jobs leave their flags. */
export class FlagFolder {
  private readonly files: Map<string, Flag> = new Map();
  private exists: boolean = true;

  constructor(private readonly world: Pick<DriverSurroundings, 'trace' | 'interference'>) {}

  write(flag: Flag, writer: TaskId): void {
    const event = flag.kind === 'done' ? 'done-flag' : 'error-flag';
    if (this.exists && !this.world.interference.swallows(event, writer)) {
      this.files.set(fileName(flag), flag);
      recordBatch(this.world.trace, event, writer, flag.job);
    }
  }

  list(): Flag[] {
    return [...this.files.values()];
  }

  remove(flags: readonly Flag[]): void {
    for (const flag of flags) {
      this.files.delete(fileName(flag));
    }
  }

  removeFolder(): void {
    this.exists = false;
    this.files.clear();
  }
}
