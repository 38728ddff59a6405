import type { CommandModule } from 'yargs';
import { table } from '../../input/text/text-layout.js';
import { exampleLines } from '../flags/examples.js';
import type { CommonArguments } from '../flags/options.js';
import { commandLine, printJson, printLines } from '../printing/terminal.js';

const HEADINGS = [
  ['case', 'Cases: real scheduler bugs, each with the variants faulty (default), fixed'],
  ['system', "Cases on a system's real code, which must be installed"],
  ['example', 'Examples'],
] as const;

async function list({ json }: CommonArguments): Promise<void> {
  const { listBundled } = await import('../../scenario/node/bundled.js');
  const bundled = listBundled();
  if (json) {
    printJson(bundled);
    return;
  }
  const sections = HEADINGS.flatMap(([kind, heading]) => {
    const rows = bundled
      .filter((entry) => entry.kind === kind)
      .flatMap(({ name, description, variants, defaultVariant }) => {
        const named = variants.map((variant) => (variant === defaultVariant ? `${variant} (default)` : variant));
        const needsVariants = kind !== 'case' && named.length > 0;
        return [[name, description ?? ''], ...(needsVariants ? [['', `Variants: ${named.join(', ')}`]] : [])];
      });
    return rows.length === 0 ? [] : [heading, ...table(rows, '  '), ''];
  });
  printLines([...sections, `Run one with: ${commandLine(['run', 'NAME'])}`]);
}

const EXAMPLES = exampleLines(['With --json, it also gives the path of each file', 'list']);

export const listCommand: CommandModule<CommonArguments, CommonArguments> = {
  command: 'list',
  describe: 'List the bundled cases and examples',
  builder: (yargs) => yargs.example(EXAMPLES),
  handler: list,
};
