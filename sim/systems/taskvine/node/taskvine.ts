import { InputError } from '../../../input/input-error.js';
import type { SystemCode } from '../../../scenario/system.js';

export function taskVine(): SystemCode {
  const refuse = (): never => {
    throw new InputError('this build cannot run TaskVine', 'Remove "system".');
  };
  return { survives: [], check: refuse, install: refuse };
}
