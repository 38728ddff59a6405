import { valueAt } from '../../input/data-document.js';
import type { TraceEntry } from '../../trace/trace-entry.js';
import type { Finding } from '../../verdict/result.js';
import type { RetryCycle, RetryCycleStep } from '../charts/sequence-diagram.js';
import { AttemptNumbers } from '../explain/attempt-numbers.js';
import type { Subject } from '../explain/subject.js';
import { describeEntry } from '../explain/wording.js';
import type { StoryTeller } from './story-teller.js';

const MOST_STEPS = 32;

export function cycleOf(loop: Finding | undefined): string[] {
  const cycle = loop?.details.cycle;
  return Array.isArray(cycle) ? cycle.map(String) : [];
}

/** In a loop of rebuilds it is a file's producer that goes round, by way of recovery tasks. */
export function rebuiltTask(loop: Finding): string | undefined {
  const producer = valueAt(loop.details, ['rebuilt', 0, 'producer']);
  return typeof producer === 'string' ? producer : undefined;
}

/** A log has no messages, but a move to or from RUNNING tells of one. */
function routeOf({ kind, from, to, worker }: TraceEntry, isFromLog: boolean): Partial<Pick<TraceEntry, 'from' | 'to'>> {
  if (isFromLog && kind === 'move' && worker !== undefined) {
    return { ...(from === 'RUNNING' && { from: worker }), ...(to === 'RUNNING' && { to: worker }) };
  }
  return kind === 'message' && from !== undefined && to !== undefined ? { from, to } : {};
}

function stepOf(entry: TraceEntry, subject: Subject, isFromLog: boolean): RetryCycleStep {
  const side = isFromLog ? 'belief' : entry.side;
  const place = side === 'belief' ? 'manager' : (entry.worker ?? entry.host ?? entry.to ?? 'manager');
  const { from = place, to = place } = routeOf(entry, isFromLog);
  return { timeUs: entry.timeUs, side, from, to, text: describeEntry(entry, subject) };
}

/** The last whole cycle of the task that shows a loop most clearly. */
export function lastCycle(loop: Finding, teller: StoryTeller, isFromLog: boolean): RetryCycle | undefined {
  const rebuilt = rebuiltTask(loop);
  const task = rebuilt ?? loop.tasks[0];
  const collector = task === undefined ? undefined : teller.collect(task);
  if (task === undefined || collector === undefined) {
    return undefined;
  }
  const beginsCycle = ({ kind, to, from, original, task: mover }: TraceEntry): boolean =>
    rebuilt === undefined ? kind === 'move' && mover === task && to === 'RUNNING' && from !== to : original === task;
  const entries = collector.entries();
  const [first, next] = entries.flatMap((entry, position) => (beginsCycle(entry) ? [position] : [])).slice(-2);
  if (first === undefined || next === undefined) {
    return undefined;
  }
  const shown = [...entries.slice(first, Math.min(next, first + MOST_STEPS)), entries[next] as TraceEntry];
  const numbers = new AttemptNumbers(entries);
  const steps = shown.map((entry) => stepOf(numbers.renumber(entry), collector.subject, isFromLog));
  return { task, steps, leftOut: next - first + 1 - steps.length };
}
