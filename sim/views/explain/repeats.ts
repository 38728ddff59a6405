import { formatCount } from '../../input/text/quantities.js';
import { exactSeconds } from '../../run/output/csv-rows.js';
import { RECOVERY_MARK } from '../../trace/record.js';
import { isFinalMove, type TraceEntry } from '../../trace/trace-entry.js';
import type { StoryLine } from './story-line.js';
import type { Subject } from './subject.js';

const ROUTINE_BATCH_EVENTS: ReadonlySet<string | undefined> = new Set([
  'show-job',
  'list-flags',
  'remove-flags',
  'channel-refused',
  'done-flag',
  'purged',
]);

/** With more inputs than this, what happens to them is told once for each kind of event. */
const MOST_INPUTS_TOLD = 12;

/** For a task with many inputs: their transfers and copies, its waits for them, and the tasks that recompute them. */
function likenessOfInputs(entry: TraceEntry, { task, inputs }: Subject): string | undefined {
  const { kind, type, belief, event, to, reason, file } = entry;
  const isAboutInput =
    entry.task === task ? kind === 'held' : file !== undefined || entry.task?.includes(RECOVERY_MARK);
  const state = kind === 'move' ? to : undefined;
  return inputs.length > MOST_INPUTS_TOLD && isAboutInput
    ? JSON.stringify([kind, type, belief, event, state, reason])
    : undefined;
}

/** What entries that are alike share, if this one can come by the thousand. */
function likeness(entry: TraceEntry, task: string): string | undefined {
  const { kind, event, job, fault, host, peer, message, to, reason } = entry;
  const isOthers = entry.task !== task;
  const isRoutine = kind === 'batch' ? ROUTINE_BATCH_EVENTS.has(event) : isOthers && entry.phase === 'hit';
  const isJobsEnd = isOthers && isFinalMove(entry) && !entry.task?.includes(RECOVERY_MARK);
  return isRoutine || isJobsEnd ? JSON.stringify([event, job, fault, host, peer, message, to, reason]) : undefined;
}

function killIn(entry: TraceEntry | undefined): string | undefined {
  return entry?.kind === 'message' && entry.type === 'kill' ? `${entry.to} ${entry.id}` : undefined;
}

interface Group {
  readonly first: StoryLine;
  repeats: number;
  lastUs: number;
}

function lineOf({ first, repeats, lastUs }: Group): StoryLine {
  const tail = `(and ${formatCount(repeats)} more like it, until ${exactSeconds(lastUs)} s)`;
  return repeats === 0 ? first : { ...first, text: `${first.text} ${tail}`, repeats };
}

/** In a stretch of nothing but polls, lost heartbeats and the like, tells each once, with a count. */
export function foldRepeats(lines: readonly StoryLine[], subject: Subject): StoryLine[] {
  const groups: Group[] = [];
  const inStretch = new Map<string, Group>();
  // Each heartbeat that still lists an attempt brings another kill. One that follows a lost kill is news.
  const kills = new Map<string | undefined, Group>();
  for (const line of lines) {
    const { entry } = line;
    const key = entry && (likeness(entry, subject.task) ?? likenessOfInputs(entry, subject));
    const earlier = key === undefined ? kills.get(killIn(entry)) : inStretch.get(key);
    if (earlier !== undefined) {
      earlier.repeats += 1;
      earlier.lastUs = line.timeUs;
      continue;
    }
    const group = { first: line, repeats: 0, lastUs: line.timeUs };
    groups.push(group);
    if (entry?.message === 'kill') {
      kills.clear();
    } else if (killIn(entry) !== undefined) {
      kills.set(killIn(entry), group);
    }
    if (key === undefined) {
      inStretch.clear();
    } else {
      inStretch.set(key, group);
    }
  }
  return groups.map(lineOf);
}
