import type { PythonSetup } from '../../../plugins/node/fork-server.js';
import type { Seams } from '../../../scenario/part.js';
import type { SystemCode } from '../../../scenario/system.js';
import type { HostPrograms } from '../../../world/programs/host-programs.js';
import type { Services } from '../../../world/services.js';
import { checkScenario } from '../check-scenario.js';
import { TaskVinePrograms } from '../programs.js';
import { openManager } from './manager-process.js';

export function taskVine(setup: PythonSetup): SystemCode {
  return {
    survives: ['pause'],
    check: checkScenario,
    install: (world: Services, seams: Seams): HostPrograms => new TaskVinePrograms(world, seams, openManager(setup)),
  };
}
