import type { CommandModule } from 'yargs';
import { exampleLines } from '../../flags/examples.js';
import { type CommonArguments, OUT_FOLDER, withScenario } from '../../flags/options.js';
import { printRun, type RunArguments } from '../run/command.js';

async function live({ out, json, ...request }: RunArguments): Promise<void> {
  const [{ openRequest }, { playLive }] = await Promise.all([
    import('../../../run/node/scenario-request.js'),
    import('./play-live.js'),
  ]);
  const loaded = openRequest(request).load();
  printRun(await playLive(loaded, out, request.scenario), loaded.scenario, { out, json });
}

const EXAMPLES = exampleLines([
  'Run a bundled example on this machine, and keep its files',
  'live real-commands --out real',
]);

export const liveCommand: CommandModule<CommonArguments, RunArguments> = {
  command: 'live <scenario>',
  describe: "Run a scenario with real processes, and its tasks' commands",
  builder: (yargs) => withScenario(yargs).option('out', OUT_FOLDER).example(EXAMPLES),
  handler: live,
};
