import * as z from 'zod';
import { onDemand } from '../../input/fields.js';
import { LIMITS } from '../../input/limits.js';
import { clientFault } from './client-faults.js';
import { linkFault } from './link-faults.js';
import { messageFault } from './message-faults.js';
import { workerFault } from './worker-faults.js';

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
