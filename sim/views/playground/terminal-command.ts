import { escapeControls } from '../../input/quote.js';
import { shellQuote } from '../../input/text/escapes.js';
import type { RunSpec } from './catalog.js';

/** A value that starts with a dash would be taken for a flag. */
function flag(name: string, value: string | number | undefined): string[] {
  if (value === undefined) {
    return [];
  }
  return String(value).startsWith('-') ? [`--${name}=${value}`] : [`--${name}`, String(value)];
}

/** For a POSIX shell. It needs no file: a scenario that the command line does not know by name goes with it. */
export function terminalCommand({ name, text, variant, seed, set = [], isKnownByName }: RunSpec): string {
  const flags = [...flag('variant', variant), ...flag('seed', seed), ...set.flatMap((change) => flag('set', change))];
  const command = ['npx', 'clustersim', 'run', isKnownByName ? name : '-', ...flags].map(shellQuote).join(' ');
  if (isKnownByName) {
    return command;
  }
  const lines = text.replace(/\n$/, '').split('\n');
  // A terminal would act on a tab or an escape that is pasted into it.
  if (lines.some((line) => escapeControls(line) !== line)) {
    return `printf %s ${shellQuote(text)} | ${command}`;
  }
  let end = 'END';
  while (lines.includes(end)) {
    end += '_';
  }
  return [`${command} <<'${end}'`, ...lines, end].join('\n');
}
