import type { CommandModule } from 'yargs';
import { InputError } from '../../input/input-error.js';
import { counted } from '../../input/text/quantities.js';
import { table } from '../../input/text/text-layout.js';
import type { Scenario } from '../../scenario/scenario.js';
import { exampleLines } from '../flags/examples.js';
import { type CommonArguments, type ScenarioArguments, withScenario } from '../flags/options.js';
import { printJson, printLines, printNote } from '../printing/terminal.js';

interface CheckedVariant {
  readonly variant: string | null;
  readonly tasks: number;
  readonly files: number;
  readonly workers: number;
  readonly faults: number;
  readonly expectedVerdict: string;
}

function summarize({ variant, workload, cluster, faults, expect }: Scenario): CheckedVariant {
  return {
    variant: variant ?? null,
    tasks: workload.taskCount,
    files: workload.files.length,
    workers: cluster.workers.length,
    faults: faults.length,
    expectedVerdict: expect.verdict,
  };
}

function rowOf({ variant, tasks, files, workers, faults, expectedVerdict }: CheckedVariant): string[] {
  const sizes = [counted(tasks, 'task'), counted(files, 'file'), counted(workers, 'worker'), counted(faults, 'fault')];
  return [variant ?? '(no variant)', `${sizes.join(', ')}; expects ${expectedVerdict}`];
}

function inVariant(error: unknown, variant: string): unknown {
  if (!(error instanceof InputError)) {
    return error;
  }
  return new InputError(`in variant "${variant}": ${error.problem}`, error.hint, error.location);
}

async function validate({ json, ...request }: ScenarioArguments): Promise<void> {
  const { scenario, variant } = request;
  const { openRequest } = await import('../../run/node/scenario-request.js');
  const opened = openRequest(request);
  const first = opened.load();
  const checked = [summarize(first.scenario)];
  const notes = new Set(first.notes);
  const others = variant === undefined ? first.variants.filter((name) => name !== first.scenario.variant) : [];
  for (const other of others) {
    try {
      const loaded = opened.load({ variant: other });
      checked.push(summarize(loaded.scenario));
      for (const note of loaded.notes) {
        notes.add(note);
      }
    } catch (error) {
      throw inVariant(error, other);
    }
  }
  for (const note of notes) {
    printNote(note);
  }
  if (json) {
    printJson({ valid: true, name: first.scenario.name, variants: checked });
  } else {
    printLines([`${scenario} is valid`, ...table(checked.map(rowOf), '  ')]);
  }
}

const EXAMPLES = exampleLines(['Check a bundled example', 'validate crash']);

export const validateCommand: CommandModule<CommonArguments, ScenarioArguments> = {
  command: 'validate <scenario>',
  describe: 'Check a scenario and all its variants without running them',
  builder: (yargs) => withScenario(yargs).example(EXAMPLES),
  handler: validate,
};
