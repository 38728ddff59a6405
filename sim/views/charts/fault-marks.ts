import { MANAGER, NONE } from '../../../src/protocol/ids.js';
import { FAULT_PHASES, RecordKind, type TraceNames, type TraceRecord } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import type { AttemptSpan } from './attempt-tracker.js';
import type { Incident, Incidents } from './timeline-data.js';

/** For each phase, so that a flood of hits does not crowd out the beginnings and ends. */
const MOST_MARKS = 4000;

interface Mark extends Pick<Incident, 'timeUs' | 'phase'> {
  readonly subject: number;
  worker: number;
}

/** Watches a run's faults and cancels, and keeps the first of them for the timeline. */
export class FaultMarks {
  private readonly kept: Mark[] = [];
  private readonly cancelsByTask: Map<number, Mark> = new Map();
  private readonly counts: Record<Incident['phase'], number> = { began: 0, ended: 0, hit: 0, cancel: 0 };
  private readonly kindLabels: Set<number> = new Set();
  private readonly managerKindLabels: Set<number> = new Set();

  constructor(trace: Trace) {
    trace.on(RecordKind.Fault, (record) => this.faulted(record));
    trace.on(RecordKind.CancelRequested, ({ timeUs, task }) => this.add(timeUs, 'cancel', NONE, task));
  }

  /** A cancel belongs to the worker that had the task at the time. */
  attemptEnded({ task, worker, sentUs }: AttemptSpan): void {
    const cancel = this.cancelsByTask.get(task);
    if (cancel?.worker === NONE && sentUs <= cancel.timeUs) {
      cancel.worker = worker;
    }
  }

  incidents(names: TraceNames): Incidents {
    const total = Object.values(this.counts).reduce((sum, count) => sum + count, 0);
    const faultKinds = [
      ...[...this.managerKindLabels].map((label) => `${names.label(label)} of the manager`),
      ...[...this.kindLabels].map((label) => names.label(label)),
    ];
    const kept = this.kept.map(({ subject, ...incident }) => {
      return { ...incident, subject: incident.phase === 'cancel' ? names.task(subject) : names.label(subject) };
    });
    return { kept, total, faultKinds };
  }

  private faulted({ timeUs, detail, code, host, peer }: TraceRecord): void {
    if (FAULT_PHASES[detail] === 'began') {
      (host === MANAGER ? this.managerKindLabels : this.kindLabels).add(code);
    }
    this.add(timeUs, FAULT_PHASES[detail] ?? 'hit', host < 0 ? peer : host, code);
  }

  private add(timeUs: number, phase: Incident['phase'], worker: number, subject: number): void {
    this.counts[phase] += 1;
    if (this.counts[phase] <= MOST_MARKS) {
      const mark = { timeUs, phase, worker, subject };
      this.kept.push(mark);
      if (phase === 'cancel' && !this.cancelsByTask.has(subject)) {
        this.cancelsByTask.set(subject, mark);
      }
    }
  }
}
