import { join } from 'node:path';
import * as z from 'zod';
import { valueAt } from '../../../input/data-document.js';
import { printable } from '../../../input/quote.js';
import { formatCount } from '../../../input/text/quantities.js';
import { changedFiles } from '../../../run/node/folder/checksums.js';
import { RUN_FILES } from '../../../run/node/folder/file-names.js';
import { readFacts, type SavedFacts } from '../../../run/node/folder/read-facts.js';
import { readSummaryAs, summarySchema } from '../../../run/node/folder/read-summary.js';
import { checkTrace } from '../../../run/node/folder/read-trace.js';
import { damaged } from '../../../run/node/folder/refusals.js';
import { readSavedAnalysis } from '../../../run/node/folder/saved-analysis.js';
import { SavedTrace } from '../../../run/node/folder/saved-trace.js';
import { STOP_REASONS } from '../../../trace/record.js';
import type { RunResult } from '../../../verdict/result.js';
import { RunCollector } from '../collector.js';
import type { ReportedRun } from '../reported-run.js';
import { rebuiltTask } from '../retry-cycle.js';
import { TaskWatch } from '../task-watch.js';
import { savedScenarioOf } from './compare-runs.js';

/** Far above what a scenario may have. It keeps a damaged count from filling the memory. */
const MOST_TASKS = 100_000_000;

const count = z.int().min(0).max(MOST_TASKS);
const figures = z.record(z.string(), z.number());

const group = z.object({ recordedMeanWaitSeconds: z.number().nullable() }).catchall(z.number());
const groups = z.record(z.string(), group);

/** As much of the result as a report reads. */
const resultSchema = summarySchema.extend({
  name: z.string(),
  variant: z.string().nullable(),
  seed: z.number(),
  makespanSeconds: z.number(),
  stoppedBy: z.enum(STOP_REASONS),
  tasks: z.object({ total: count, done: count, failed: count, cancelled: count, unfinished: count }),
  failureReasons: figures,
  metrics: figures,
  recorded: z.object({ simulated: figures.optional() }).catchall(z.number()).nullable(),
  users: groups,
  queues: groups,
  accounts: groups.optional(),
  sizes: groups.optional(),
  periods: z.array(group).optional(),
  work: z.record(z.string(), z.object({ steps: z.number(), seconds: z.number() })),
  imports: z
    .array(z.object({ format: z.string(), read: z.number(), kept: z.number(), changed: figures, dropped: figures }))
    .optional(),
  site: z.object({ unmodelled: z.array(z.unknown()) }).optional(),
  batches: z.array(z.object({ tasksPerSecond: z.number() })),
  expectation: z.object({ met: z.boolean(), problems: z.array(z.string()) }),
});

/** Which tasks deserve a story is known only at the end of a trace, so it is read once for that alone. */
function notableTasks(folder: string, { tasks }: RunResult, facts: SavedFacts | undefined): string[] {
  const saved = new SavedTrace(folder, tasks, facts);
  const watch = new TaskWatch(saved, facts);
  saved.play();
  return Object.values(watch.notable()).flatMap((listed) => listed.tasks.map((task) => saved.names.task(task)));
}

function readRun(folder: string, runCount: number, warn: (note: string) => void): ReportedRun {
  const result = readSummaryAs(folder, resultSchema) as unknown as RunResult;
  checkTrace(folder);
  const changed = changedFiles(folder);
  const warnings = changed
    .filter((name) => name === RUN_FILES.trace || name === RUN_FILES.summary)
    .map((name) => `${name} has changed since the run wrote it`);
  const facts = readFacts(folder, changed, (cause) => {
    warnings.push(`${cause}, so there is no critical path, and stories lack their tasks' inputs`);
  });
  const refuseMiscount = (what: string, found: number, expected: number): void => {
    if (found !== expected) {
      const counts = `${what} ${formatCount(found)} tasks, but ${RUN_FILES.summary} counts ${formatCount(expected)}`;
      throw damaged(counts, { file: join(folder, RUN_FILES.summary) });
    }
  };
  refuseMiscount(`${RUN_FILES.scenario} has`, facts?.workload.taskCount ?? result.tasks.total, result.tasks.total);

  const saved = new SavedTrace(folder, result.tasks, facts);
  const named = result.findings.flatMap((finding) => [...finding.tasks, rebuiltTask(finding) ?? []].flat());
  const featured = new Set([...named, ...notableTasks(folder, result, facts)].map((task) => saved.taskNumber(task)));
  const isFromLog = readSavedAnalysis(folder) !== undefined;
  // A live run's files cross loopback, whatever links the scenario gives.
  const trueFacts = facts && result.live ? { ...facts, cluster: undefined } : facts;
  const collector = new RunCollector(saved, { facts: trueFacts, featured, isFromLog, runCount });
  saved.play();
  refuseMiscount(`${RUN_FILES.trace} ends`, collector.endedTasks, saved.endedTasks);
  for (const warning of warnings) {
    warn(runCount > 1 ? `${folder}: ${warning}` : warning);
  }
  const text = valueAt(savedScenarioOf(folder), ['description']);
  const description = typeof text === 'string' ? printable(text).trim() : undefined;
  return { folder, result, description, notes: facts?.notes ?? [], warnings, data: collector.finish(result) };
}

/** The shortest names that tell the runs apart. */
function labelsOf(runs: readonly ReportedRun[]): string[] {
  const isOneScenario = runs.length > 1 && runs.every(({ result }) => result.name === runs[0]?.result.name);
  const short = [
    runs.map(({ result }) => result.variant ?? 'no variant'),
    runs.map(({ result }) => `seed ${result.seed}`),
    runs.map(({ result }) => (result.live ? 'live' : 'simulated')),
  ];
  const candidates = [...(isOneScenario ? short : []), runs.map(({ data }) => data.label)];
  return candidates.find((labels) => new Set(labels).size === runs.length) ?? runs.map(({ folder }) => folder);
}

/** Reads the folders of runs or of analysed logs. */
export function readRuns(folders: readonly string[], warn: (note: string) => void): ReportedRun[] {
  const runs = folders.map((folder) => readRun(folder, folders.length, warn));
  const labels = labelsOf(runs);
  return runs.map((run, position) => ({ ...run, data: { ...run.data, label: labels[position] ?? '' } }));
}
