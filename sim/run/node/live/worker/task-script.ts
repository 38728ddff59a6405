import type { NamedFile, Program } from '../protocol.js';

const MAX_NAME_BYTES = 255;

function percentCoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}

/** A file's name in a task's folder. It is always one step of a path, and no two files share one. */
export function localName({ id, name }: NamedFile): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it replaces.
  const coded = name.replace(/^\.(?=\.?$)|[%/\u0000-\u001f]/g, percentCoded);
  return Buffer.byteLength(coded) > MAX_NAME_BYTES || /\p{Surrogate}/u.test(coded) ? `%file-${id}` : coded;
}

/** POSIX quoting, in which only the quote itself is special. */
function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function writeLine(output: NamedFile): string {
  const source = output.bytes === 0 ? ':' : `head -c ${Math.ceil(output.bytes)} /dev/zero`;
  return `${source} > ${quoted(`./${localName(output)}`)} || exit`;
}

function commandLines({ taskName, inputs, outputs }: Program, command: string, rank: number): string[] {
  const variables = {
    CLUSTERSIM_TASK: taskName,
    CLUSTERSIM_RANK: String(rank),
    CLUSTERSIM_INPUTS: inputs.map(localName).join('\n'),
    CLUSTERSIM_OUTPUTS: outputs.map(localName).join('\n'),
  };
  return [
    ...Object.entries(variables).map(([name, value]) => `export ${name}=${quoted(value)}`),
    `/bin/sh -c ${quoted(command)} || exit`,
  ];
}

/** The shell script of one attempt. Its first line enters its process group in `groupsFolder`. */
export function taskScript(program: Program, rank: number, groupsFolder: string): string {
  const { command, sleepUs, outputs, fails } = program;
  const sleepLines = sleepUs === 0 ? [] : [`sleep ${(sleepUs / 1e6).toFixed(6)} || exit`];
  const lines = [
    `true 2> /dev/null > ${quoted(groupsFolder)}/$$ || exit`,
    ...(command === undefined ? [...sleepLines, ...outputs.map(writeLine)] : commandLines(program, command, rank)),
    `exit ${fails ? 1 : 0}`,
  ];
  return `${lines.join('\n')}\n`;
}
