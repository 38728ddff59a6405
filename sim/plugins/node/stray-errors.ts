import { InputError } from '../../input/input-error.js';
import { errorCode } from '../../input/node/system-error.js';
import { printable } from '../../input/quote.js';
import { loadedPartPaths } from '../../scenario/node/load-part.js';
import { describeSchedulerError } from '../../scenario/part-error.js';

/** An error that a part raised outside any step, from a promise or a real timer, is bad input. Others stay. */
export function blamePart(error: unknown): unknown {
  if (error instanceof InputError) {
    return error;
  }
  // clustersim itself throws nothing but errors, and Node wraps any other value that a promise rejects with.
  const isBare = !(error instanceof Error) || errorCode(error) === 'ERR_UNHANDLED_REJECTION';
  const file = [...loadedPartPaths].find((path) => isBare || String((error as Error).stack).includes(path));
  if (file === undefined) {
    return error;
  }
  return new InputError(
    `the part failed outside a step: ${printable(describeSchedulerError(error))}`,
    'A part must be synchronous: it cannot use promises or real timers.',
    { file },
  );
}
