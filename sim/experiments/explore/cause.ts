import { valueAt } from '../../input/data-document.js';
import type { Finding, RunResult } from '../../verdict/result.js';

/** The pieces of the finding about a scheduler that threw, or that broke the protocol. */
const THROW =
  /^The scheduler threw on (?<host>.+?): (?<text>.*?)(?<place> \(at [^()]*\d\))?(?:\. The input was (?<input>.*))?$/s;
const NAME_IN_INPUT = /"(?:tasks?|worker|file)":\[?"([^"]+)"/g;
const LONGEST_TEXT = 100;

/** The findings that can count against the scheduler, the gravest first. Faults may excuse `tasks-failed`. */
export function failuresOf(result: RunResult): Finding[] {
  return result.findings.filter(({ kind }) => kind !== 'blocked' && kind !== 'inconclusive');
}

/** Blanks what varies from run to run: data, quotations, these names, and every word with a digit in it. */
function withoutParticulars(text: string, names: readonly string[]): string {
  return text
    .replace(/\{.*\}|\[.*\]|"[^"]*"/g, '#')
    .replace(/[\w~+-]+(?:\.\w+)*/g, (word) => (/\d/.test(word) || names.includes(word) ? '#' : word))
    .replace(/#(?:,? #)+/g, '#');
}

function describeThrow(message: string): string {
  const { host = 'manager', text = message, place = '', input = '' } = THROW.exec(message)?.groups ?? {};
  const names = [...input.matchAll(NAME_IN_INPUT)].map(([, name]) => name as string);
  const [sentence = ''] = withoutParticulars(text, names).split(/\n|\. /, 1);
  // Python quotes the key that it missed. Where the line is known, that tells bugs apart well enough.
  const gist = place === '' ? sentence : sentence.replace(/\('[^']*'\)/g, '(#)');
  return `scheduler-threw${host === 'manager' ? '' : ' on a worker'}: ${gist.slice(0, LONGEST_TEXT)}${place}`;
}

function describeLivelock({ circling, rebuilt }: Finding['details']): string | undefined {
  if (rebuilt !== undefined) {
    return 'a file is rebuilt again and again';
  }
  const reason = valueAt(circling, [0, 'reason']) ?? 'none';
  return reason === 'none' ? undefined : `retries after ${reason}`;
}

function traitOf({ kind, details, message }: Finding): unknown {
  switch (kind) {
    case 'violation':
      return details.rule === 'scheduler-threw' ? describeThrow(message) : details.rule;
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
