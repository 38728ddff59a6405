// A line that leaves or changes in these snapshots may break someone's program. See docs/stored-files.md.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import yargs from 'yargs';
import { ExitStatus } from '../sim/cli/exit-status.js';
import { clustersim, ROOT } from './support/cli.js';
import { describeEntry } from './support/declarations.js';

/** docs/scenario.schema.json is its snapshot. */
const LEFT_OUT = ['scenarioSchema'];

test('the library has the exports and types of its snapshot', async () => {
  const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const sections = Object.entries(exports).map(([entry, { types }]) => {
    return `// ${join('clustersim', entry)}\n${types === undefined ? '' : describeEntry(join(ROOT, types), LEFT_OUT)}`;
  });
  await expect(sections.join('\n')).toMatchFileSnapshot('data/api/library.txt');
});

function describeCommand({ command, builder }) {
  const parser = yargs([]).help(false).version(false);
  builder?.(parser);
  const options = parser.getOptions();
  const demanded = parser.getDemandedOptions();
  const flags = Object.keys(options.key)
    .sort()
    .map((name) => {
      const traits = [
        ...['boolean', 'string', 'number', 'array'].filter((type) => options[type].includes(name)),
        name in demanded && 'required',
        options.choices[name]?.toSorted().join('|'),
        options.default[name] !== undefined && `default ${JSON.stringify(options.default[name])}`,
      ];
      return `  ${new RegExp(`[<[]${name}\\b`).test(command) ? '' : '--'}${name}: ${traits.filter(Boolean).join(', ')}`;
    });
  return [command, ...flags].join('\n');
}

test('the command line has the commands, flags and exit statuses of its snapshot', async () => {
  const folder = join(ROOT, 'sim/cli/commands');
  const files = readdirSync(folder).map((name) => join(folder, name, name.endsWith('.ts') ? '' : 'command.ts'));
  const modules = await Promise.all(files.map((file) => import(file)));
  const commands = modules.flatMap(Object.values).filter((value) => value?.handler !== undefined);
  const help = clustersim(['--help']).stdout;
  const sections = [
    ...commands.filter(({ command }) => help.includes(`clustersim ${command}`)).map(describeCommand),
    ['every command', ...help.match(/^ +(-\w, )?--\w+/gm).map((flag) => `  ${flag.trim()}`)].join('\n'),
    [
      'exit statuses',
      ...Object.entries(ExitStatus)
        .filter(([key]) => /\d/.test(key))
        .map((pair) => `  ${pair.join(': ')}`),
    ].join('\n'),
  ];
  await expect(`${sections.join('\n\n')}\n`).toMatchFileSnapshot('data/api/commands.txt');
});
