import { Simulation } from '../../../run/simulation.js';
import type { LoadedScenario } from '../../../scenario/node/load-scenario.js';
import type { RunResult } from '../../../verdict/result.js';
import type { RecordArguments } from '../../flags/options.js';
import { printNote } from '../../printing/terminal.js';
import { recordRun } from './record-run.js';

/** Runs a loaded scenario, and writes what was asked for. */
export async function simulate({ scenario, saved, notes }: LoadedScenario, files: RecordArguments): Promise<RunResult> {
  for (const note of notes) {
    printNote(note);
  }
  return recordRun(new Simulation(scenario), files, () => saved);
}
