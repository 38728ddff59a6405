import { escapeControls } from '../../input/quote.js';
import { counted, listSome, toSeconds } from '../../input/text/quantities.js';
import { table, wrap } from '../../input/text/text-layout.js';
import { exactSeconds } from '../../run/output/csv-rows.js';
import { findingLines } from '../../run/output/run-report.js';
import type { Calendar } from '../../scenario/readers/job-log.js';
import { isFinalMove, type TraceEntry } from '../../trace/trace-entry.js';
import type { Finding } from '../../verdict/result.js';
import { AttemptNumbers } from './attempt-numbers.js';
import { foldRepeats } from './repeats.js';
import { foldCycles } from './retry-cycles.js';
import { type Statement, standingAtEnd } from './standing.js';
import type { StoryCollector } from './story-collector.js';
import type { StoryLine } from './story-line.js';
import { describeFacts, factsInEntries, type TaskFacts } from './task-facts.js';
import { describeEntry } from './wording.js';

const STORY_FORMAT_VERSION = 1;

/** What `explain --json` prints. */
export interface Story {
  readonly formatVersion: number;
  readonly task: string;
  /** As the manager last believed it. */
  readonly state: string;
  /** With its speculative copies. */
  readonly attempts: number;
  /** A batch client moves such a task, and it has no attempts. */
  readonly isComputation: boolean;
  /** If so, every line is a belief. */
  readonly isFromLog: boolean;
  readonly inputs: readonly string[];
  /** Only for a job of an imported log. */
  readonly job?: TaskFacts & { readonly calendar?: Calendar | undefined };
  readonly findings: readonly Finding[];
  readonly lines: readonly StoryLine[];
  readonly runEndSeconds: number;
  /** Empty for a task that has ended. */
  readonly standing: readonly Statement[];
}

/** All that a log says is its manager's belief, and of a worker it knows only the connection. */
function asBeliefs(entries: readonly TraceEntry[]): TraceEntry[] {
  return entries.filter(({ kind }) => kind !== 'worker').map((entry) => ({ ...entry, side: 'belief' }));
}

export function tellStory(collector: StoryCollector, findings: readonly Finding[]): Story {
  const { task, inputs, isComputation = false, isFromLog = false, job } = collector.subject;
  const entries = isFromLog ? asBeliefs(collector.entries()) : collector.entries();
  const moves = entries.filter((entry) => entry.task === task && entry.kind === 'move');
  const facts =
    job &&
    factsInEntries(
      entries.filter((entry) => entry.task === task),
      job.origin,
    );
  const numbers = new AttemptNumbers(entries);
  const lineOf = (entry: TraceEntry): StoryLine => {
    return {
      timeUs: entry.timeUs,
      side: entry.side,
      text: describeEntry(numbers.renumber(entry), collector.subject, facts),
      entry,
    };
  };
  const lines = foldRepeats(
    foldCycles(entries, task).map((part) => ('laps' in part ? part : lineOf(part))),
    collector.subject,
  );
  return {
    formatVersion: STORY_FORMAT_VERSION,
    task,
    state: moves.at(-1)?.to ?? 'INITIAL',
    attempts: moves.filter((move) => move.to === 'RUNNING').length,
    isComputation,
    isFromLog,
    inputs,
    ...(facts && { job: { ...facts, calendar: job?.calendar } }),
    findings: findings.filter((finding) => finding.tasks.includes(task)),
    lines,
    runEndSeconds: toSeconds(collector.end?.timeUs ?? 0),
    standing: moves.some(isFinalMove)
      ? []
      : standingAtEnd(
          collector,
          entries.map((entry) => numbers.renumber(entry)),
        ),
  };
}

function eventTable(lines: readonly StoryLine[]): string[] {
  const heading = 'time (s)';
  const width = Math.max(heading.length, exactSeconds(lines.at(-1)?.timeUs ?? 0).length);
  const rows = lines.map(({ timeUs, side, text }) =>
    side === undefined ? ['', '', text] : [exactSeconds(timeUs).padStart(width), side, text],
  );
  return table([[heading.padStart(width), 'side', 'event'], ...rows]);
}

export function storyHeading({ task, state, attempts, isComputation }: Story): string {
  return isComputation
    ? `Computation ${task}: ${state}`
    : `Task ${task}: ${state} after ${counted(attempts, 'attempt')}`;
}

export function storyReport(story: Story): string[] {
  const { isComputation, inputs, job, findings, lines, standing } = story;
  const believer = isComputation ? 'the batch client or the manager' : 'the manager';
  const sections = [
    [
      storyHeading(story),
      ...(job ? describeFacts(job, job.calendar).flatMap((sentence) => wrap(escapeControls(sentence))) : []),
      ...(inputs.length > 0 ? wrap(listSome(inputs, 12), 'Inputs: ') : []),
    ],
    ...findings.map(findingLines),
  ];
  if (lines.length === 0) {
    sections.push(['The run ended before this task was submitted.']);
  } else {
    const key = story.isFromLog
      ? 'A log has no truth beside it: each line is what the manager believed, or was told.'
      : `A belief is what ${believer} thinks; a truth is what really happened.`;
    sections.push([key], eventTable(lines));
    if (standing.length > 0) {
      const rows = standing.map(({ side, text }) => [side, text]);
      sections.push([`When the run ends, at ${story.runEndSeconds} s:`, ...table(rows, '  ')]);
    }
  }
  return sections.flatMap((section, index) => (index === 0 ? section : ['', ...section]));
}
