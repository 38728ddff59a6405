import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ManagerInput } from '../../../../src/protocol/manager-io.js';
import type { TaskSpec } from '../../../../src/protocol/task.js';
import { type DataObject, isDataObject } from '../../../input/data-document.js';
import { InputError, type InputLocation } from '../../../input/input-error.js';
import { openLines } from '../../../input/node/open-lines.js';
import { refuseNewerFormat } from '../../../input/node/stored-json.js';
import { RUN_FILES } from '../folder/file-names.js';
import { RECORDING_FORMAT_VERSION, type StepAction } from './recording.js';

const RUN_AGAIN = 'Make one with "clustersim live SCENARIO --out DIR".';

export interface RecordedStep {
  /** Of its input. Its actions are on the lines that follow. */
  readonly line: number;
  readonly atUs: number;
  /** Undefined for the first step, in which the manager is built. */
  readonly input: ManagerInput | undefined;
  readonly actions: StepAction[];
}

function damaged(problem: string, location: InputLocation): InputError {
  return new InputError(`damaged recording: ${problem}`, RUN_AGAIN, location);
}

function parseLine(text: string, location: InputLocation): DataObject {
  try {
    const value: unknown = JSON.parse(text);
    return isDataObject(value) ? value : {};
  } catch {
    throw damaged('this line is not JSON', location);
  }
}

/** A spec is written in full where it is first submitted, and by its number after that. */
function withSpec(input: DataObject, specs: TaskSpec[], location: InputLocation): ManagerInput {
  if (input.kind === 'submit' && isDataObject(input.spec)) {
    specs.push(input.spec as unknown as TaskSpec);
  } else if (input.kind === 'submit') {
    const spec = typeof input.spec === 'number' ? specs[input.spec] : undefined;
    if (spec === undefined) {
      throw damaged('this submit has no spec', location);
    }
    return { ...input, spec } as ManagerInput;
  }
  return input as unknown as ManagerInput;
}

function* stepsIn(lines: Iterable<string>, file: string): Generator<RecordedStep> {
  const specs: TaskSpec[] = [];
  let step: RecordedStep = { line: 1, atUs: 0, input: undefined, actions: [] };
  let line = 0;
  for (const text of lines) {
    const location = { file, line: ++line };
    const entry = parseLine(text, location);
    if (line === 1) {
      refuseNewerFormat(entry, RECORDING_FORMAT_VERSION, file);
      if (entry.formatVersion !== RECORDING_FORMAT_VERSION) {
        throw damaged('it does not start with its "formatVersion"', location);
      }
    } else if (typeof entry.draw === 'number' || isDataObject(entry.output) || entry.threw === true) {
      step.actions.push(entry as StepAction);
    } else if (entry.end === true) {
      yield step;
      return;
    } else if (isDataObject(entry.input) && typeof entry.atUs === 'number' && entry.atUs >= step.atUs) {
      yield step;
      step = { line, atUs: entry.atUs, input: withSpec(entry.input, specs, location), actions: [] };
    } else {
      throw damaged('this line is neither an input in order of time, a draw nor an output', location);
    }
  }
  throw damaged('it is cut short', { file });
}

/** Streams the steps of a live run's manager. */
export function* readRecording(folder: string): Generator<RecordedStep> {
  const file = join(folder, RUN_FILES.recording);
  if (!existsSync(file)) {
    throw new InputError(`there is no ${RUN_FILES.recording}, the recording of a live run`, RUN_AGAIN, {
      file: folder,
    });
  }
  const text = openLines(file);
  try {
    yield* stepsIn(text.lines(), file);
  } finally {
    text.close();
  }
}
