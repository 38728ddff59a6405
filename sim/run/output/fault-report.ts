import { counted, formatCount } from '../../input/text/quantities.js';
import { table } from '../../input/text/text-layout.js';
import type { Fault } from '../../scenario/faults/fault.js';
import { describeFault } from '../../verdict/expectations.js';
import type { FetchFailures, RunResult } from '../../verdict/result.js';

const MOST_ROWS = 20;

function section(heading: string, rows: readonly string[][], total: number): string[] {
  const rest = total > rows.length ? [`  and ${formatCount(total - rows.length)} more, which --json lists`] : [];
  return total === 0 ? [] : ['', heading, ...table(rows, '  '), ...rest];
}

function describeFiring(fired: number, { isOptional }: Fault): string {
  if (fired === 0) {
    return isOptional ? 'never fired, but is optional' : 'never fired';
  }
  return fired === 1 ? 'fired once' : `fired ${formatCount(fired)} times`;
}

/** If there are too many to list, those that never fired are kept. */
export function faultLines(result: RunResult, faults: readonly Fault[]): string[] {
  const rows = faults
    .map((fault, position) => ({ fault, position, fired: result.faults[position]?.fired ?? 0 }))
    .sort((a, b) => Math.sign(a.fired) - Math.sign(b.fired))
    .slice(0, MOST_ROWS)
    .sort((a, b) => a.position - b.position)
    .map(({ fault, position, fired }) => [`faults.${position}`, describeFault(fault), describeFiring(fired, fault)]);
  return section('Faults:', rows, faults.length);
}

function fetchFailureRow({ cause, peer, count }: FetchFailures): string[] {
  return [counted(count, 'fetch', 'fetches'), cause, `the error named ${peer ?? 'no peer'}`];
}

export function fetchFailureLines({ fetchFailures }: RunResult): string[] {
  return section('Failed fetches:', fetchFailures.slice(0, MOST_ROWS).map(fetchFailureRow), fetchFailures.length);
}
