import * as z from 'zod';
import { MESSAGE_KINDS } from '../../../src/protocol/messages.js';
import type { Place } from '../../input/data-document.js';
import { validate } from '../../input/validate.js';
import type { BatchEvent } from '../../trace/batch-events.js';
import { RecordKind } from '../../trace/record.js';
import { checkHasBatchClient } from './client-faults.js';
import type { TriggerKeys } from './common-keys.js';
import type { Directory } from './directory.js';
import type { EventTiming, Fault, RandomTiming } from './fault.js';
import {
  buildFilter,
  checkCanMatch,
  MESSAGE_TRAITS,
  OF_A_TASK,
  OF_A_TRANSFER,
  OF_AN_ATTEMPT,
  type Traits,
} from './filter.js';
import type { FaultKeys } from './schema.js';
import type { RecordPattern } from './trigger-events.js';
import { TRIGGER_EVENTS } from './trigger-events.js';

type Kind = FaultKeys['kind'];

/** They happen once, at an instant. */
const SINGLE_KINDS: readonly Kind[] = ['join', 'cancel', 'resubmit', 'shutdown'];
const INSTANT_KINDS: readonly Kind[] = [...SINGLE_KINDS, 'reset'];
/** Their filter says when they fire, so they need no time. */
const MESSAGE_FAULT_KINDS: readonly Kind[] = ['drop', 'delay', 'repeat', 'reorder'];

const CLASHES = [
  ['on', 'at', 'Keep one. "after" sets how long after the event the fault begins.'],
  ['on', 'mtbf', 'Keep one, or write two faults.'],
  ['mttr', 'for', 'Keep "mttr" for random lengths, or "for" for a fixed one.'],
] as const;

const NEEDS = [
  ['after', 'on', 'Add "on", or give the time as "at".'],
  ['mttr', 'mtbf', 'Add "mtbf", or give the length as "for".'],
  ['until', 'mtbf', 'Add "mtbf", or give the length as "for".'],
] as const;

const builtinEvent = z.enum([...TRIGGER_EVENTS.keys()]);

function checkKeys(keys: FaultKeys, place: Place): void {
  const lengthKey = (['for', 'mttr'] as const).find((key) => keys[key] !== undefined);
  if (lengthKey !== undefined && INSTANT_KINDS.includes(keys.kind)) {
    throw place.at(lengthKey).error(`a ${keys.kind} does not last`, `Remove "${lengthKey}".`);
  }
  if (keys.mtbf !== undefined && SINGLE_KINDS.includes(keys.kind)) {
    throw place.at('mtbf').error(`a ${keys.kind} happens only once`, 'Give "at" or "on" in place of "mtbf".');
  }
  for (const [first, second, hint] of CLASHES) {
    if (keys[first] !== undefined && keys[second] !== undefined) {
      throw place.at(second).error(`"${second}" cannot stand beside "${first}"`, hint);
    }
  }
  for (const [key, needed, hint] of NEEDS) {
    if (keys[key] !== undefined && keys[needed] === undefined) {
      throw place.at(key).error(`"${key}" has no meaning without "${needed}"`, hint);
    }
  }
}

/** What a batch client does for all of its computations at once. */
const TASKLESS_BATCH_EVENTS: readonly string[] = [
  'list-flags',
  'remove-flags',
  'remove-folder',
  'shutdown',
  'stopped',
] satisfies BatchEvent[];

function traitsOf(event: string, { kind, code }: RecordPattern): Traits {
  const message = kind === RecordKind.Message && code !== undefined ? MESSAGE_KINDS[code] : undefined;
  if (message !== undefined) {
    return MESSAGE_TRAITS[message];
  }
  switch (kind) {
    case RecordKind.TransferStarted:
    case RecordKind.TransferEnded:
      return OF_A_TRANSFER;
    case RecordKind.Move:
    case RecordKind.ProcessStarted:
    case RecordKind.ProcessEnded:
      return OF_AN_ATTEMPT;
    default:
      return { ...OF_A_TASK, hasTask: !TASKLESS_BATCH_EVENTS.includes(event) };
  }
}

function eventTiming(
  on: TriggerKeys,
  delayUs: number,
  pick: Fault['pick'],
  directory: Directory,
  place: Place,
): EventTiming {
  const { event } = on;
  if (directory.isHosted && (TRIGGER_EVENTS.get(event)?.kind ?? RecordKind.Message) === RecordKind.Message) {
    return { kind: 'event', event, filter: buildFilter(on, directory, place), delayUs };
  }
  const pattern = TRIGGER_EVENTS.get(validate(builtinEvent, event, place.at('event'))) as RecordPattern;
  const traits = traitsOf(event, pattern);
  if (pattern.kind === RecordKind.Batch) {
    checkHasBatchClient(event, directory, place.at('event'));
  }
  if (pick === 'trigger' && !traits.hasWorker) {
    throw place.at('event').error(`"${event}" has no worker for "trigger" to stand for`, 'Name one, or write "any".');
  }
  const filter = buildFilter(on, directory, place);
  checkCanMatch(filter, event, traits, place);
  return { kind: 'event', event, filter, delayUs };
}

function randomTiming(keys: FaultKeys, meanUpUs: number, pick: Fault['pick'], place: Place): RandomTiming {
  if (pick === 'any') {
    throw place.at('mtbf').error('"any" cannot stand beside "mtbf"', 'Write "all": each then fails on its own.');
  }
  if (keys.mttr === undefined && keys.for === undefined && !INSTANT_KINDS.includes(keys.kind)) {
    const hint = 'Add "mttr" or "for". Write "for: unlimited" if it is never repaired.';
    throw place.at('mtbf').error('nothing says how long each failure lasts', hint);
  }
  const fromUs = keys.at ?? 0;
  const untilUs = keys.until ?? Infinity;
  if (untilUs <= fromUs) {
    throw place.at('until').error('"until" leaves no time for a failure', 'Make it later than "at", and above 0.');
  }
  return { kind: 'random', fromUs, untilUs, meanUpUs, meanDownUs: keys.mttr };
}

export function buildTiming(
  keys: FaultKeys,
  pick: Fault['pick'],
  directory: Directory,
  place: Place,
): Pick<Fault, 'timing' | 'forUs'> {
  checkKeys(keys, place);
  const forUs = keys.for ?? Infinity;
  if (keys.on !== undefined) {
    return { timing: eventTiming(keys.on, keys.after ?? 0, pick, directory, place.at('on')), forUs };
  }
  if (pick === 'trigger') {
    throw place.error('"trigger" stands for the worker of an event, but there is no "on"', 'Add "on", or name one.');
  }
  if (keys.mtbf !== undefined) {
    return { timing: randomTiming(keys, keys.mtbf, pick, place), forUs };
  }
  if (keys.at === undefined && !MESSAGE_FAULT_KINDS.includes(keys.kind)) {
    const choices = SINGLE_KINDS.includes(keys.kind) ? '"at" or "on"' : '"at", "on" or "mtbf"';
    throw place.error(`nothing says when this ${keys.kind} fault begins`, `Add ${choices}.`);
  }
  return { timing: { kind: 'at', atUs: keys.at ?? 0 }, forUs };
}
