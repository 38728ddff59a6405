import { Manager, type ManagerSetup } from '../../../../src/manager/manager.js';
import type { HeldSize } from '../../../../src/protocol/machine.js';
import type { ManagerInput, ManagerMachine, ManagerOutput } from '../../../../src/protocol/manager-io.js';
import type { TaskSpec } from '../../../../src/protocol/task.js';
import { buildSeam } from '../../../../src/seams/context.js';
import type { OutputFile } from '../../../input/node/output-file.js';
import type { Seams } from '../../../scenario/part.js';
import { VERSION } from '../../../version.js';

export const RECORDING_FORMAT_VERSION = 1;

const FLUSH_CHARACTERS = 1 << 16;
/** JSON reads this number as Infinity, which it cannot write. */
const INFINITY = '1e999';

/** What one step did: it drew a random number, gave an output, or threw. */
export type StepAction = { readonly draw: number } | { readonly output: ManagerOutput } | { readonly threw: true };

export function encodeLine(value: object): string {
  const text = JSON.stringify(value, (_key, item: unknown) => (item === Infinity ? { $infinity: 1 } : item));
  // Inside a string the quotes would be escaped, so this matches no text of a user's.
  return text.replaceAll('{"$infinity":1}', INFINITY);
}

export function buildManager(setup: ManagerSetup, seams: Seams): ManagerMachine {
  return buildSeam(seams.manager, setup, () => new Manager(setup, seams));
}

/** Writes `manager.jsonl`: each input of the manager with its time, and then its draws and outputs, a line each. */
export class Recorder {
  private file: OutputFile | undefined = undefined;
  private unwritten: string = '';
  /** Queues group the tasks that share one spec object, so a replay must share the same ones. */
  private readonly specNumbers: Map<TaskSpec, number> = new Map();
  private isInStep: boolean = false;

  /** Without a file, nothing is kept. */
  begin(file: OutputFile | undefined): void {
    this.file = file;
    this.write({ formatVersion: RECORDING_FORMAT_VERSION, version: VERSION });
  }

  wrap(setup: ManagerSetup, seams: Seams): ManagerMachine {
    const random = (): number => {
      const draw = setup.random();
      this.write({ draw });
      return draw;
    };
    const machine = this.watch(() => buildManager({ ...setup, random }, seams));
    return {
      step: (input, nowUs): readonly ManagerOutput[] => {
        this.writeInput(input, nowUs);
        const outputs = this.watch(() => machine.step(input, nowUs));
        for (const output of outputs) {
          this.write({ output });
        }
        return outputs;
      },
      sizes: (): readonly HeldSize[] => machine.sizes?.() ?? [],
      close: (): void => machine.close?.(),
    };
  }

  /** A step that threw or hung is the last, since it ends the run. */
  end(): void {
    if (this.isInStep) {
      this.write({ threw: true });
    }
    this.write({ end: true });
    this.flush();
  }

  private watch<Result>(action: () => Result): Result {
    this.isInStep = true;
    const result = action();
    this.isInStep = false;
    return result;
  }

  private writeInput(input: ManagerInput, atUs: number): void {
    if (input.kind !== 'submit') {
      this.write({ atUs, input });
      return;
    }
    const known = this.specNumbers.get(input.spec);
    if (known === undefined) {
      this.specNumbers.set(input.spec, this.specNumbers.size);
    }
    this.write({ atUs, input: { ...input, spec: known ?? input.spec } });
  }

  private write(line: object): void {
    if (this.file !== undefined) {
      this.unwritten += `${encodeLine(line)}\n`;
    }
    if (this.unwritten.length >= FLUSH_CHARACTERS) {
      this.flush();
    }
  }

  private flush(): void {
    this.file?.write(this.unwritten);
    this.unwritten = '';
  }
}
