import { assert } from '../../../../src/support/assert.js';
import { InputError } from '../../../input/input-error.js';
import { printable } from '../../../input/quote.js';
import { HostedSystem } from '../../../plugins/hosted/hosted-system.js';
import type { PythonSetup } from '../../../plugins/node/fork-server.js';
import { ForkedRun } from '../../../plugins/node/fork-server.js';
import { LinePeer } from '../../../plugins/node/line-peer.js';
import type { ChosenSystem, SystemCode } from '../../../scenario/system.js';
import type { InstallPrograms } from '../../../world/programs/host-programs.js';
import { checkDaskScenario } from '../check-scenario.js';

const INSTALL_HINT =
  'Name a Python that has it with --python. To install it: micromamba create -n dask -c conda-forge distributed';

type DaskKeys = Extract<ChosenSystem['keys'], { name: 'dask' }>;

function checkVersion({ version: wanted }: DaskKeys, version: string, python: string): void {
  if (wanted !== undefined && ![wanted].flat().includes(version)) {
    const problem = `the scenario is for Dask ${[wanted].flat().map(printable).join(' or ')}, and this Python has ${printable(version)}`;
    const hint = 'Give another with --python, or try this one with --set system.version=null.';
    throw new InputError(problem, hint, { file: printable(python) });
  }
}

/** The user's installed `distributed`. python/clustersim/dask_system/ has its programs. */
export function dask(setup: PythonSetup): SystemCode {
  const install: InstallPrograms = (world, seams) => {
    const keys = world.scenario.system?.keys;
    assert(keys?.name === 'dask', 'the scenario names another system');
    const run = new ForkedRun({ ...setup, module: 'clustersim.dask_system.server', installHint: INSTALL_HINT });
    try {
      checkVersion(keys, String(run.greeting.version), setup.python);
    } catch (thrown) {
      run.release();
      throw thrown;
    }
    return new HostedSystem(world, seams, new LinePeer(run), { config: keys.config ?? {}, log: keys.log ?? false });
  };
  return { survives: ['crash', 'pause'], check: checkDaskScenario, install };
}
