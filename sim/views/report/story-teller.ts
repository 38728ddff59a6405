import { counted } from '../../input/text/quantities.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { storyHeading, tellStory } from '../explain/story.js';
import { StoryCollector } from '../explain/story-collector.js';
import { type StoryWorkload, type Subject, subjectIn } from '../explain/subject.js';
import type { ToldStory } from './run-data.js';
import { StoryRecords } from './story-records.js';

const MOST_LINES = 400;
/** What a line takes in a page beside its text. */
const LINE_CHARACTERS = 28;
/** Bounds the time that stories take, since the news of hosts is read again for each. */
const MOST_ENTRIES_READ = 3_000_000;

function abridged(lines: ToldStory['lines']): ToldStory['lines'] {
  if (lines.length <= MOST_LINES) {
    return lines;
  }
  const text = `... ${counted(lines.length - MOST_LINES, 'more line')}, which the command below gives`;
  return [...lines.slice(0, MOST_LINES / 2), { timeUs: 0, side: '', text }, ...lines.slice(-MOST_LINES / 2)];
}

/** Tells many tasks' stories from one pass over a trace. */
export class StoryTeller {
  private readonly records: StoryRecords;
  private readonly followed: ReadonlySet<string>;
  private entriesRead: number = 0;

  constructor(
    run: WatchedRun,
    private readonly workload: StoryWorkload | undefined,
    featured: ReadonlySet<number>,
    private readonly origin: Pick<Subject, 'isFromLog' | 'isHosted'>,
  ) {
    this.followed = new Set([...featured].map((task) => run.names.task(task)));
    this.records = new StoryRecords(
      run,
      [...this.followed].map((task) => this.subjectOf(task)),
    );
  }

  /** Undefined if the run was too large to keep the task's records. */
  collect(task: string): StoryCollector | undefined {
    const { coverage } = this.records;
    if (coverage === 'none' || (coverage === 'followed' && !this.followed.has(task))) {
      return undefined;
    }
    const collector = new StoryCollector(this.subjectOf(task));
    for (const entry of this.records.entriesFor(collector.subject)) {
      this.entriesRead += 1;
      collector.add(entry);
    }
    return collector;
  }

  /** The stories of `first`, and then of the other tasks, until the room is used up. */
  tell(first: readonly string[], roomCharacters: number): ToldStory[] {
    const stories: ToldStory[] = [];
    let characters = 0;
    for (const task of new Set([...first, ...this.records.tasks()])) {
      if (characters > roomCharacters || this.entriesRead > MOST_ENTRIES_READ) {
        break;
      }
      const collector = this.collect(task);
      if (collector !== undefined) {
        const story = tellStory(collector, []);
        const lines = abridged(story.lines.map(({ timeUs, side = '' as const, text }) => ({ timeUs, side, text })));
        stories.push({ task, heading: storyHeading(story), lines, standing: story.standing });
        characters += lines.reduce((sum, { text }) => sum + text.length + LINE_CHARACTERS, 0);
      }
    }
    return stories;
  }

  private subjectOf(task: string): Subject {
    const known = this.workload && subjectIn(this.workload, task);
    return { ...(known ?? { task, inputs: [], prerequisites: [] }), ...this.origin };
  }
}
