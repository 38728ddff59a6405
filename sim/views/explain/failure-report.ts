import { escapeControls } from '../../input/quote.js';
import { formatCount } from '../../input/text/quantities.js';
import type { Origin } from '../../run/api/origin.js';
import { originOf } from '../../run/api/origin.js';
import { SteppedRun } from '../../run/api/stepped-run.js';
import { describeTasks, findingLines, runTitle } from '../../run/output/run-report.js';
import { hostedSystemOf } from '../../scenario/system.js';
import type { TraceEntry } from '../../trace/trace-entry.js';
import type { RunResult } from '../../verdict/result.js';
import { storyReport, tellStory } from './story.js';
import { StoryCollector } from './story-collector.js';
import { subjectIn } from './subject.js';

const MOST_STORY_LINES = 60;

function abridged(lines: readonly string[]): readonly string[] {
  const half = MOST_STORY_LINES / 2;
  const gap = `(${formatCount(lines.length - MOST_STORY_LINES)} more lines)`;
  return lines.length <= MOST_STORY_LINES ? lines : [...lines.slice(0, half), gap, ...lines.slice(-half)];
}

/** For a failure that names no task, such as a throw: the task that the run was last busy with. */
function lastActiveTask({ scenario, watch }: Origin): string | undefined {
  let task: string | undefined;
  const onRecord = (record: TraceEntry): void => {
    task = record.task ?? task;
  };
  new SteppedRun(scenario, { watch, onRecord }).result();
  return task;
}

/** A run keeps no trace, so this runs the scenario again. */
function storyLines(result: RunResult, origin: Origin): readonly string[] {
  const { scenario, watch } = origin;
  const [finding] = result.findings;
  const isAboutOneTask = finding !== undefined && finding.kind !== 'decay' && finding.kind !== 'leak';
  const task = isAboutOneTask ? (finding.tasks[0] ?? lastActiveTask(origin)) : undefined;
  const subject = task === undefined ? undefined : subjectIn(scenario.workload, task);
  if (subject === undefined) {
    return [];
  }
  const collector = new StoryCollector({ ...subject, isHosted: hostedSystemOf(scenario) !== undefined });
  const again = new SteppedRun(scenario, { watch, onRecord: (record) => collector.add(record) }).result();
  if (again.digest !== result.digest) {
    return ['A second run went differently, so the scheduler is not deterministic, or keeps state between runs.'];
  }
  return abridged(storyReport(tellStory(collector, [])));
}

/** The verdict and its evidence, the story of the task most concerned, and the command that replays the run. */
export function failureReport(result: RunResult): string {
  const origin = originOf(result);
  const sections = [
    [`The verdict of ${runTitle(result)} is ${result.verdict}. Tasks: ${describeTasks(result)}.`],
    ...result.findings.map(findingLines),
    ...(origin === undefined ? [] : [storyLines(result, origin), origin.replayLines()]),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(escapeControls).join('\n'))
    .join('\n\n');
}
