import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import { counted, formatDuration, toSeconds } from '../../input/text/quantities.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Finding } from '../result.js';
import { nameTasks } from './finding.js';

type SafetyRule =
  | 'overcommitted'
  | 'unsuited-worker'
  | 'over-limit'
  | 'started-early'
  | 'started-twice'
  | 'ended-twice'
  | 'done-without-success'
  | 'ranks-missing'
  | 'output-not-returned'
  | 'false-dependency-failure'
  | 'throttle-exceeded'
  | 'priority-inverted'
  | 'succeeded-twice'
  | 'cancel-ignored'
  | 'ran-after-cancel'
  | 'two-owners'
  | 'scheduler-threw';

const MAX_TASKS_KEPT = 100;

interface Breach {
  readonly message: string;
  readonly evidence: readonly string[];
  readonly details: Finding['details'];
  readonly timeUs: number;
  readonly tasks: Set<TaskId>;
  count: number;
}

/** As `WAIVABLE_RULES` names it. */
function promiseOf(rule: SafetyRule, { resource }: Finding['details']): string {
  return rule === 'overcommitted' ? `${rule}-${String(resource).replace('Bytes', '')}` : rule;
}

/** Collects the breaches of safety rules: the first of each rule in full, and a count of the rest. */
export class Violations {
  private readonly breaches: Map<SafetyRule, Breach> = new Map();

  constructor(private readonly ledger: Ledger) {}

  report(
    rule: SafetyRule,
    task: TaskId,
    timeUs: number,
    message: string,
    details: Finding['details'],
    evidence: readonly string[] = [],
  ): void {
    if (this.ledger.facts.waived?.has(promiseOf(rule, details))) {
      return;
    }
    const breach = this.breaches.get(rule) ?? {
      message,
      details,
      evidence,
      timeUs,
      tasks: new Set<TaskId>(),
      count: 0,
    };
    this.breaches.set(rule, breach);
    breach.count += 1;
    if (task !== NONE && breach.tasks.size < MAX_TASKS_KEPT) {
      breach.tasks.add(task);
    }
  }

  findings(): Finding[] {
    return [...this.breaches].map(([rule, { message, details, evidence, timeUs, tasks, count }]) => ({
      kind: 'violation',
      message,
      tasks: nameTasks(this.ledger, [...tasks]),
      evidence: [
        ...evidence,
        `The rule "${rule}" broke ${counted(count, 'time')}, first at ${formatDuration(timeUs)}.`,
      ],
      details: { rule, count, atSeconds: toSeconds(timeUs), ...details },
    }));
  }
}
