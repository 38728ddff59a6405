import type { CommandModule } from 'yargs';
import { counted } from '../../input/text/quantities.js';
import { exampleLines } from '../flags/examples.js';
import { type CommonArguments, OUT_FOLDER } from '../flags/options.js';
import { printJson, printLines } from '../printing/terminal.js';

interface PlaygroundArguments extends CommonArguments {
  readonly out: string;
}

async function playground({ out, json }: PlaygroundArguments): Promise<void> {
  const { readCatalog } = await import('../../views/playground/node/read-catalog.js');
  const { writePage } = await import('../../views/playground/node/write-page.js');
  const catalog = readCatalog();
  const file = await writePage(out, catalog);
  const scenarios = catalog.entries.map(({ name }) => name);
  if (json) {
    printJson({ file, scenarios });
  } else {
    const wrote = `Wrote a playground of ${counted(scenarios.length, 'scenario')} to ${file}`;
    printLines([wrote, 'Open it in a browser, or copy it to any static host.']);
  }
}

const EXAMPLES = exampleLines(['Write site/index.html, which works offline', 'playground --out site']);

export const playgroundCommand: CommandModule<CommonArguments, PlaygroundArguments> = {
  command: 'playground',
  describe: 'Write a page that runs the simulator in a browser',
  builder: (yargs) =>
    yargs.option('out', { ...OUT_FOLDER, demandOption: true, describe: 'The folder for index.html' }).example(EXAMPLES),
  handler: playground,
};
