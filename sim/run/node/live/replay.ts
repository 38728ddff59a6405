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
import { buildManager, type Deed, encodeLine } from './recording.js';

export interface ReplayedStep {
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
export interface LiveDifference {
  /** In `manager.jsonl`. */
  readonly line: number;
  readonly atUs: number;
  /** Null while the manager is being built. */
  readonly input: ManagerInput | null;
  readonly recorded: Deed | null;
  readonly replayed: Deed | null;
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
class Understudy {
  error: string | null = null;
  private machine: ManagerMachine | undefined = undefined;
  private draws: number[] = [];
  private deeds: Deed[] = [];

  private readonly parts: ConnectedParts;

  constructor(private readonly scenario: Scenario) {
    this.parts = connectParts(scenario);
  }

  perform({ input, atUs, deeds }: RecordedStep): Deed[] {
    const { scheduler, workload, seed } = this.scenario;
    const { seams, calls } = this.parts;
    this.draws = deeds.flatMap((deed) => ('draw' in deed ? deed.draw : [])).reverse();
    this.deeds = [];
    try {
      if (input === undefined) {
        const unrecorded = randomStream(seed, 'manager');
        const random = (): number => this.noteDraw(this.draws.pop() ?? unrecorded());
        const setup = { settings: scheduler, firstOwnTask: workload.taskCount, random };
        this.machine = callOrHang(calls, () => buildManager(setup, seams));
      } else {
        for (const output of callOrHang(calls, () => this.machine?.step(input, atUs) ?? [])) {
          this.deeds.push({ output });
        }
      }
    } catch (error) {
      if (error instanceof InputError) {
        throw error;
      }
      this.error = describeSchedulerError(error);
      this.deeds.push({ threw: true });
    }
    return this.deeds;
  }

  close(): void {
    this.machine?.close?.();
  }

  private noteDraw(draw: number): number {
    this.deeds.push({ draw });
    return draw;
  }
}

/** Compares as the recording would hold it, where the order of keys and those left undefined do not count. */
function isSameDeed(recorded: Deed | undefined, replayed: Deed | undefined): boolean {
  return replayed !== undefined && isDeepStrictEqual(recorded, JSON.parse(encodeLine(replayed)));
}

function firstDifference({ line, atUs, input, deeds }: RecordedStep, replayed: readonly Deed[]): LiveDifference | null {
  for (let index = 0; index < Math.max(deeds.length, replayed.length); index++) {
    if (!isSameDeed(deeds[index], replayed[index])) {
      const sides = { recorded: deeds[index] ?? null, replayed: replayed[index] ?? null };
      return { line: index < deeds.length ? line + 1 + index : line, atUs, input: input ?? null, ...sides };
    }
  }
  return null;
}

/** Feeds a live run's recorded inputs to the manager, with no clock or process, and compares what it does. */
export function replayLive(folder: string | { readonly href: string }, options: ReplayLiveOptions = {}): LiveReplay {
  const path = typeof folder === 'string' ? folder : fileURLToPath(folder.href);
  const { onStep, ...flags } = options;
  const sameVersion = readSummary(path).version === VERSION;
  const manager = new Understudy(loadForTest(join(path, RUN_FILES.scenario), flags).scenario);
  let difference: LiveDifference | null = null;
  let inputs = 0;
  let outputs = 0;
  try {
    for (const step of readRecording(path)) {
      const deeds = manager.perform(step);
      const given = deeds.flatMap((deed) => ('output' in deed ? deed.output : []));
      if (step.input !== undefined) {
        inputs += 1;
        onStep?.({ atUs: step.atUs, input: step.input, outputs: given });
      }
      difference = firstDifference(step, deeds);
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
