import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import type { ManagerInput, ManagerMachine, ManagerOutput } from '../../../../src/protocol/manager-io.js';
import { randomStream } from '../../../engine/random.js';
import { InputError } from '../../../input/input-error.js';
import type { ConnectedParts } from '../../../plugins/connect-parts.js';
import { connectParts } from '../../../plugins/connect-parts.js';
import { describeSchedulerError } from '../../../scenario/part-error.js';
import type { Scenario } from '../../../scenario/scenario.js';
import { VERSION } from '../../../version.js';
import { loadForTest, type SimulateOptions } from '../../api/node/simulate.js';
import { RUN_FILES } from '../folder/file-names.js';
import { readSummary } from '../folder/read-summary.js';
import { callOrHang } from './call-or-hang.js';
import { type RecordedStep, readRecording } from './read-recording.js';
import { buildManager, encodeLine, type StepAction } from './recording.js';

interface ReplayedStep {
  readonly atUs: number;
  readonly input: ManagerInput;
  /** What the manager says now. */
  readonly outputs: readonly ManagerOutput[];
}

export interface ReplayLiveOptions
  extends Pick<SimulateOptions, 'set' | 'scheduler' | 'schedulerCommand' | 'schedulerTimeoutMs'> {
  /** Called after each step, up to and with the first that differs. */
  readonly onStep?: (step: ReplayedStep) => void;
}

/** The first thing that the manager does otherwise. A side is null where it does nothing more in that step. */
interface LiveDifference {
  /** In `manager.jsonl`. */
  readonly line: number;
  readonly atUs: number;
  /** Null while the manager is being built. */
  readonly input: ManagerInput | null;
  readonly recorded: StepAction | null;
  readonly replayed: StepAction | null;
}

/** What `replay --json` prints for a live run. */
export interface LiveReplay {
  readonly same: boolean;
  readonly sameVersion: boolean;
  /** How many were replayed, and how many outputs were equal. */
  readonly inputs: number;
  readonly outputs: number;
  readonly difference: LiveDifference | null;
  /** What the manager threw in the replay, whether or not it did so live. */
  readonly error: string | null;
}

/** A new manager that is given the recorded times and draws in place of a clock and a random stream. */
class ReplayedManager {
  error: string | null = null;
  private machine: ManagerMachine | undefined = undefined;
  private draws: number[] = [];
  private actions: StepAction[] = [];

  private readonly parts: ConnectedParts;

  constructor(private readonly scenario: Scenario) {
    this.parts = connectParts(scenario);
  }

  perform({ input, atUs, actions }: RecordedStep): StepAction[] {
    const { scheduler, workload, seed } = this.scenario;
    const { seams, calls } = this.parts;
    this.draws = actions.flatMap((action) => ('draw' in action ? action.draw : [])).reverse();
    this.actions = [];
    try {
      if (input === undefined) {
        const unrecorded = randomStream(seed, 'manager');
        const random = (): number => this.noteDraw(this.draws.pop() ?? unrecorded());
        const setup = { settings: scheduler, firstOwnTask: workload.taskCount, random };
        this.machine = callOrHang(calls, () => buildManager(setup, seams));
      } else {
        for (const output of callOrHang(calls, () => this.machine?.step(input, atUs) ?? [])) {
          this.actions.push({ output });
        }
      }
    } catch (error) {
      if (error instanceof InputError) {
        throw error;
      }
      this.error = describeSchedulerError(error);
      this.actions.push({ threw: true });
    }
    return this.actions;
  }

  close(): void {
    this.machine?.close?.();
  }

  private noteDraw(draw: number): number {
    this.actions.push({ draw });
    return draw;
  }
}

/** Compares as the recording would hold it, where the order of keys and those left undefined do not count. */
function isSameAction(recorded: StepAction | undefined, replayed: StepAction | undefined): boolean {
  return replayed !== undefined && isDeepStrictEqual(recorded, JSON.parse(encodeLine(replayed)));
}

function firstDifference(
  { line, atUs, input, actions }: RecordedStep,
  replayed: readonly StepAction[],
): LiveDifference | null {
  for (let index = 0; index < Math.max(actions.length, replayed.length); index++) {
    if (!isSameAction(actions[index], replayed[index])) {
      const sides = { recorded: actions[index] ?? null, replayed: replayed[index] ?? null };
      return { line: index < actions.length ? line + 1 + index : line, atUs, input: input ?? null, ...sides };
    }
  }
  return null;
}

/** Feeds a live run's recorded inputs to the manager, with no clock or process, and compares what it does. */
export function replayLive(folder: string | { readonly href: string }, options: ReplayLiveOptions = {}): LiveReplay {
  const path = typeof folder === 'string' ? folder : fileURLToPath(folder.href);
  const { onStep, ...flags } = options;
  const sameVersion = readSummary(path).version === VERSION;
  const manager = new ReplayedManager(loadForTest(join(path, RUN_FILES.scenario), flags).scenario);
  let difference: LiveDifference | null = null;
  let inputs = 0;
  let outputs = 0;
  try {
    for (const step of readRecording(path)) {
      const actions = manager.perform(step);
      const given = actions.flatMap((action) => ('output' in action ? action.output : []));
      if (step.input !== undefined) {
        inputs += 1;
        onStep?.({ atUs: step.atUs, input: step.input, outputs: given });
      }
      difference = firstDifference(step, actions);
      if (difference !== null) {
        break;
      }
      outputs += given.length;
    }
  } finally {
    manager.close();
  }
  return { same: difference === null, sameVersion, inputs, outputs, difference, error: manager.error };
}
