import { InputError, type InputLocation } from '../../../input/input-error.js';

/** What a pool serves: methods that take and return plain data. */
export type Service<Methods> = Record<keyof Methods, (argument: never) => unknown>;

export interface Call {
  readonly method: string;
  readonly argument: unknown;
}

/** An error loses its class between threads, and bad input must not turn into a defect on the way. */
export type Reply =
  | { readonly value: unknown }
  | { readonly refusal: { problem: string; hint: string | undefined; location: InputLocation | undefined } };

export function replyWith(compute: () => unknown): Reply {
  try {
    return { value: compute() };
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
    return { refusal: { problem: error.problem, hint: error.hint, location: error.location } };
  }
}

export function valueIn(reply: Reply): unknown {
  if ('refusal' in reply) {
    throw new InputError(reply.refusal.problem, reply.refusal.hint, reply.refusal.location);
  }
  return reply.value;
}
