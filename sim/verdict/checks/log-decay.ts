import type { Resources } from '../../../src/protocol/task.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import { formatDuration, formatNumber, toSeconds } from '../../input/text/quantities.js';
import { RecordKind, type TraceRecord } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import { type OccupancyTotals, occupancyBetween } from '../ledger/occupancy.js';
import type { Finding } from '../result.js';

const MIN_ENDS = 128;
const MIN_GROWTH = 2;
const MIN_GROWTH_EACH_QUARTER = 1.1;
const MIN_IDLE_SHARE = 0.25;
const MIN_WAITING_SHARE = 0.5;
/** At this many marks every other is dropped, so that a long log takes no more memory than a short one. */
const MAX_MARKS = 1024;
const RESOURCE_KEYS = ['cores', 'memoryBytes', 'diskBytes', 'gpus'] as const;

/** Totals at the end of some task. */
interface Mark {
  readonly ends: number;
  /** Time with both a worker and work for it. A client's pauses do not count. */
  readonly activeUs: number;
  readonly activeCoreUs: number;
  /** The ended tasks' run times, each weighted by its share of a worker. */
  readonly workUs: number;
  readonly occupancy: OccupancyTotals;
}

/** The first three are means for each task that ended. */
interface Quarter {
  readonly gapUs: number;
  readonly gapCoreUs: number;
  readonly workUs: number;
  readonly idleShare: number;
  readonly waitingShare: number;
}

function quarterBetween(from: Mark, to: Mark): Quarter {
  const ends = to.ends - from.ends;
  const activeUs = Math.max(1, to.activeUs - from.activeUs);
  const { busyCoreUs, idleWhileWaitingCoreUs, waitingUs } = occupancyBetween(from.occupancy, to.occupancy);
  return {
    gapUs: activeUs / ends,
    gapCoreUs: Math.max(1, to.activeCoreUs - from.activeCoreUs) / ends,
    workUs: Math.max(1, to.workUs - from.workUs) / ends,
    idleShare: idleWhileWaitingCoreUs / Math.max(1, busyCoreUs + idleWhileWaitingCoreUs),
    waitingShare: waitingUs / activeUs,
  };
}

/** By how much the time between ends grew, beyond what fewer cores, or longer or wider tasks, explain. */
function unexplainedGrowth(earlier: Quarter, later: Quarter): number {
  const growth = Math.min(later.gapUs / earlier.gapUs, later.gapCoreUs / earlier.gapCoreUs);
  return growth / Math.max(1, later.workUs / earlier.workUs);
}

function isActive(state: TaskState): boolean {
  return state >= TaskState.READY && !isFinal(state);
}

/** A log has no counted work, so this finds decay by its effect: ends come ever further apart for no other reason. */
export class LogDecayCheck {
  private marks: Mark[];
  private endsPerMark: number = 1;
  private activeTasks: number = 0;
  private lastUs: number = 0;
  private upCores: number = 0;
  private readonly totals: { -readonly [Key in Exclude<keyof Mark, 'occupancy'>]: number } = {
    ends: 0,
    activeUs: 0,
    activeCoreUs: 0,
    workUs: 0,
  };
  private readonly largestWorker: Record<keyof Resources, number> = { cores: 1, memoryBytes: 1, diskBytes: 1, gpus: 1 };

  constructor(private readonly ledger: Ledger) {
    this.marks = [{ ...this.totals, occupancy: ledger.occupancy.totalsAt(0) }];
    for (const { capacity } of ledger.facts.workers) {
      for (const key of RESOURCE_KEYS) {
        this.largestWorker[key] = Math.max(this.largestWorker[key], capacity[key]);
      }
    }
    ledger.trace.on(RecordKind.Move, (record) => this.moved(record));
    ledger.trace.on(RecordKind.Worker, ({ timeUs }) => {
      this.advanceTo(timeUs);
      this.upCores = ledger.occupancy.upCores;
    });
  }

  finding(): Finding | undefined {
    if (this.totals.ends < MIN_ENDS) {
      return undefined;
    }
    const boundary = (quarter: number): Mark => this.marks[Math.floor(((this.marks.length - 1) * quarter) / 4)] as Mark;
    const quarters = [0, 1, 2, 3].map((quarter) => quarterBetween(boundary(quarter), boundary(quarter + 1)));
    const [first, , , last] = quarters as [Quarter, Quarter, Quarter, Quarter];
    const isSteady = quarters
      .slice(1)
      .every((quarter, before) => unexplainedGrowth(quarters[before] as Quarter, quarter) >= MIN_GROWTH_EACH_QUARTER);
    const holdsBackCores = last.idleShare >= MIN_IDLE_SHARE && last.waitingShare >= MIN_WAITING_SHARE;
    if (!isSteady || !holdsBackCores || unexplainedGrowth(first, last) < MIN_GROWTH) {
      return undefined;
    }
    return {
      kind: 'decay',
      message: `The time between ends of tasks grew from ${formatDuration(first.gapUs)} to ${formatDuration(last.gapUs)}, while cores sat idle and tasks waited.`,
      tasks: [],
      evidence: [
        `Tasks ended each second, by quarter of the run: ${quarters.map(({ gapUs }) => formatNumber(1 / toSeconds(gapUs))).join(' → ')}.`,
        `In the last quarter, cores were ${formatNumber(last.idleShare * 100)}% idle while tasks waited, and a task's length and width came to ${formatNumber(last.workUs / first.workUs)} times those in the first.`,
        'A log does not show what the scheduler spent its time on.',
      ],
      details: { secondsBetweenEnds: quarters.map(({ gapUs }) => toSeconds(gapUs)), idleShare: last.idleShare },
    };
  }

  private advanceTo(timeUs: number): void {
    if (this.activeTasks > 0 && this.upCores > 0) {
      this.totals.activeUs += timeUs - this.lastUs;
      this.totals.activeCoreUs += (timeUs - this.lastUs) * this.upCores;
    }
    this.lastUs = timeUs;
  }

  private moved({ task, timeUs, detail: from, code: to }: TraceRecord): void {
    const { ledger, totals } = this;
    this.advanceTo(timeUs);
    this.activeTasks += Number(isActive(to)) - Number(isActive(from));
    if (!isFinal(to) || !isActive(from) || from === TaskState.READY) {
      return;
    }
    const need = ledger.spec(task);
    const width = Math.max(
      1 / this.largestWorker.cores,
      ...RESOURCE_KEYS.map((key) => need[key] / this.largestWorker[key]),
    );
    totals.workUs += width * ledger.tasks.ranUs.get(task);
    totals.ends += 1;
    if (totals.ends % this.endsPerMark === 0) {
      this.marks.push({ ...totals, occupancy: ledger.occupancy.totalsAt(timeUs) });
    }
    if (this.marks.length > MAX_MARKS) {
      this.marks = this.marks.filter((_, position) => position % 2 === 0);
      this.endsPerMark *= 2;
    }
  }
}
