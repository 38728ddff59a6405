import { closest } from 'fastest-levenshtein';
import { InputError } from '../../input/input-error.js';
import { nearest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';

const REPEATABLE_FLAGS: ReadonlySet<string> = new Set(['--set', '--sbatch', '--vary', '--metric', '--goal']);
/** yargs accepts these, and then ignores what follows them. */
const IGNORED_FLAGS: ReadonlySet<string> = new Set([
  '--',
  '--scenario',
  '--dir',
  '--dirs',
  '--log',
  '--logs',
  '--a',
  '--b',
]);
const SWITCHES: ReadonlySet<string> = new Set(['--json', '--retry', '--fail-fast', '--force', '--untitled']);
/** These take folders or several files, and yargs would drop a `-` from among them. */
const PATH_COMMANDS: ReadonlySet<string> = new Set([
  'explain',
  'replay',
  'diff',
  'calibrate',
  'merge',
  'report',
  'export',
]);

/** What was typed, and what could have been. */
interface Usage {
  readonly words: readonly string[];
  readonly commands: readonly string[];
  /** Of the command that was named, without their dashes. */
  readonly optionNames: readonly string[];
}

/** The value of `--sbatch` starts with a dash, which yargs would take for a flag of ours unless an `=` comes before. */
export function joinSbatchValues(words: readonly string[]): string[] {
  const joined: string[] = [];
  for (const word of words) {
    joined.push(joined.at(-1) === '--sbatch' ? `${joined.pop()}=${word}` : word);
  }
  return joined;
}

function commandOf(words: readonly string[]): string | undefined {
  return words.find((word) => !word.startsWith('-'));
}

/** Where `-` is not a stream, it must not become the name of a file. */
function refuseStrayDash(words: readonly string[]): void {
  const command = commandOf(words) ?? '';
  for (const [position, word] of words.entries()) {
    const previous = words[position - 1];
    if (word === '--out=-' || (word === '-' && previous === '--out')) {
      throw new InputError('--out takes a path, and not "-"', 'Give a path, or leave out --out.');
    }
    if (word === '-' && previous !== '--task' && PATH_COMMANDS.has(command)) {
      throw new InputError(`"${command}" takes paths, and not "-"`, 'It cannot read standard input.');
    }
  }
}

/** yargs would silently drop one of two values, and read `--json=yes` as false. */
export function refuseMisusedFlags(words: readonly string[]): void {
  refuseStrayDash(words);
  const seen = new Set<string>();
  for (const word of words.filter((candidate) => candidate.startsWith('--'))) {
    const flag = word.replace(/=.*/s, '');
    if (seen.has(flag) && !REPEATABLE_FLAGS.has(flag)) {
      throw new InputError(`${flag} is given more than once`, 'Keep one of them.');
    }
    if (IGNORED_FLAGS.has(flag)) {
      throw new InputError(
        `${flag} is not an option`,
        'Put the scenario, the log or the folder straight after the command.',
      );
    }
    if (SWITCHES.has(flag) && word !== flag) {
      throw new InputError(`${flag} takes no value`, 'Give it alone, or leave it out.');
    }
    seen.add(flag);
  }
}

function asFlags(names: string): string {
  return names.replace(/[^\s,]+/g, '--$&').replaceAll(', ', ' and ');
}

/** yargs gives the name without its dashes, so only the words tell a flag from an argument. */
function unknownWord(name: string, { words, optionNames }: Usage, seeHelp: string): InputError {
  const flag = words
    .map((word) => word.replace(/=.*/s, ''))
    .find((word) => word === `--${name}` || word === `-${name}`);
  if (flag === undefined) {
    return new InputError(`the argument ${quote(name)} is one too many`, seeHelp);
  }
  const offered = optionNames.filter((option) => option.length > 1 && !IGNORED_FLAGS.has(`--${option}`));
  const meant = nearest(name, offered);
  const hint = meant === undefined ? seeHelp : `Did you mean "--${meant}"? ${seeHelp}`;
  return new InputError(`${flag} is not an option`, hint);
}

/** Puts a complaint from yargs as our own errors are put. Those of our own checks pass through. */
function reworded(complaint: string, command: string): string {
  const wordings: [RegExp, (...parts: string[]) => string][] = [
    [/^Missing required arguments?: (.*)/, (names): string => `"${command}" needs ${asFlags(names)}`],
    [/^Not enough non-option arguments: got 0, need at least 1/, (): string => `"${command}" needs an argument`],
    [/^Not enough non-option .* at least (\d+)/, (count): string => `"${command}" needs ${count} arguments`],
    [/^Not enough arguments following: (.*)/, (name): string => `--${name} needs a value`],
    [/^Implications failed:\s+(\S+) -> (\S+)/, (given, needed): string => `--${given} needs --${needed}`],
    [/^Arguments (\S+) and (\S+) are mutually/, (one, other): string => `--${one} cannot go with --${other}`],
    [
      /Argument: (\S+), Given: (.*), Choices: (.*)/,
      (name, given, choices): string => `--${name} must be one of ${choices.replaceAll('"', '')}, not ${given}`,
    ],
  ];
  for (const [pattern, word] of wordings) {
    const match = pattern.exec(complaint);
    if (match !== null) {
      return word(...match.slice(1));
    }
  }
  return complaint;
}

/** Adds a likely hint to a complaint from yargs. */
export function usageError(complaint: string, usage: Usage): InputError {
  const { words, commands } = usage;
  const command = commandOf(words);
  if (command === undefined) {
    return new InputError(complaint, `The commands are ${commands.join(', ')}. See "clustersim --help".`);
  }
  if (!commands.includes(command)) {
    const meant = closest(command.toLowerCase(), commands);
    return new InputError(`unknown command "${command}"`, `Did you mean "${meant}"? See "clustersim --help".`);
  }
  const seeHelp = `See "clustersim ${command} --help".`;
  const [unknown] = /^Unknown arguments?: (.*)/s.exec(complaint)?.[1]?.split(', ') ?? [];
  if (unknown !== undefined) {
    return unknownWord(unknown, usage, seeHelp);
  }
  return new InputError(reworded(complaint, command), seeHelp);
}
