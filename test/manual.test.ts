import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RECORD_LAYOUTS } from '../sim/trace/layout.js';
import { BIN, clustersim, execute, ROOT, scratchFolder } from './support/cli.js';
import { linkEnvironments } from './support/environments.js';
import { skipWithout } from './support/programs.js';
import { NEWEST, pythonOf, skipWithoutTaskVine } from './support/taskvine.js';

const COMMAND = 'npx clustersim';

/** lessons.test.ts runs their commands, and checks what they print. */
const LESSONS = 'docs/lessons/';

const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
  ...readdirSync(join(ROOT, 'scenarios')).map((name) => `scenarios/${name}/README.md`),
  ...readdirSync(join(ROOT, 'scenarios/systems')).map((name) => `scenarios/systems/${name}/README.md`),
].filter((page) => page.endsWith('.md') && !page.startsWith(LESSONS) && existsSync(join(ROOT, page)));

function blocksOf(page, language) {
  const text = readFileSync(join(ROOT, page), 'utf8');
  const fences = [...text.matchAll(/^( *)```(\w*)\n(.*?)^\1```/gms)];
  return fences
    .filter((fence) => fence[2] === language)
    .map(([, indent, , body]) => body.replace(new RegExp(`^${indent}`, 'gm'), ''));
}

function scenariosOf(page) {
  return blocksOf(page, 'yaml').filter((block) => block.startsWith('version: 1'));
}

function commandsOf(page) {
  const lines = blocksOf(page, 'sh').flatMap((block) => block.replaceAll('\\\n', ' ').split('\n'));
  return lines.filter((line) => line.startsWith(COMMAND));
}

function folderWithScenarios() {
  const folder = scratchFolder();
  cpSync(join(ROOT, 'scenarios'), join(folder, 'scenarios'), { recursive: true });
  return folder;
}

test('the manual has examples of both kinds', () => {
  expect(PAGES.flatMap(scenariosOf)).not.toEqual([]);
  expect(PAGES.flatMap(commandsOf)).not.toEqual([]);
});

describe.for(PAGES.filter((page) => scenariosOf(page).length > 0))('%s', (page) => {
  test.for(scenariosOf(page))('scenario %$ meets its expectation', (scenario, context) => {
    const cwd = folderWithScenarios();
    const isOfTaskVine = scenario.includes('name: taskvine');
    if (isOfTaskVine) {
      skipWithoutTaskVine(context);
    }
    const env = isOfTaskVine ? { CLUSTERSIM_PYTHON: pythonOf(NEWEST) } : {};
    writeFileSync(join(cwd, 'example.yaml'), scenario);
    const { status, stdout, stderr } = clustersim(['run', 'example.yaml'], { cwd, env });
    expect(status, `${scenario}\n${stdout}${stderr}`).toBe(0);
  });
});

test.for(PAGES.filter((page) => commandsOf(page).length > 0))('the commands of %s exit as it says', (page, context) => {
  const cwd = folderWithScenarios();
  const commands = commandsOf(page).join();
  linkEnvironments(commands, cwd, context);
  if (/\.py\b/.test(commands)) {
    skipWithout('python3', context);
  }
  for (const line of commandsOf(page)) {
    const script = `set -o pipefail; "$0" "$1"${line.slice(COMMAND.length)}`;
    const { status, stdout, stderr } = execute('bash', ['-c', script, process.execPath, BIN], { cwd });
    expect(status, `${line}\n${stdout}${stderr}`).toBe(Number(line.match(/# exits (\d+)\s*$/)?.[1] ?? 0));
  }
});

/** As a shell would split it, but for quotes, and without the comment. */
function wordsOf(line) {
  return line.replace(/ # .*/, '').trim().split(/ +/).join(' ');
}

test("the manual lists every command, and runs each example of each one's help, in any locale", () => {
  const helpOf = (...words) => clustersim([...words, '--help'], { env: { LC_ALL: 'de_DE.UTF-8' } });
  const [listing] = helpOf().stdout.split('Options:');
  const commands = [...listing.matchAll(/^ {2}clustersim (\w+)/gm)].map(([, command]) => command);
  const page = readFileSync(join(ROOT, 'docs/commands.md'), 'utf8');
  expect([...page.matchAll(/^## (\w+)$/gm)].map(([, command]) => command)).toEqual(commands);
  expect(commands).toContain('run');
  const tested = PAGES.flatMap(commandsOf).map(wordsOf);
  for (const command of commands) {
    const { status, stdout, stderr } = helpOf(command);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    const lines = stdout.split('Examples:\n')[1].replaceAll('\\\n', ' ').trimEnd().split('\n');
    const examples = lines.filter((line) => !line.startsWith('  #')).map((line) => wordsOf(`npx ${line}`));
    expect(examples.at(-1)).toContain(`${COMMAND} ${command}`);
    // A path into scenarios/ would work only in a checkout.
    expect(examples.filter((line) => !tested.includes(line) || line.includes('scenarios/'))).toEqual([]);
  }
});

test('the manual lists every kind of trace record, with its side and keys', () => {
  const page = readFileSync(join(ROOT, 'docs/stored-files.md'), 'utf8').replace(/ +/g, ' ');
  for (const { name, side, fields } of Object.values(RECORD_LAYOUTS)) {
    expect(page).toContain(`| \`${name}\` | ${side} | ${fields.map(({ key }) => `\`${key}\``).join(' ')} |`);
  }
});
