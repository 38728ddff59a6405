import { InputError, type InputLocation } from '../../../input/input-error.js';

const RUN_AGAIN = 'Make the folder again with "clustersim run SCENARIO --out DIR".';

export function missing(folder: string, name: string): InputError {
  return new InputError(`not a complete run: there is no ${name}`, RUN_AGAIN, { file: folder });
}

export function damaged(problem: string, location: InputLocation): InputError {
  return new InputError(`damaged: ${problem}`, RUN_AGAIN, location);
}
