/** The labels under which the shipped code counts its work. */
export const WORK_LABELS: readonly string[] = [
  'input',
  'result',
  'submit',
  'dispatch',
  'placement',
  'reservation',
  'transfer',
  'history-insert',
  'pool-pick',
  'journal-write',
  'journal-replay',
];

/** The labels under which the shipped code reports what it holds. */
export const SIZE_LABELS: readonly string[] = [
  'queued tasks',
  'live attempts',
  'retry records',
  'timers',
  'history',
  'pools',
  'task sets',
  'pool name flags',
  'batch-computations',
  'batch-jobs',
  'batch-commands',
];
