import * as z from 'zod';
import type { TaskId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import type { Place } from '../../input/data-document.js';
import { name, onDemand, time } from '../../input/fields.js';
import { timing } from './common-keys.js';
import type { Directory } from './directory.js';
import { AT_NO_HOST, type UntimedFault } from './targets.js';

export const clientFault = onDemand(() =>
  z.discriminatedUnion('kind', [
    timing.extend({ kind: z.literal('cancel'), task: name }),
    timing.extend({ kind: z.literal('resubmit'), task: name.optional(), gap: time.prefault(0) }),
    timing.extend({ kind: z.literal('shutdown') }),
  ]),
);

type ClientFaultKeys = z.output<typeof clientFault>;

/** The client lets go of the task, or of every open one for `NONE`, and submits it again after the gap. */
export interface ResubmitEffect {
  readonly kind: 'resubmit';
  readonly task: TaskId;
  readonly gapUs: number;
}

export type ClientEffect =
  ResubmitEffect | { readonly kind: 'cancel'; readonly task: TaskId } | { readonly kind: 'shutdown' };

export function checkHasBatchClient(word: string, directory: Directory, place: Place): void {
  if (!directory.hasBatchClient) {
    const problem = `"${word}" concerns a batch client, and this workload has none`;
    throw place.error(problem, 'Add a "computations" source to the workload, or remove this fault.');
  }
}

export function buildClientFault(keys: ClientFaultKeys, directory: Directory, place: Place): UntimedFault {
  if (keys.kind === 'cancel') {
    return { effect: { kind: keys.kind, task: directory.task(keys.task, place.at('task')) }, ...AT_NO_HOST };
  }
  if (keys.kind === 'resubmit') {
    if (!directory.isHosted) {
      throw place
        .at('kind')
        .error("this scheduler's client cannot resubmit", 'It needs a system that declares it, such as your own.');
    }
    const task = keys.task === undefined ? NONE : directory.task(keys.task, place.at('task'));
    return { effect: { kind: keys.kind, task, gapUs: keys.gap }, ...AT_NO_HOST };
  }
  checkHasBatchClient(keys.kind, directory, place.at('kind'));
  return { effect: { kind: keys.kind }, ...AT_NO_HOST };
}
