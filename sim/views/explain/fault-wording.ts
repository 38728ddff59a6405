import { exactSeconds } from '../../run/output/csv-rows.js';
import type { TraceEntry } from '../../trace/trace-entry.js';

const MESSAGE_VERBS: ReadonlyMap<string | undefined, string> = new Map([
  ['delay', 'delays'],
  ['latency', 'delays'],
  ['repeat', 'repeats'],
  ['reorder', 'holds back'],
]);

function describeHitMessage({ type, message, host, peer, arrivesUs }: TraceEntry): string {
  const route = host === undefined || peer === undefined ? '' : ` from ${host} to ${peer}`;
  const arrival = arrivesUs === undefined ? '' : `, to arrive at ${exactSeconds(arrivesUs)} s`;
  return `${MESSAGE_VERBS.get(type) ?? 'loses'} a "${message}"${route}${arrival}`;
}

const HIT_PHRASES: ReadonlyMap<string | undefined, string> = new Map([
  ['fail-tasks', 'fails a process'],
  ['disk-full', 'fails a write'],
  ['idle-exit', 'ends the idle agent'],
]);

function describePlace({ host }: TraceEntry): string {
  return host === undefined ? '' : ` on ${host}`;
}

function describeHit(entry: TraceEntry): string {
  if (entry.message !== undefined) {
    return describeHitMessage(entry);
  }
  return `${HIT_PHRASES.get(entry.type) ?? 'hits'}${describePlace(entry)}`;
}

export function describeFaultEntry(entry: TraceEntry): string {
  const name = `the fault "${entry.type}"${entry.fault === undefined ? '' : ` (faults.${entry.fault})`}`;
  if (entry.phase === 'hit') {
    return `${name} ${describeHit(entry)}`;
  }
  return `${name} ${entry.phase === 'ended' ? 'ends' : 'begins'}${describePlace(entry)}`;
}
