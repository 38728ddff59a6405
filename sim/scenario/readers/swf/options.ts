import * as z from 'zod';
import { count, timeLimit } from '../../../input/fields.js';
import { LIMITS } from '../../../input/limits.js';
import { validate } from '../../../input/validate.js';
import type { ReaderOptions } from '../job-log.js';

const TREATMENTS = ['drop', 'mend', 'refuse'] as const;

/** The ways in which a record cannot run as it stands. */
export type Flaw = 'noSubmitTime' | 'noRunTime' | 'noWidth' | 'tooWide';

export interface SwfOptions extends Readonly<Record<Flaw, (typeof TREATMENTS)[number]>> {
  readonly machineCores?: number;
  readonly width: 'requested' | 'allocated';
  /** In microseconds. Without it, a job that has no estimate is taken to know its run time. */
  readonly defaultEstimate?: number;
  /** Without it, the log's jobs are all cut or all extended, by how much work that would lose. */
  readonly overrun?: 'cut' | 'kill' | 'extend';
  readonly repeatedId: 'rename' | 'drop' | 'refuse';
}

export function swfOptions({ values, place }: ReaderOptions): SwfOptions {
  const treatment = z.enum(TREATMENTS).default('drop');
  const schema = z.strictObject({
    machineCores: count(1, LIMITS.cores).optional(),
    width: z.enum(['requested', 'allocated']).default('requested'),
    noSubmitTime: treatment,
    noRunTime: treatment,
    noWidth: treatment,
    tooWide: treatment,
    defaultEstimate: timeLimit.optional(),
    overrun: z.enum(['cut', 'kill', 'extend']).optional(),
    repeatedId: z.enum(['rename', 'drop', 'refuse']).default('rename'),
  });
  return validate(schema, values, place);
}
