import { append } from '../../../src/support/maps.js';
import { counted, listSome } from '../../input/text/quantities.js';
import type { TraceEntry } from '../../trace/trace-entry.js';
import type { StoryCollector } from './story-collector.js';

const MOST_CLAIMS = 8;

export interface Statement {
  readonly side: TraceEntry['side'];
  readonly text: string;
}

/** The replicas that the manager counts on, and that are not there. */
function phantomReplicas(entries: readonly TraceEntry[]): TraceEntry[] {
  const beliefs = new Map<string, TraceEntry>();
  const truths = new Map<string, TraceEntry>();
  for (const entry of entries) {
    const replica = JSON.stringify([entry.file, entry.host]);
    if (entry.kind === 'replica-belief' && entry.host !== 'manager') {
      beliefs.set(replica, entry);
    } else if (entry.kind === 'file') {
      truths.set(replica, entry);
    }
  }
  return [...beliefs]
    .filter(([replica, { belief }]) => belief !== 'gone' && truths.get(replica)?.event !== 'stored')
    .map(([, entry]) => entry);
}

function replicaStatements(entries: readonly TraceEntry[]): Statement[] {
  const phantoms = phantomReplicas(entries);
  if (phantoms.length === 0) {
    return [];
  }
  const hostsByClaim = new Map<string, string[]>();
  for (const { file, host = '', belief } of phantoms) {
    append(hostsByClaim, `${file} is ${belief}`, host);
  }
  const claims = [...hostsByClaim].map(([claim, hosts]) => `${claim} on ${listSome(hosts, 4)}`);
  const more = claims.length > MOST_CLAIMS ? [`the same of ${counted(claims.length - MOST_CLAIMS, 'more file')}`] : [];
  return [
    ...[...claims.slice(0, MOST_CLAIMS), ...more].map((text): Statement => ({ side: 'belief', text })),
    { side: 'truth', text: phantoms.length === 1 ? 'that replica does not exist' : 'none of those replicas exists' },
  ];
}

function describeProgress(attempt: number | undefined, own: readonly TraceEntry[]): string {
  const process = own.findLast((entry) => entry.kind.startsWith('process-') && entry.attempt === attempt);
  if (process === undefined) {
    return 'has not started';
  }
  return process.kind === 'process-started' ? 'is still running' : 'has ended';
}

/** Of the last attempt, and of any speculative copy of it. */
function runningStatements(own: readonly TraceEntry[]): Statement[] {
  const moves = own.filter((entry) => entry.kind === 'move');
  const starts = moves.slice(moves.findLastIndex((move) => move.from !== 'RUNNING'));
  return [
    { side: 'belief', text: `it is RUNNING on ${starts.map(({ worker }) => worker).join(' and ')}` },
    ...starts.map(
      ({ attempt }): Statement => ({ side: 'truth', text: `attempt ${attempt} ${describeProgress(attempt, own)}` }),
    ),
  ];
}

function computationStatements({ subject, unfinishedPrerequisites }: StoryCollector): Statement[] {
  const waiting: Statement = { side: 'belief', text: 'the batch client is WAITING for its jobs' };
  // Too many to list, so none was followed.
  if (subject.prerequisites.length === 0) {
    return [waiting];
  }
  const unfinished = [...unfinishedPrerequisites];
  const text = unfinished.length === 0 ? 'every task of its jobs has ended' : `not ended: ${listSome(unfinished, 8)}`;
  return [waiting, { side: 'truth', text }];
}

function stateStatements(collector: StoryCollector, own: readonly TraceEntry[]): Statement[] {
  const move = own.findLast((entry) => entry.kind === 'move');
  if (move?.to === 'RUNNING') {
    return runningStatements(own);
  }
  if (move?.to === 'WAITING' && collector.subject.isComputation) {
    return computationStatements(collector);
  }
  const awaited = [...collector.unfinishedPrerequisites];
  if (move?.to === 'WAITING' && awaited.length > 0) {
    return [{ side: 'belief', text: `it is WAITING for ${listSome(awaited, 8)}` }];
  }
  return [{ side: 'belief', text: move === undefined ? 'the manager has not heard of it' : `it is ${move.to}` }];
}

/** Where an unfinished task stands when the run ends: what the manager believes, beside what is true. */
export function standingAtEnd(collector: StoryCollector, entries: readonly TraceEntry[]): Statement[] {
  const own = entries.filter((entry) => entry.task === collector.subject.task);
  const statements = stateStatements(collector, own);
  return collector.subject.isFromLog
    ? statements.filter(({ side }) => side === 'belief')
    : [...statements, ...replicaStatements(entries)];
}
