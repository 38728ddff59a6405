import { NO_RESOURCES, type Resources } from '../../../../src/protocol/task.js';
import { isDataObject, valueAt } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { LIMITS } from '../../../input/limits.js';
import { parseDate } from '../../readers/cells/dates.js';
import { BadLine, parseObject } from '../line-reading.js';

/** In the year 2255, where microseconds outgrow a double's integers. */
const LAST_TIMESTAMP = 9e9;

const JSON_EVENT = /^\{\s*"timestamp"\s*:|^\{\s*"(name|context)"\s*:.*"timestamp"\s*:\s*[\d.]+\s*[,}]/;
/** As `flux job eventlog` prints it, with a time in seconds, as an ISO date, or in the brackets of `--human`. */
const TEXT_EVENT = /^(-?\d+\.\d+|\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)|\[[\w :.+]+\])\s+([a-z][\w.-]*)(?:\s|$)/;
/** Each value is compact JSON, so it has spaces only within strings. */
const TEXT_PAIR = /\s([^\s="]+)=((?:"(?:[^"\\]|\\.)*"|[^\s"])*)/g;
const SUMMARY_GROUP = /^rank(\[[\d,-]+\]|\d+)\/(.*)$/;
const SUMMARY_PART = /(core|gpu)(\[[\d,-]+\]|\d+)/g;
export const PRINT_RAW_TIMES = 'Print it with "flux job eventlog --time-format=raw", which is the default.';
const LONGEST_OPENING = 10_000;

export interface FluxEvent {
  readonly epochUs: number;
  readonly name: string;
  readonly context: Readonly<Record<string, unknown>>;
}

export function isFluxEventlog(head: readonly string[]): boolean {
  const first = head.find((line) => /^\s*[^#\s]/.test(line))?.trim() ?? '';
  return (first.length < LONGEST_OPENING && JSON_EVENT.test(first)) || TEXT_EVENT.exec(first)?.[2] === 'submit';
}

function valueOfText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function secondsOfText(time: string): number {
  if (time.startsWith('[')) {
    throw new BadLine('the times of --human lack their year and seconds', PRINT_RAW_TIMES);
  }
  try {
    return time.includes('T') ? parseDate(time, undefined).us / 1e6 : Number(time);
  } catch (error) {
    throw error instanceof InputError ? new BadLine('the date is not a possible one') : error;
  }
}

function fieldsOfText(text: string): Readonly<Record<string, unknown>> {
  const [, time, name] = TEXT_EVENT.exec(text) ?? [];
  const pairs = [...text.matchAll(TEXT_PAIR)].map(([, key, value = '']) => [key, valueOfText(value)]);
  return { timestamp: time === undefined ? undefined : secondsOfText(time), name, context: Object.fromEntries(pairs) };
}

export function parseEvent(text: string): FluxEvent {
  const isJson = text.startsWith('{');
  const { timestamp, name, context } = isJson ? parseObject(text) : fieldsOfText(text);
  // Printed times may be offsets from the first event.
  const earliest = isJson ? 0 : -LAST_TIMESTAMP;
  if (
    typeof name !== 'string' ||
    typeof timestamp !== 'number' ||
    !(timestamp > earliest && timestamp < LAST_TIMESTAMP)
  ) {
    throw new BadLine('an event needs a "timestamp" in epoch seconds and a "name"');
  }
  const event = { epochUs: Math.round(timestamp * 1e6), name, context: isDataObject(context) ? context : {} };
  const needed = { finish: 'status', exception: 'severity' }[name as 'finish' | 'exception'];
  if (typeof needed === 'string' && !Number.isInteger(event.context[needed])) {
    throw new BadLine(`the event lacks its "${needed}"`);
  }
  return event;
}

/** Of a set such as `3` or `[0-3,8]`. */
function sizeOfIdSet(ids: string): number {
  const ranges = ids.replace(/[[\]]/g, '').split(',');
  return ranges.reduce((size, range) => {
    const [first = 0, last = first] = range.split('-').map(Number);
    return size + Math.max(0, last - first + 1);
  }, 0);
}

/** From a summary such as `rank[0-1]/core[0-3],gpu0 rank2/core0`, which not every scheduler writes. */
export function allocationOf({ context }: FluxEvent): Resources {
  // Flux nests the key, and RFC 21 writes it with a dot.
  const summary =
    valueAt(context, ['annotations', 'sched', 'resource_summary']) ??
    valueAt(context, ['annotations', 'sched.resource_summary']);
  const counts = { core: 0, gpu: 0 };
  for (const group of typeof summary === 'string' ? summary.split(' ') : []) {
    const [, ranks = '', parts = ''] = SUMMARY_GROUP.exec(group) ?? [];
    for (const [, kind, ids = ''] of parts.matchAll(SUMMARY_PART)) {
      counts[kind as keyof typeof counts] += sizeOfIdSet(ranks) * sizeOfIdSet(ids);
    }
  }
  const isInRange = counts.core <= LIMITS.cores && counts.gpu <= LIMITS.cores;
  return isInRange ? { ...NO_RESOURCES, cores: counts.core, gpus: counts.gpu } : NO_RESOURCES;
}
