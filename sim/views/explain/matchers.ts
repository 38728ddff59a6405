import { isDataObject } from '../../input/data-document.js';
import { suggest } from '../../input/nearest.js';
import { describeValue } from '../../input/quote.js';
import type { FindingKind, Verdict } from '../../scenario/verdicts.js';
import { FINDING_KINDS, JUDGED_AT_THE_END } from '../../scenario/verdicts.js';
import type { RunResult } from '../../verdict/result.js';
import { failureReport } from './failure-report.js';

interface Outcome {
  readonly pass: boolean;
  readonly message: () => string;
}

function asResult(received: unknown): RunResult {
  if (!isDataObject(received) || !Array.isArray(received.findings) || !isDataObject(received.expectation)) {
    throw new TypeError(`Expected what simulate() or a run's result() returns, but got ${describeValue(received)}.`);
  }
  return received as unknown as RunResult;
}

/** Under `not`, a misspelt word would always pass. */
function checkWord(word: string, words: readonly string[], plural: string): void {
  if (!words.includes(word)) {
    throw new TypeError(`${describeValue(word)} is not a choice here. ${suggest(String(word), words, plural)}`);
  }
}

function outcome(result: RunResult, pass: boolean, headline: string): Outcome {
  return { pass, message: (): string => `${headline}\n\n${failureReport(result)}\n` };
}

function isUndecided({ findings }: RunResult, kind: Verdict): boolean {
  return JUDGED_AT_THE_END.includes(kind) && findings.some((finding) => finding.kind === 'inconclusive');
}

function undecided(result: RunResult, kind: Verdict, isNot: boolean): Outcome {
  return outcome(result, isNot, `A limit cut the run short, so it neither shows nor rules out the verdict ${kind}.`);
}

/** For vitest's `expect.extend`. */
export const MATCHERS = {
  toMeetExpectation(received: unknown): Outcome {
    const result = asResult(received);
    const { met, problems } = result.expectation;
    return outcome(result, met, met ? 'Expected the run to miss its expectation.' : problems.join('\n'));
  },
  toHaveVerdict(this: { isNot: boolean }, received: unknown, verdict: Verdict): Outcome {
    const result = asResult(received);
    checkWord(verdict, ['ok', ...FINDING_KINDS], 'verdicts');
    if (isUndecided(result, verdict)) {
      return undecided(result, verdict, this.isNot);
    }
    const pass = result.verdict === verdict;
    return outcome(result, pass, `Expected ${pass ? 'any verdict but' : 'the verdict'} ${verdict}.`);
  },
  toHaveFinding(this: { isNot: boolean }, received: unknown, kind: FindingKind): Outcome {
    const result = asResult(received);
    checkWord(kind, FINDING_KINDS, 'kinds');
    if (isUndecided(result, kind)) {
      return undecided(result, kind, this.isNot);
    }
    const pass = result.findings.some((finding) => finding.kind === kind);
    return outcome(result, pass, `Expected ${pass ? 'no' : 'a'} finding of the kind ${kind}.`);
  },
};
