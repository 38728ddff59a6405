import { NONE } from '../../../../src/protocol/ids.js';
import { counted } from '../../../input/text/quantities.js';
import type { LoggedFile, LoggedTask } from '../history.js';
import type { FileRecords } from './file-records.js';
import type { TaskGraph } from './task-graph.js';

/** A temp file lives only on workers, and so may be lost and recomputed. */
function isTemporary({ name }: LoggedFile): boolean {
  return name.startsWith('temp-');
}

/** Temp files have random names, so a graph of the same run shares some with the log. */
function isOfAnotherRun(graph: TaskGraph, tasks: ReadonlyMap<string, LoggedTask>, files: FileRecords): boolean {
  const written = [...graph.links]
    .filter(([id]) => tasks.get(id)?.outcome === 'success')
    .flatMap(([, { outputs }]) => [...outputs].filter((name) => name.startsWith('temp-')));
  return written.length > 0 && !written.some((name) => files.byName.has(name));
}

/** The log calls a task READY from its submission, though it cannot run before its inputs exist. */
function eligibleUs(task: LoggedTask): number {
  let timeUs = task.submitUs;
  for (const { producer } of task.inputs) {
    if (producer !== undefined) {
      timeUs = Math.max(timeUs, producer.outcome === 'success' ? producer.endUs : Infinity);
    }
  }
  timeUs = Math.min(timeUs, task.attempts[0]?.sentUs ?? Infinity);
  return timeUs > (task.endUs === NONE ? Number.MAX_SAFE_INTEGER : task.endUs) ? NONE : timeUs;
}

/** Temp files pass from task to task, so a log that has them also has dependencies. */
export function notesOnMissingGraph(files: FileRecords): string[] {
  const note = 'No "taskgraph" lies beside the log, so the tasks\' inputs and dependencies are unknown.';
  return [...files.byName.values()].some(isTemporary) ? [note] : [];
}

/** Gives tasks their files, and finds the recovery tasks: those that write an earlier task's temp file again. */
export function applyTaskGraph(graph: TaskGraph, tasks: ReadonlyMap<string, LoggedTask>, files: FileRecords): string[] {
  if (isOfAnotherRun(graph, tasks, files)) {
    return [`${graph.file} is not used: its files are not those of this log.`];
  }
  let unlisted = 0;
  let rewritten = 0;
  for (const [id, task] of tasks) {
    const links = graph.links.get(id);
    const outputs = [...(links?.outputs ?? [])].map((name) => files.named(name));
    unlisted += links === undefined ? 1 : 0;
    task.original = outputs.find((file) => isTemporary(file) && file.producer !== undefined)?.producer;
    task.inputs = [...(links?.inputs ?? [])]
      .filter((name) => !links?.outputs.has(name))
      .map((name) => files.named(name));
    if (task.original === undefined) {
      task.outputs = outputs.filter((file) => file.producer === undefined);
      rewritten += outputs.length - task.outputs.length;
    }
    for (const file of task.outputs) {
      file.producer = task;
    }
  }
  for (const file of files.byName.values()) {
    file.bytes = Math.max(file.bytes, graph.sizes.get(file.name) ?? 0);
    file.isReturned ||= file.producer !== undefined && !isTemporary(file);
  }
  for (const task of tasks.values()) {
    task.eligibleUs = eligibleUs(task);
  }
  return [
    ...(unlisted === 0
      ? []
      : [`The task graph lacks ${counted(unlisted, 'task')}, whose inputs and dependencies are therefore unknown.`]),
    ...(rewritten === 0 ? [] : [`Left out ${counted(rewritten, 'output')} that an earlier task also writes.`]),
  ];
}
