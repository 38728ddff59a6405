import { InputError } from '../../input/input-error.js';

/** For commands that read one run. A sweep's folder would otherwise pass for a run that is incomplete. */
export async function refuseSweeps(folders: readonly string[]): Promise<void> {
  const { holdsSweep } = await import('../../input/node/own-files.js');
  const sweep = folders.find(holdsSweep);
  if (sweep !== undefined) {
    const hint = 'Make the run that you want with "clustersim run SCENARIO --set path=value --seed N --out DIR".';
    throw new InputError('this folder holds a sweep, which keeps no traces', hint, { file: sweep });
  }
}
