import { isDataObject, valueAt } from '../../input/data-document.js';
import type { ProgramError } from '../../scenario/part-error.js';
import type { Finding, RunResult } from '../../verdict/result.js';

const NAME_KEYS: readonly string[] = ['task', 'tasks', 'worker', 'file'];
const LONGEST_TEXT = 100;

/** The findings that can count against the scheduler, the gravest first. Faults may excuse `tasks-failed`. */
export function failuresOf(result: RunResult): Finding[] {
  return result.findings.filter(({ kind }) => kind !== 'blocked' && kind !== 'inconclusive');
}

/** Whether a user's code outlasted its real time. */
export function isHang({ details }: Finding): boolean {
  return (details.error as ProgramError | undefined)?.kind === 'hung';
}

function namesIn(data: unknown, key: string = ''): unknown[] {
  if (Array.isArray(data)) {
    return data.flatMap((item) => namesIn(item, key));
  }
  if (isDataObject(data)) {
    return Object.entries(data).flatMap(([innerKey, value]) => namesIn(value, innerKey));
  }
  return NAME_KEYS.includes(key) ? [data] : [];
}

/** Blanks what varies from run to run: data, quotations, these names, and every word with a digit in it. */
function withoutParticulars(text: string, names: readonly unknown[]): string {
  return text
    .replace(/\{.*\}|\[.*\]|"[^"]*"/g, '#')
    .replace(/[\w~+-]+(?:\.\w+)*/g, (word) => (/\d/.test(word) || names.includes(word) ? '#' : word))
    .replace(/#(?:,? #)+/g, '#');
}

function describeThrow({ host, error }: Finding['details']): string {
  const { text, place, input } = error as ProgramError;
  const [sentence = ''] = withoutParticulars(text, namesIn(input)).split(/\n|\.(?: |$)/, 1);
  // Python quotes the key that it missed. Where the line is known, that tells bugs apart well enough.
  const gist = place === null ? sentence : sentence.replace(/\('[^']*'\)/g, '(#)');
  const side = host === 'manager' ? '' : ' on a worker';
  return `scheduler-threw${side}: ${gist.slice(0, LONGEST_TEXT)}${place === null ? '' : ` (at ${place})`}`;
}

function describeLivelock({ circling, rebuilt }: Finding['details']): string | undefined {
  if (rebuilt !== undefined) {
    return 'a file is rebuilt again and again';
  }
  const reason = valueAt(circling, [0, 'reason']) ?? 'none';
  return reason === 'none' ? undefined : `retries after ${reason}`;
}

function describeViolation(details: Finding['details']): unknown {
  if (details.rule === 'invariant') {
    return `invariant ${details.invariant}`;
  }
  return details.rule === 'scheduler-threw' ? describeThrow(details) : details.rule;
}

function traitOf({ kind, details }: Finding): unknown {
  switch (kind) {
    case 'violation':
      return describeViolation(details);
    case 'livelock':
      return describeLivelock(details);
    case 'stall':
      return details.spins === true ? 'the scheduler spins' : `a task stays ${details.state}`;
    case 'tasks-failed':
      return details.reason;
    default:
      return details.label;
  }
}

/** Two findings with the same cause are taken for one failure. It names no task, worker or time. */
export function causeOf(finding: Finding): string {
  const trait = traitOf(finding);
  return typeof trait === 'string' ? `${finding.kind}: ${trait}` : finding.kind;
}
