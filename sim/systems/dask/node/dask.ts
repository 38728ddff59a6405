import { assert } from '../../../../src/support/assert.js';
import { InputError } from '../../../input/input-error.js';
import { nearest } from '../../../input/nearest.js';
import { printable, quote } from '../../../input/quote.js';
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

/** Dask takes any key without a word, and reads `_` as `-`. A setting that ends in a dot takes any key below it. */
function checkConfig({ config = {} }: DaskKeys, version: string, settings: readonly string[]): void {
  const dashed = (key: string): string => key.replaceAll('_', '-');
  const isKnown = (key: string): boolean =>
    settings.map(dashed).some((setting) => (setting.endsWith('.') ? key.startsWith(setting) : key === setting));
  const unknown = Object.keys(config).find((key) => !isKnown(dashed(key)));
  if (unknown !== undefined) {
    const close = nearest(unknown, settings);
    throw new InputError(
      `Dask ${printable(version)} has no setting ${quote(unknown)}, which "system.config" gives`,
      close === undefined ? 'Give its full name, as in dask.config.config.' : `Did you mean ${quote(close)}?`,
    );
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
      checkConfig(keys, String(run.greeting.version), run.greeting.settings as string[]);
    } catch (thrown) {
      run.release();
      throw thrown;
    }
    return new HostedSystem(world, seams, new LinePeer(run), { config: keys.config ?? {}, log: keys.log ?? false });
  };
  return { survives: ['crash', 'pause'], check: checkDaskScenario, install };
}
