/** With its indent and a backslash, a line then fits 80 columns. */
const LONGEST_LINE = 74;

/** What it shows, then the commands. In an empty folder they work as they stand. */
type Example = readonly [purpose: string, ...commands: string[]];

/** yargs would wrap a long command anywhere, and it could not be pasted. */
function shellLines(command: string): string[] {
  const [opening, ...flags] = command.split(/ (?=--)/);
  const lines: string[] = [];
  let line = `clustersim ${opening}`;
  for (const flag of flags) {
    if (`${line} ${flag}`.length > LONGEST_LINE) {
      lines.push(`${line} \\`);
      line = flag;
    } else {
      line += ` ${flag}`;
    }
  }
  return [...lines, line];
}

/** In the form that yargs takes, with no second column. */
export function exampleLines(...examples: Example[]): [string][] {
  const lines = examples.flatMap(([purpose, ...commands]) => [`# ${purpose}`, ...commands.flatMap(shellLines)]);
  return lines.map((line) => [line]);
}
