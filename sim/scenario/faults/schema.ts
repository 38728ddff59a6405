import * as z from 'zod';
import { FAULT_MESSAGE_TYPES } from '../../faults/fault.js';
import { TRIGGER_EVENTS } from '../../faults/trigger-events.js';
import {
  bandwidth,
  count,
  name,
  names,
  onDemand,
  oneOrMore,
  period,
  time,
  timeOrUnlimited,
} from '../../input/fields.js';
import { LIMITS } from '../../input/limits.js';

const LARGEST_SLOWDOWN = 1_000_000;

const share = z.number().positive().max(1).default(1);
const direction = z.enum(['both', 'in', 'out']);

const filter = z.strictObject({
  from: names.optional(),
  to: names.optional(),
  worker: names.optional(),
  task: name.optional(),
  nth: count(1).optional(),
});

const trigger = z.strictObject({ event: z.enum([...TRIGGER_EVENTS.keys()]), ...filter.shape }).meta({ id: 'trigger' });

/** Every kind has all of these keys, so that a kind which cannot use one can say why. */
const timing = z.strictObject({
  at: time.optional(),
  for: timeOrUnlimited.optional(),
  on: trigger.optional(),
  after: time.optional(),
  mtbf: period.optional(),
  mttr: period.optional(),
  until: time.optional(),
  optional: z.boolean().default(false),
});

const onWorkers = timing.extend({ worker: names.optional(), rack: names.optional() });

const workerFault = onDemand(() =>
  z.discriminatedUnion('kind', [
    onWorkers.extend({ kind: z.literal('crash'), silent: z.boolean().default(false) }),
    onWorkers.extend({ kind: z.enum(['pause', 'join', 'drain', 'disk-full']) }),
    onWorkers.extend({ kind: z.literal('slow'), factor: z.number().gt(1).max(LARGEST_SLOWDOWN) }),
    onWorkers.extend({ kind: z.literal('idle-exit'), idle: period }),
    onWorkers.extend({ kind: z.literal('fail-tasks'), share, failAfter: time.prefault(0) }),
  ]),
);

const route = z.strictObject({
  link: names.optional(),
  direction: direction.optional(),
  between: z.array(names).length(2).optional(),
  from: names.optional(),
  to: names.optional(),
});

const linkFault = onDemand(() =>
  z.discriminatedUnion('kind', [
    timing.extend({ kind: z.literal('cut'), ...route.shape }),
    timing.extend({ kind: z.literal('partition'), hosts: names }),
    timing.extend({ kind: z.literal('latency'), ...route.shape, add: time.prefault(0), jitter: time.prefault(0) }),
    timing.extend({ kind: z.literal('bandwidth'), link: names, direction: direction.default('both'), bandwidth }),
    timing.extend({
      kind: z.literal('reset'),
      link: route.shape.link,
      between: route.shape.between,
      endpoints: z.enum(['all', 'spare']).default('all'),
    }),
  ]),
);

const onMessages = timing.extend({
  type: oneOrMore(FAULT_MESSAGE_TYPES, 'message types').optional(),
  ...filter.shape,
  count: count(1).optional(),
  share,
});

const messageFault = onDemand(() =>
  z.discriminatedUnion('kind', [
    onMessages.extend({ kind: z.literal('drop') }),
    onMessages.extend({ kind: z.literal('delay'), by: period }),
    onMessages.extend({ kind: z.literal('repeat'), by: time.prefault('1ms') }),
    onMessages.extend({ kind: z.literal('reorder'), by: period.prefault('1s') }),
  ]),
);

const clientFault = onDemand(() =>
  z.discriminatedUnion('kind', [
    timing.extend({ kind: z.literal('cancel'), task: name }),
    timing.extend({ kind: z.literal('shutdown') }),
  ]),
);

const fault = onDemand(() =>
  z.discriminatedUnion('kind', [
    ...workerFault.unwrap().options,
    ...linkFault.unwrap().options,
    ...messageFault.unwrap().options,
    ...clientFault.unwrap().options,
  ]),
);

export const faultsSchema = z.array(fault).max(LIMITS.faults);

let compiled: z.ZodType<FaultKeys[]> | undefined;

/** Twice as quick, but it costs as much to make as a few hundred checks do. */
export function compiledFaultsSchema(): z.ZodType<FaultKeys[]> {
  compiled ??= z.compile(z.array(fault.unwrap()).max(LIMITS.faults));
  return compiled;
}

export type FaultKeys = z.output<typeof fault>;
export type FilterKeys = z.output<typeof filter>;
export type TriggerKeys = z.output<typeof trigger>;
export type RouteKeys = z.output<typeof route>;
export type WorkerFaultKeys = z.output<typeof workerFault>;
export type LinkFaultKeys = z.output<typeof linkFault>;
export type MessageFaultKeys = z.output<typeof messageFault>;
export type ClientFaultKeys = z.output<typeof clientFault>;
