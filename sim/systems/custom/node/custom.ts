import { assert } from '../../../../src/support/assert.js';
import { shellQuote } from '../../../input/text/escapes.js';
import { checkHostedScenario } from '../../../plugins/hosted/check-scenario.js';
import { HostedSystem } from '../../../plugins/hosted/hosted-system.js';
import type { HostPeer } from '../../../plugins/hosted/protocol.js';
import type { PythonSetup } from '../../../plugins/node/fork-server.js';
import { ForkedRun } from '../../../plugins/node/fork-server.js';
import { LinePeer } from '../../../plugins/node/line-peer.js';
import { LineProcess } from '../../../plugins/node/line-process.js';
import type { SystemCode } from '../../../scenario/system.js';
import type { InstallPrograms } from '../../../world/programs/host-programs.js';
import { JavaScriptPeer } from './javascript/javascript-peer.js';

const PYTHON_HINT = 'Fix the file, or name a Python of 3.9 or later that has its packages, with --python.';

/** The hash keeps a server that has imported an earlier version of the file from being used again. */
function peerOf(file: string, sha256: string, setup: PythonSetup): HostPeer {
  if (file.endsWith('.py')) {
    const module = { module: 'clustersim.user_module', moduleArguments: [file, sha256] };
    return new LinePeer(new ForkedRun({ ...setup, ...module, installHint: PYTHON_HINT }));
  }
  if (/\.[cm]?[jt]s$/i.test(file)) {
    return new JavaScriptPeer(file, setup.timeoutMs);
  }
  const process = new LineProcess(shellQuote(file), setup.timeoutMs);
  return new LinePeer({ exchange: (line): string => process.exchange(line), release: (): void => process.kill() });
}

/** A user's own programs, from the file that the scenario names. */
export function customSystem(setup: PythonSetup): SystemCode {
  const install: InstallPrograms = (world, seams) => {
    const keys = world.scenario.system?.keys;
    assert(keys?.name === 'custom', 'the scenario names another system');
    return new HostedSystem(world, seams, peerOf(keys.use, keys.sha256 ?? '', setup), keys.options ?? {});
  };
  return {
    // Its declaration decides, once it runs.
    survives: ['crash', 'pause'],
    check: checkHostedScenario,
    install,
  };
}
