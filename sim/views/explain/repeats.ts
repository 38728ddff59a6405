import { formatCount } from '../../input/text/quantities.js';
import { exactSeconds } from '../../run/output/csv-rows.js';
import { RECOVERY_MARK } from '../../trace/record.js';
import { isFinalMove, type TraceEntry } from '../../trace/trace-entry.js';
import type { StoryLine } from './story-line.js';

const ROUTINE_BATCH_EVENTS: ReadonlySet<string | undefined> = new Set([
  'show-job',
  'list-flags',
  'remove-flags',
  'channel-refused',
  'done-flag',
  'purged',
]);

/** What entries that are alike share, if this one can come by the thousand. */
function likeness(entry: TraceEntry, task: string): string | undefined {
  const { kind, event, job, fault, host, peer, message, to, reason } = entry;
  const isOthers = entry.task !== task;
  const isRoutine = kind === 'batch' ? ROUTINE_BATCH_EVENTS.has(event) : isOthers && entry.phase === 'hit';
  const isJobsEnd = isOthers && isFinalMove(entry) && !entry.task?.includes(RECOVERY_MARK);
  return isRoutine || isJobsEnd ? JSON.stringify([event, job, fault, host, peer, message, to, reason]) : undefined;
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
export function foldRepeats(lines: readonly StoryLine[], task: string): StoryLine[] {
  const groups: Group[] = [];
  const inStretch = new Map<string, Group>();
  for (const line of lines) {
    const key = line.entry === undefined ? undefined : likeness(line.entry, task);
    const earlier = key === undefined ? undefined : inStretch.get(key);
    if (earlier !== undefined) {
      earlier.repeats += 1;
      earlier.lastUs = line.timeUs;
      continue;
    }
    const group = { first: line, repeats: 0, lastUs: line.timeUs };
    groups.push(group);
    if (key === undefined) {
      inStretch.clear();
    } else {
      inStretch.set(key, group);
    }
  }
  return groups.map(lineOf);
}
