import { join } from 'node:path';
import { wrap } from '../input/text/text-layout.js';
import { describeBatchRates, describeTasks, formatSeconds } from '../run/output/run-report.js';
import { loadScenario } from '../scenario/node/load-scenario.js';
import type { RunResult } from '../verdict/result.js';
import { simulate } from './commands/run/simulate.js';
import { runProgram, setOutcome } from './exit-status.js';
import { explainCommandLine, printLines } from './printing/terminal.js';

const CASES: readonly string[] = ['stuck-task-loop', 'throughput-decay'];
const RUNS_FOLDER = join('results', 'runs');
const EVIDENCE_SHOWN = 3;
const INDENT = ' '.repeat(10);

function folderOf(name: string, variant: string | null): string {
  return join(RUNS_FOLDER, `${name}-${variant}`);
}

function resultLines(result: RunResult): string[] {
  const outcome = `${result.verdict}: ${describeTasks(result)}, in ${formatSeconds(result.makespanSeconds)}`;
  const lines = wrap(outcome, `  ${result.variant}`.padEnd(INDENT.length));
  if (result.batches.length > 0) {
    lines.push(...wrap(`By batch: ${describeBatchRates(result)}`, INDENT));
  }
  for (const { message, evidence } of result.findings.slice(0, 1)) {
    lines.push(...wrap(message, INDENT));
    lines.push(...evidence.slice(0, EVIDENCE_SHOWN).flatMap((fact) => wrap(fact, `${INDENT}- `)));
  }
  return [...lines, ...result.expectation.problems.flatMap((problem) => wrap(`Not as expected: ${problem}`, INDENT))];
}

async function showCase(name: string): Promise<RunResult[]> {
  const results: RunResult[] = [];
  for (const variant of ['faulty', 'fixed']) {
    const loaded = loadScenario(name, { variant });
    if (results.length === 0) {
      printLines(wrap(`${name}: ${loaded.description}`));
    }
    const result = await simulate(loaded, { out: folderOf(name, variant) });
    printLines(resultLines(result));
    results.push(result);
  }
  printLines(['']);
  return results;
}

async function demo(): Promise<void> {
  const results: RunResult[] = [];
  for (const name of CASES) {
    results.push(...(await showCase(name)));
  }
  const suggestions = results.flatMap(({ name, variant, findings }) => {
    const task = findings[0]?.tasks[0];
    return task === undefined ? [] : [`Next: ${explainCommandLine(folderOf(name, variant), task)}`];
  });
  printLines([
    `Traces, tables and charts (timeline.svg, throughput.svg) are in ${RUNS_FOLDER}`,
    ...suggestions.slice(0, 1),
  ]);
  setOutcome(results.every((result) => result.expectation.met));
}

await runProgram(demo);
