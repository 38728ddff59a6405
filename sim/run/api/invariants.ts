import { InputError } from '../../input/input-error.js';
import { describeThrown, quote } from '../../input/quote.js';
import { formatDuration } from '../../input/text/quantities.js';
import type { Scenario } from '../../scenario/scenario.js';
import type { TraceEntry } from '../../trace/trace-entry.js';
import { unmetExpectations } from '../../verdict/expectations.js';
import type { Finding, RunResult } from '../../verdict/result.js';

/** A rule of your own. It sees every record in order, and breaks by returning `false` or by throwing. */
export type Invariant = (record: TraceEntry) => unknown;

function breach(name: string, record: TraceEntry, detail: string): Finding {
  return {
    kind: 'violation',
    message: `The invariant ${quote(name)} broke at ${formatDuration(record.timeUs)}${detail}`,
    tasks: record.task === undefined ? [] : [record.task],
    evidence: [`The record: ${JSON.stringify(record)}`],
    details: { rule: 'invariant', invariant: name, record },
  };
}

/** Checks a user's rules. A broken one is reported once and does not stop the run, so the digest stays the same. */
export class Invariants {
  private readonly unbroken: Map<string, Invariant>;
  private readonly findings: Finding[] = [];

  constructor(rules: Readonly<Record<string, Invariant>>) {
    this.unbroken = new Map(Object.entries(rules));
    for (const [name, rule] of this.unbroken) {
      // A promise is never `false`, so an async rule could not break.
      if (typeof rule !== 'function' || rule.constructor.name === 'AsyncFunction') {
        const hint = "Write, for example, invariants: { 'no retries': (record) => record.triesLeft === undefined }.";
        throw new InputError(`the invariant ${quote(name)} is not a synchronous function`, hint);
      }
    }
  }

  get isEmpty(): boolean {
    return this.unbroken.size === 0;
  }

  check(record: TraceEntry): void {
    for (const [name, holds] of this.unbroken) {
      try {
        if (holds(record) === false) {
          this.report(name, record, '.');
        }
      } catch (thrown) {
        this.report(name, record, `: ${describeThrown(thrown)}`);
      }
    }
  }

  /** The result with the breaches among its findings. */
  judge(result: RunResult, { expect, faults }: Scenario): RunResult {
    if (this.findings.length === 0) {
      return result;
    }
    const judged: RunResult = { ...result, verdict: 'violation', findings: [...this.findings, ...result.findings] };
    const problems = unmetExpectations(expect, faults, judged);
    return { ...judged, expectation: { met: problems.length === 0, problems } };
  }

  private report(name: string, record: TraceEntry, detail: string): void {
    this.unbroken.delete(name);
    this.findings.push(breach(name, record, detail));
  }
}
