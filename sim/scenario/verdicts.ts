// What a run can come to, and so what a scenario can expect.

/** From the gravest down. The verdict is the first of these that a run has. */
export const FINDING_KINDS = [
  'violation',
  'livelock',
  'stall',
  'starvation',
  'decay',
  'leak',
  'tasks-failed',
  'waste',
  'blocked',
  'inconclusive',
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];
export type Verdict = FindingKind | 'ok';

/** These show only in how a run ends, so one that was cut short has not ruled them out. */
export const JUDGED_AT_THE_END: readonly Verdict[] = ['livelock', 'stall', 'blocked'];

/** The safety rules that a system may decline to promise. `overcommitted` goes by resource. */
export const WAIVABLE_RULES = [
  'overcommitted-cores',
  'overcommitted-memory',
  'overcommitted-disk',
  'overcommitted-gpus',
  'unsuited-worker',
  'started-early',
  // The part of that rule which a task breaks when all that it depends on has truly succeeded.
  'started-before-done',
  'ended-twice',
  'done-without-success',
  'ranks-missing',
  'output-not-returned',
  'false-dependency-failure',
  'throttle-exceeded',
  'succeeded-twice',
  'cancel-ignored',
  'ran-after-cancel',
  'two-owners',
] as const;
