import { InputError } from '../input/input-error.js';
import type { Seams } from '../scenario/part.js';
import type { HostPrograms, InstallPrograms } from '../world/programs/host-programs.js';
import { Programs } from '../world/programs/programs.js';
import type { Services } from '../world/services.js';

/** Puts the scenario's real system on the world's hosts, or else our own scheduler. */
export function installPrograms(world: Services, seams: Seams): HostPrograms {
  const { system } = world.scenario;
  if (system === undefined) {
    return new Programs(world, seams);
  }
  if (system.code === undefined) {
    throw new InputError(`the real ${system.keys.name} cannot run here`, 'Give the scenario to "clustersim run".');
  }
  return (system.code.install as InstallPrograms)(world, seams);
}
