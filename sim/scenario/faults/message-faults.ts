import * as z from 'zod';
import type { Message } from '../../../src/protocol/messages.js';
import type { Place } from '../../input/data-document.js';
import { count, names, onDemand, oneOrMore, period, time } from '../../input/fields.js';
import { validate } from '../../input/validate.js';
import type { BuiltinMessageType } from '../../trace/record.js';
import { BUILTIN_MESSAGE_TYPES } from '../../trace/record.js';
import { checkHasBatchClient } from './client-faults.js';
import { filter, share, timing } from './common-keys.js';
import type { Directory } from './directory.js';
import type { Filter } from './fault.js';
import { buildFilter, checkCanMatch, findObstacle, MESSAGE_TRAITS, OF_A_TASK } from './filter.js';
import { AT_NO_HOST, type UntimedFault } from './targets.js';

const builtinTypes = oneOrMore(BUILTIN_MESSAGE_TYPES, 'message types').optional();

const onMessages = timing.extend({
  type: names.meta({ examples: [...BUILTIN_MESSAGE_TYPES] }).optional(),
  ...filter.shape,
  count: count(1).optional(),
  share,
});

export const messageFault = onDemand(() =>
  z.discriminatedUnion('kind', [
    onMessages.extend({ kind: z.literal('drop') }),
    onMessages.extend({ kind: z.literal('delay'), by: period }),
    onMessages.extend({ kind: z.literal('repeat'), by: time.prefault('1ms') }),
    onMessages.extend({ kind: z.literal('reorder'), by: period.prefault('1s') }),
  ]),
);

type MessageFaultKeys = z.output<typeof messageFault>;

/** Affects `count` of the messages that match, from the filter's nth on, each with the chance `share`. */
export interface MessageEffect {
  readonly kind: 'drop' | 'delay' | 'repeat' | 'reorder';
  /** Without them, every message between hosts. */
  readonly types: ReadonlySet<string> | undefined;
  readonly filter: Filter;
  readonly count: number;
  readonly share: number;
  /** How late the message, or its repeat, arrives. */
  readonly byUs: number;
}

function isBetweenHosts(type: BuiltinMessageType): type is Message['kind'] {
  return Object.hasOwn(MESSAGE_TRAITS, type);
}

function checkTypes({ kind, type: given }: MessageFaultKeys, filter: Filter, directory: Directory, place: Place): void {
  if (given?.length === 0) {
    throw place.at('type').error('this list is empty', 'Name a type, or remove the key to match every message.');
  }
  if (directory.isHosted) {
    return;
  }
  const types = validate(builtinTypes, given, place.at('type'));
  if (types === undefined && Object.values(MESSAGE_TRAITS).every((traits) => findObstacle(filter, traits))) {
    const hint = 'A message joins two hosts, and only those between the manager and a worker carry a task.';
    throw place.error('no message can match this fault', hint);
  }
  for (const [position, type] of (types ?? []).entries()) {
    if (isBetweenHosts(type)) {
      checkCanMatch(filter, type, MESSAGE_TRAITS[type], place);
      continue;
    }
    if (kind !== 'drop') {
      throw place.at('type', position).error(`"${type}" can only be dropped`, 'Write "kind: drop".');
    }
    checkHasBatchClient(type, directory, place.at('type', position));
    checkCanMatch(filter, type, OF_A_TASK, place);
  }
}

export function buildMessageFault(keys: MessageFaultKeys, directory: Directory, place: Place): UntimedFault {
  const filter = buildFilter(keys, directory, place);
  checkTypes(keys, filter, directory, place);
  return {
    effect: {
      kind: keys.kind,
      types: keys.type === undefined ? undefined : new Set(keys.type),
      filter,
      count: keys.count ?? (keys.nth === undefined ? Infinity : 1),
      share: keys.share,
      byUs: keys.kind === 'drop' ? 0 : keys.by,
    },
    ...AT_NO_HOST,
  };
}
