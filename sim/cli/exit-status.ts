import { InputError } from '../input/input-error.js';
import { guardHeap } from '../input/node/heap-guard.js';
import { errorCode } from '../input/node/system-error.js';
import { blamePart } from '../plugins/node/stray-errors.js';
import { loadedPartPaths } from '../scenario/node/load-part.js';
import { VERSION } from '../version.js';
import { printError } from './printing/terminal.js';

const LINGER_MS = 500;

export enum ExitStatus {
  AsExpected,
  NotAsExpected,
  BadInput,
  Defect,
}

export function setOutcome(isAsExpected: boolean): void {
  process.exitCode = isAsExpected ? ExitStatus.AsExpected : ExitStatus.NotAsExpected;
}

function reportFailure(thrown: unknown): void {
  const error = blamePart(thrown);
  if (error instanceof InputError) {
    printError(`error: ${error.message}`);
    process.exitCode = ExitStatus.BadInput;
    return;
  }
  printError(`This is a defect in clustersim ${VERSION}, not in your input. Please report it with what follows.`);
  printError(error instanceof Error ? (error.stack ?? error.message) : String(error));
  process.exitCode = ExitStatus.Defect;
}

/** A reader that has left, as `head` does, has all that it wants. */
function outputFailed(error: Error): void {
  if (errorCode(error) !== 'EPIPE') {
    reportFailure(new InputError(`cannot write to standard output: ${error.message}`));
    process.exit();
  }
}

/** Runs a program, and turns whatever goes wrong into a message and an exit status. */
export async function runProgram(program: () => Promise<void>): Promise<void> {
  guardHeap({ ownsProcess: true });
  process.stdout.on('error', outputFailed);
  // With standard error gone there is nowhere left to complain.
  process.stderr.on('error', () => undefined);
  process.on('uncaughtException', (error) => {
    reportFailure(error);
    process.exit();
  });
  try {
    await program();
  } catch (error) {
    reportFailure(error);
  }
  if (loadedPartPaths.size > 0) {
    // A part may have left a real timer or a socket, which would keep the process alive.
    process.stdout.write('', () => setTimeout(() => process.exit(), LINGER_MS).unref());
  }
}
