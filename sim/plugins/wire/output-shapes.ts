import { REPLICA_BELIEFS } from '../../../src/protocol/manager-io.js';
import { type DataObject, isDataObject } from '../../input/data-document.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import {
  AMOUNT,
  checkOutput,
  FLAG,
  LABEL,
  listOf,
  oneOf,
  optional,
  REASON,
  type Rule,
  type Shape,
  TEXT,
  TIME_TO_COME,
  WHOLE,
  wrongOutput,
} from '../shapes.js';
import { ATTEMPT_ID, COUNTED_LABEL, type Tallies } from '../tallies.js';
import type { Names } from './names.js';
import { REPORTED_BELIEFS, REPORTED_STATES, type SchedulerOutput } from './protocol.js';

interface WireContext {
  readonly names: Names;
  readonly tallies: Tallies;
  readonly nowUs: number;
}

export const TASK: Rule<Pick<WireContext, 'names'>> = {
  expects: 'the name of a task that has been submitted',
  holds: (value, { names }) => names.taskId(value) !== undefined,
};
const WORKER: Rule<WireContext> = {
  expects: 'the name of a worker',
  holds: (value, { names }) => names.workerId(value) !== undefined,
};
export const FILE: Rule<Pick<WireContext, 'names'>> = {
  expects: "the name of a submitted task's input or output",
  holds: (value, { names }) => names.fileId(value) !== undefined,
};
const ATTEMPT = { task: TASK, worker: WORKER, attempt: ATTEMPT_ID };
const TRANSFER = { worker: WORKER, transfer: WHOLE, file: FILE };

const SHAPES: Readonly<Record<SchedulerOutput['kind'], Shape<WireContext>>> = {
  dispatch: {
    ...ATTEMPT,
    speculative: optional(FLAG),
    rank: optional(WHOLE),
    cores: optional(WHOLE),
    promised: optional(listOf(FILE)),
  },
  kill: ATTEMPT,
  move: { task: TASK, to: oneOf(REPORTED_STATES), reason: optional(REASON), triesLeft: optional(WHOLE) },
  'set-timer': { timer: TEXT, atUs: TIME_TO_COME },
  'cancel-timer': { timer: TEXT },
  ping: { worker: WORKER },
  fetch: { ...TRANSFER, source: optional(WORKER) },
  upload: TRANSFER,
  'abort-upload': { transfer: WHOLE },
  evict: { worker: WORKER, file: FILE },
  recompute: { file: FILE, task: LABEL },
  held: { task: TASK, reason: REASON, file: optional(FILE), untilUs: optional(AMOUNT) },
  'worker-belief': { worker: WORKER, belief: oneOf(REPORTED_BELIEFS) },
  'replica-belief': { file: FILE, worker: optional(WORKER), belief: oneOf(REPLICA_BELIEFS) },
  work: { label: COUNTED_LABEL, steps: AMOUNT },
  size: { label: COUNTED_LABEL, size: AMOUNT, cap: optional(AMOUNT) },
  gauge: { label: COUNTED_LABEL, value: AMOUNT, limit: optional(AMOUNT), worker: optional(WORKER) },
  refuse: { message: TEXT },
  error: { message: TEXT },
};

function hasNull(fields: DataObject): boolean {
  for (const key in fields) {
    if (fields[key] === null) {
      return true;
    }
  }
  return false;
}

/** Other languages write null where JavaScript leaves a key out. */
export function withoutNulls(output: unknown): unknown {
  if (!isDataObject(output) || !hasNull(output)) {
    return output;
  }
  return Object.fromEntries(Object.entries(output).filter(([, value]) => value !== null));
}

export function readShapedOutput<Context>(
  given: unknown,
  shapes: Readonly<Record<string, Shape<Context>>>,
  context: Context,
): unknown {
  const output = withoutNulls(given);
  const shape = checkOutput(output, shapes, context);
  for (const key in output as object) {
    if (key !== 'kind' && !Object.hasOwn(shape, key)) {
      throw wrongOutput(output, `it has no key ${quote(key)}. ${suggest(key, Object.keys(shape), 'keys')}`);
    }
  }
  return output;
}

export function readOutput(given: unknown, context: WireContext): SchedulerOutput {
  return readShapedOutput(given, SHAPES, context) as SchedulerOutput;
}
