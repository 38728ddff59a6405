import { NONE } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { TransferLog, type TransferRow } from '../../run/output/transfer-log.js';
import { RecordKind } from '../../trace/record.js';
import type { Finding } from '../../verdict/result.js';
import { type AttemptSpan, AttemptTracker } from './attempt-tracker.js';
import { FaultMarks } from './fault-marks.js';
import { TimelineAggregate } from './timeline-aggregate.js';
import {
  Activity,
  type Attempt,
  Ending,
  type NamedTransfer,
  type TimelineData,
  type WorkerTransfer,
} from './timeline-data.js';

const DEFAULT_KEPT = 10_000;
/** In a run that is summed, a featured task keeps this many of its first attempts, and of its last. */
const FEATURED_AT_EACH_END = 50;

export interface TimelineOptions {
  /** With more attempts and transfers than this, only their sums are kept. */
  readonly mostKept?: number;
  /** The tasks that the findings will name, if that is known. Their attempts are kept in any case. */
  readonly featured?: ReadonlySet<number>;
  readonly workerCores?: readonly number[] | undefined;
}

/** Watches a run's attempts, transfers and faults. */
export class Timeline {
  /** When a transfer last began or ended. */
  lastTransferUs: number = 0;
  private readonly tracker: AttemptTracker;
  private readonly transferLog: TransferLog;
  private readonly aggregate: TimelineAggregate;
  private readonly faults: FaultMarks;
  private readonly spans: AttemptSpan[] = [];
  private readonly transfers: NamedTransfer[] = [];
  private readonly featuredSpans: Map<number, AttemptSpan[]> = new Map();
  private attemptCount: number = 0;
  private transferCount: number = 0;
  private featuredLeftOut: number = 0;
  private endUs: number = NONE;

  constructor(
    private readonly run: WatchedRun,
    private readonly options: TimelineOptions = {},
  ) {
    this.aggregate = new TimelineAggregate(run.workerCount);
    this.faults = new FaultMarks(run.trace);
    run.trace.on(RecordKind.Submitted, (record) => this.aggregate.begin(record.timeUs));
    this.tracker = new AttemptTracker(run.trace, (span) => this.addAttempt(span));
    this.transferLog = new TransferLog(run.trace, (row) => this.addTransfer(row));
    for (const kind of [RecordKind.TransferStarted, RecordKind.TransferEnded]) {
      run.trace.on(kind, ({ timeUs }) => {
        this.lastTransferUs = timeUs;
      });
    }
  }

  /** What is still under way is drawn up to `endUs`. */
  finish(endUs: number, findings: readonly Finding[]): TimelineData {
    const { names, workerCount } = this.run;
    const { workerCores } = this.options;
    this.endUs = endUs;
    this.tracker.finish(endUs);
    this.transferLog.finish();
    const outlivers = new Set(
      findings.flatMap(({ details, tasks }) => (details.rule === 'ran-after-cancel' ? tasks : [])),
    );
    const named = ({ task: id, worker, cores, sentUs, startUs, endUs, ending }: AttemptSpan): Attempt => {
      const task = names.task(id);
      const hasOutlived = startUs !== NONE && outlivers.has(task);
      return { task, worker, cores, sentUs, startUs, endUs, ending: hasOutlived ? Ending.OutlivedCancel : ending };
    };
    return {
      workerNames: Array.from({ length: workerCount }, (_, worker) => names.host(worker)),
      workerCores: workerCores?.length === workerCount && workerCores.every(Number.isFinite) ? workerCores : undefined,
      attemptCount: this.attemptCount,
      attempts: (this.keepsAll ? this.spans : [...this.featuredSpans.values()].flat()).map(named),
      transfers: this.keepsAll ? this.transfers : [],
      sums: this.keepsAll ? undefined : this.aggregate.sums(endUs),
      featured: [...new Set(findings.flatMap(({ tasks }) => tasks))],
      featuredLeftOut: this.keepsAll ? 0 : this.featuredLeftOut,
      incidents: this.faults.incidents(names),
    };
  }

  private get keepsAll(): boolean {
    return this.attemptCount + this.transferCount <= (this.options.mostKept ?? DEFAULT_KEPT);
  }

  private addAttempt(span: AttemptSpan): void {
    this.attemptCount += 1;
    this.aggregate.addAttempt(span);
    this.faults.attemptEnded(span);
    if (this.keepsAll) {
      this.spans.push({ ...span });
    }
    if (this.options.featured?.has(span.task)) {
      const own = getOrCreate(this.featuredSpans, span.task, () => []);
      if (own.push({ ...span }) > 2 * FEATURED_AT_EACH_END) {
        own.splice(FEATURED_AT_EACH_END, 1);
        this.featuredLeftOut += 1;
      }
    }
  }

  private addTransfer(row: TransferRow): void {
    const endUs = row.endUs === NONE ? this.endUs : row.endUs;
    const knownStartUs = row.startUs === NONE ? row.requestUs : row.startUs;
    const transfer: WorkerTransfer = {
      worker: row.destination < 0 ? row.source : row.destination,
      activity: row.outcome === 'success' || row.outcome === 'unfinished' ? Activity.Transfer : Activity.FailedTransfer,
      startUs: knownStartUs === NONE ? endUs : knownStartUs,
      endUs,
    };
    // An order that came to nothing, and was never reported, is only a belief.
    if (transfer.worker < 0 || (row.startUs === NONE && row.endUs === NONE)) {
      return;
    }
    this.transferCount += 1;
    this.lastTransferUs = Math.max(this.lastTransferUs, row.endUs);
    this.aggregate.addTransfer(transfer);
    if (this.keepsAll) {
      const { names } = this.run;
      const source = row.source === NONE ? '' : names.host(row.source);
      this.transfers.push({ ...transfer, file: names.file(row.file), source, outcome: row.outcome });
    }
  }
}
