import { InputError } from '../../../input/input-error.js';

/** What a pool serves: methods that take and return plain data. */
export type Service<Methods> = Record<keyof Methods, (argument: never) => unknown>;

export interface Call {
  readonly method: string;
  readonly argument: unknown;
}

/** An error loses its class between threads, and bad input must not turn into a defect on the way. */
export type Reply = { readonly value: unknown } | { readonly refusal: ConstructorParameters<typeof InputError> };

export function replyWith(compute: () => unknown): Reply {
  try {
    return { value: compute() };
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
    return { refusal: [error.problem, error.hint, error.location, error.code] };
  }
}

export function valueIn(reply: Reply): unknown {
  if ('refusal' in reply) {
    throw new InputError(...reply.refusal);
  }
  return reply.value;
}
