import { escapeControls } from '../../input/quote.js';
import { jsonDocument, shellQuote } from '../../input/text/escapes.js';
import { type RecordArguments, STANDARD_OUTPUT } from '../flags/options.js';

function asText(lines: readonly string[]): string {
  return lines.map((line) => `${escapeControls(line)}\n`).join('');
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(asText(lines));
}

/** Where the trace takes standard output, the report makes way. */
export function printReport(lines: readonly string[], { trace }: RecordArguments): void {
  (trace === STANDARD_OUTPUT ? process.stderr : process.stdout).write(asText(lines));
}

export function printJson(document: unknown): void {
  process.stdout.write(jsonDocument(document));
}

export function printError(message: string): void {
  process.stderr.write(asText(message.split('\n')));
}

export function printNote(note: string): void {
  printError(`note: ${note}`);
}

/** A command that the user can paste. When npm started us, the bin may not be on their own PATH. */
export function commandLine(words: readonly string[]): string {
  const program = process.env.npm_command === undefined ? 'clustersim' : 'npx clustersim';
  return [program, ...words.map(shellQuote)].join(' ');
}

export function explainCommandLine(folder: string, task: string): string {
  const taskWords = task.startsWith('-') ? [`--task=${task}`] : ['--task', task];
  return commandLine(['explain', folder.startsWith('-') ? `./${folder}` : folder, ...taskWords]);
}
