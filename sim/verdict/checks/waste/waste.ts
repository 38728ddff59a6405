import type { TaskId } from '../../../../src/protocol/ids.js';
import { getOrCreate } from '../../../../src/support/maps.js';
import { counted, formatDuration, toSeconds } from '../../../input/text/quantities.js';
import type { Ledger } from '../../ledger/ledger.js';
import type { Finding } from '../../result.js';
import { nameTasks } from '../finding.js';

type WasteLabel = 'idle-resources' | 'needless-kill' | 'needless-rerun' | 'needless-recompute';

interface Loss {
  readonly task: TaskId;
  readonly timeUs: number;
  readonly lostCoreUs: number;
  readonly message: string;
  readonly evidence: readonly string[];
  readonly details: Finding['details'];
}

interface Total {
  worst: Loss;
  count: number;
  lostCoreUs: number;
  readonly tasks: Set<TaskId>;
}

/** Collects the core time that was lost in each way: the worst case in full, and a sum of all. */
export class Waste {
  private readonly totals: Map<WasteLabel, Total> = new Map();

  constructor(private readonly ledger: Ledger) {}

  report(label: WasteLabel, loss: Loss): void {
    const total = getOrCreate(this.totals, label, () => ({
      worst: loss,
      count: 0,
      lostCoreUs: 0,
      tasks: new Set<TaskId>(),
    }));
    total.worst = loss.lostCoreUs > total.worst.lostCoreUs ? loss : total.worst;
    total.count += 1;
    total.lostCoreUs += loss.lostCoreUs;
    total.tasks.add(loss.task);
  }

  findings(): Finding[] {
    return [...this.totals].map(([label, { worst, count, lostCoreUs, tasks }]) => ({
      kind: 'waste',
      message: worst.message,
      tasks: nameTasks(this.ledger, [...new Set([worst.task, ...tasks])]),
      evidence: [
        ...worst.evidence,
        `This waste, "${label}", happened ${counted(count, 'time')} and lost at least ${formatDuration(lostCoreUs)} of core time.`,
      ],
      details: {
        label,
        count,
        lostCoreSeconds: toSeconds(lostCoreUs),
        atSeconds: toSeconds(worst.timeUs),
        ...worst.details,
      },
    }));
  }
}
