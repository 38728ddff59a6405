export const RUN_FILES = {
  checksums: 'checksums.json',
  scenario: 'scenario.json',
  trace: 'trace.jsonl',
  /** Only a live run has it. */
  recording: 'manager.jsonl',
  /** A folder, which only a run of the real TaskVine has. */
  taskvineLogs: 'taskvine',
  tasks: 'tasks.csv',
  transfers: 'transfers.csv',
  throughput: 'throughput.csv',
  throughputChart: 'throughput.svg',
  timelineChart: 'timeline.svg',
  summary: 'summary.json',
} as const;

/**
 * The order in which files enter a folder; they leave it in reverse. So at every moment the checksums cover what is
 * there, and the summary is there only if all the rest is.
 */
export const ENTRY_ORDER: readonly string[] = Object.values(RUN_FILES);
