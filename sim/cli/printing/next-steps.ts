import type { RunResult } from '../../verdict/result.js';
import { explainCommandLine } from './terminal.js';

/** The closing lines of a report: where the files are, or how to get them, and what to look at first. */
export function nextSteps(result: RunResult, folder: string | undefined, firstTask: string | undefined): string[] {
  const suspect = result.findings.flatMap((finding) => finding.tasks)[0];
  const task = suspect ?? firstTask;
  if (folder === undefined) {
    const hint = 'Add --out DIR to keep the trace, tables and charts';
    return suspect === undefined ? [`${hint}.`] : [`${hint}. Then try:`, `  ${explainCommandLine('DIR', suspect)}`];
  }
  const place = `The trace, tables and charts are in ${folder}`;
  return task === undefined ? [place] : [place, `Next: ${explainCommandLine(folder, task)}`];
}
