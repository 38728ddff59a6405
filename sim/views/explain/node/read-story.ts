import { InputError } from '../../../input/input-error.js';
import { nearest } from '../../../input/nearest.js';
import { quote } from '../../../input/quote.js';
import { changedFiles } from '../../../run/node/folder/checksums.js';
import { RUN_FILES } from '../../../run/node/folder/file-names.js';
import { readFacts } from '../../../run/node/folder/read-facts.js';
import { readSummary } from '../../../run/node/folder/read-summary.js';
import { checkTrace, readTrace } from '../../../run/node/folder/read-trace.js';
import { readSavedAnalysis } from '../../../run/node/folder/saved-analysis.js';
import { type Story, tellStory } from '../story.js';
import { relevantLines, StoryCollector } from '../story-collector.js';
import { type StoryWorkload, type Subject, subjectIn } from '../subject.js';

function* taskNames(folder: string, workload: StoryWorkload | undefined): Iterable<string> {
  if (workload === undefined) {
    const names: string[] = [];
    readTrace(folder, /"kind":"(?:submitted|recovery)"/, (entry) => names.push(entry.task ?? ''));
    yield* names;
    return;
  }
  for (let task = 0; task < workload.taskCount; task++) {
    yield workload.taskName(task);
  }
}

function unknownTask(folder: string, task: string, workload: StoryWorkload | undefined): InputError {
  const close = nearest(task, taskNames(folder, workload));
  const [example = ''] = close === undefined ? taskNames(folder, workload) : [];
  const hint =
    close === undefined
      ? `Its ${RUN_FILES.tasks} lists the ids, such as ${quote(example)}.`
      : `Did you mean ${quote(close)}?`;
  return new InputError(`this run has no task ${quote(task)}`, hint, { file: folder });
}

function subjectInTrace(folder: string, task: string): Subject {
  const subject: Subject = { task, inputs: [], prerequisites: [] };
  const inputs = new Set<string>();
  readTrace(folder, relevantLines(subject), (entry) => {
    if (entry.task === task && entry.file !== undefined && entry.kind !== 'recovery') {
      inputs.add(entry.file);
    }
  });
  return { ...subject, inputs: [...inputs] };
}

/** Tells one task's story from a run's folder. */
export function readStory(folder: string, task: string, warn: (note: string) => void): Story {
  const summary = readSummary(folder);
  checkTrace(folder);
  const changed = changedFiles(folder);
  const facts = readFacts(folder, changed, (cause) => {
    warn(`${cause}, so the story has only those of the task's inputs that the trace names`);
  });
  const workload = facts?.workload;
  const subject = workload === undefined ? subjectInTrace(folder, task) : subjectIn(workload, task);
  if (subject === undefined) {
    throw unknownTask(folder, task, workload);
  }
  const isHosted = (facts === undefined ? summary.system : facts.hostedSystem) !== undefined;
  const collector = new StoryCollector({ ...subject, isHosted, isFromLog: readSavedAnalysis(folder) !== undefined });
  readTrace(folder, relevantLines(subject), (entry) => collector.add(entry));
  const story = tellStory(collector, summary.findings);
  if (story.lines.length === 0 && workload?.findTask(task) === undefined) {
    throw unknownTask(folder, task, workload);
  }
  for (const name of changed.filter((name) => name === RUN_FILES.trace || name === RUN_FILES.summary)) {
    warn(`${name} has changed since the run wrote it`);
  }
  return story;
}
