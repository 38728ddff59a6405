import { simulationWith } from '../../../run/api/checked-simulation.js';
import { loadInvariants } from '../../../run/node/load-invariants.js';
import type { LoadedScenario } from '../../../scenario/node/load-scenario.js';
import type { RunResult } from '../../../verdict/result.js';
import type { RecordArguments } from '../../flags/options.js';
import { printNote } from '../../printing/terminal.js';
import { recordRun } from './record-run.js';

/** Runs a loaded scenario, and writes what was asked for. */
export async function simulate(
  { scenario, saved, notes }: Pick<LoadedScenario, 'scenario' | 'saved' | 'notes'>,
  files: RecordArguments,
  invariants?: string,
): Promise<RunResult> {
  for (const note of notes) {
    printNote(note);
  }
  return recordRun(
    simulationWith(scenario, invariants === undefined ? undefined : loadInvariants(invariants)),
    files,
    () => saved,
  );
}
