import { closest } from 'fastest-levenshtein';
import type { Arguments, Argv } from 'yargs';
import { InputError } from '../../input/input-error.js';
import { nearest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';

/** yargs makes a list of any other value only if it is given twice. */
const LISTS: readonly string[] = ['_', '--', 'set', 'sbatch', 'vary', 'metric', 'goal', 'dirs', 'logs'];
const POSITIONALS: readonly string[] = ['scenario', 'dir', 'dirs', 'log', 'logs', 'a', 'b'];

/** yargs' own messages name a flag without its dashes. */
const MESSAGES: Readonly<Record<string, string | { one: string; other: string }>> = {
  'Argument unexpected for: %s': '--%s takes no value',
  'Arguments %s and %s are mutually exclusive': '--%s cannot go with --%s',
  'Argument: %s, Given: %s, Choices: %s': '--%s is %s, and must be one of %s',
  'Invalid values:': 'a value is not among the choices',
  'Missing required argument: %s': { one: '--%s is required', other: 'these options are required: %s' },
  'Not enough arguments following: %s': '--%s needs a value',
  'Not enough non-option arguments: got %s, need at least %s': {
    one: 'too few arguments: got %s, need %s',
    other: 'too few arguments: got %s, need %s',
  },
};

/** The value of `--sbatch` starts with a dash, which yargs would take for a flag of ours unless an `=` comes before. */
export function joinSbatchValues(words: readonly string[]): string[] {
  const joined: string[] = [];
  for (const word of words) {
    joined.push(joined.at(-1) === '--sbatch' ? `${joined.pop()}=${word}` : word);
  }
  return joined;
}

/** What yargs would mishandle, mostly by losing a value without a word. */
function refuseMishandled(given: Arguments, words: readonly string[]): void {
  const repeated = Object.keys(given).find((name) => Array.isArray(given[name]) && !LISTS.includes(name));
  if (repeated !== undefined) {
    throw new InputError(`--${repeated} is given more than once`, 'Keep one of them.');
  }
  const named = POSITIONALS.find((name) => words.some((word) => `${word}=`.startsWith(`--${name}=`)));
  if (named !== undefined) {
    const hint = 'Put the scenario, the log or the folder straight after the command.';
    throw new InputError(`--${named} is not an option`, hint);
  }
  // yargs' validation throws on a flag such as `--constructor`.
  const inherited = Object.keys(given).find((name) => name in Object.prototype);
  if (inherited !== undefined) {
    throw new InputError(`--${inherited} is not an option`, 'Leave it out.');
  }
  if (words.includes('-') && !Object.values(given).flat().includes('-')) {
    throw new InputError(`"${given._[0]}" takes paths, and not "-"`, 'It cannot read standard input.');
  }
}

/** Does what yargs' `strict` does, and also says what may have been meant. */
function refuseUnknownWords(given: Arguments, commands: string[], options: string[], seeHelp: string): true {
  const { _: words, $0: _program, ...flags } = given;
  const [command = '', extra] = words.map(String);
  if (!commands.includes(command)) {
    const meant = closest(command.toLowerCase(), commands);
    throw new InputError(`unknown command ${quote(command)}`, `Did you mean "${meant}"? ${seeHelp}`);
  }
  const unknown = Object.keys(flags).find((name) => !options.includes(name));
  if (unknown !== undefined) {
    const offered = options.filter((name) => name.length > 1 && !POSITIONALS.includes(name));
    const meant = nearest(unknown, offered);
    const hint = meant === undefined ? seeHelp : `Did you mean "--${meant}"? ${seeHelp}`;
    throw new InputError(`${unknown.length > 1 ? '--' : '-'}${unknown} is not an option`, hint);
  }
  if (extra !== undefined) {
    throw new InputError(`the argument ${quote(extra)} is one too many`, seeHelp);
  }
  return true;
}

/** Makes each misuse of the command line an `InputError` with a hint. */
export function withUsageErrors<Given>(parser: Argv<Given>, words: readonly string[], commands: string[]): Argv<Given> {
  const command = words.find((word) => commands.includes(word));
  const seeHelp = `See "clustersim ${command === undefined ? '' : `${command} `}--help".`;
  return parser
    .locale('en')
    .updateStrings(MESSAGES as Record<string, string>)
    .demandCommand(1, `give one of the commands ${commands.join(', ')}`)
    .middleware((given) => refuseMishandled(given, words), true)
    .check((given, { key: options = {} }) => {
      const isAnswered = Boolean(given.help || given.version) || given._.length === 0;
      return isAnswered || refuseUnknownWords(given, commands, Object.keys(options), seeHelp);
    })
    .fail((message: string | null, error: Error | undefined) => {
      throw error instanceof InputError || message === null ? error : new InputError(message, seeHelp);
    });
}
