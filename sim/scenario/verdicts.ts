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
  'blocked',
  'inconclusive',
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];
export type Verdict = FindingKind | 'ok';
