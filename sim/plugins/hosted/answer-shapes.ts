import { CLIENT } from '../../../src/protocol/ids.js';
import { isDataObject } from '../../input/data-document.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import { excerpt } from '../excerpt.js';
import type { Rule, Shape } from '../shapes.js';
import { AMOUNT, FLAG, isBelow, LABEL, listOf, oneOf, optional, REASON, TEXT, WHOLE } from '../shapes.js';
import { FILE, readShapedOutput, TASK, withoutNulls } from '../wire/output-shapes.js';
import { REPORTED_STATES } from '../wire/protocol.js';
import type { HostNames } from './host-names.js';
import type { ProgramOutput, Turn, TurnAnswer } from './protocol.js';

/** Functions are labels, and a large system has many. */
const MAX_LABELS = 4096;
const MAX_NAMES_OF_TYPES = 1024;

export interface OutputContext {
  readonly names: HostNames;
  readonly labels: Set<unknown>;
  readonly types: Set<unknown>;
}

function boundedLabel(noun: 'labels' | 'types', most: number): Rule<OutputContext> {
  return {
    expects: `${LABEL.expects}, and one of at most ${most} ${noun}`,
    holds: (value, context) =>
      context[noun].has(value) || (LABEL.holds(value, undefined) && context[noun].add(value).size <= most),
  };
}

const HOST: Rule<OutputContext> = {
  expects: 'the name of a host',
  holds: (value, { names }) => names.hostId(value) !== undefined,
};
const SERVER: Rule<OutputContext> = {
  expects: 'the name of a manager or a worker',
  holds: (value, { names }) => (names.hostId(value) ?? CLIENT) !== CLIENT,
};
const WORKER: Rule<OutputContext> = {
  expects: 'the name of a worker',
  holds: (value, { names }) => names.roleOf(value) === 'worker',
};
const A_MANAGER: Rule<OutputContext> = {
  expects: 'the name of a manager',
  holds: (value, { names }) => names.roleOf(value) === 'manager',
};
const ANYTHING: Rule = { expects: 'any data', holds: () => true };
const END: Rule = { expects: 'the number of a connection', holds: Number.isSafeInteger };
const NEW_END: Rule = { expects: 'a whole number above 0', holds: (value) => isBelow(value, Infinity) && value > 0 };
const COUNTED = boundedLabel('labels', MAX_LABELS);
const CONTENT = { type: boundedLabel('types', MAX_NAMES_OF_TYPES), data: ANYTHING, task: optional(TASK) };

const OUTPUT_SHAPES: Readonly<Record<ProgramOutput['kind'], Shape<OutputContext>>> = {
  send: { host: HOST, to: HOST, ...CONTENT },
  listen: { host: HOST, port: WHOLE },
  unlisten: { host: HOST, port: WHOLE },
  connect: { host: HOST, connection: NEW_END, to: HOST, port: WHOLE },
  write: { host: HOST, connection: END, delivered: optional(FLAG), ...CONTENT },
  close: { host: HOST, connection: END },
  'start-process': { host: WORKER, process: WHOLE, task: TASK },
  'kill-process': { host: WORKER, process: WHOLE },
  fetch: { host: SERVER, transfer: WHOLE, file: FILE, source: SERVER },
  'abort-fetch': { host: SERVER, transfer: WHOLE },
  'delete-file': { host: SERVER, file: FILE },
  append: { host: HOST, entry: ANYTHING },
  sync: { host: HOST },
  move: { host: HOST, task: TASK, to: oneOf(REPORTED_STATES), reason: optional(REASON), triesLeft: optional(WHOLE) },
  claim: { host: A_MANAGER, task: TASK, untilUs: optional(AMOUNT) },
  disclaim: { host: A_MANAGER, task: TASK },
  work: { host: A_MANAGER, label: COUNTED, steps: AMOUNT },
  size: { host: HOST, label: COUNTED, size: AMOUNT, cap: optional(AMOUNT) },
  gauge: { host: HOST, label: COUNTED, value: AMOUNT, limit: optional(AMOUNT) },
  exit: { host: SERVER, restartAfterUs: optional(AMOUNT) },
  refuse: { host: HOST, message: TEXT },
  error: { host: HOST, message: TEXT, place: optional(LABEL), traceback: optional(listOf(TEXT)) },
};

export function readProgramOutput(given: unknown, context: OutputContext): ProgramOutput {
  return readShapedOutput(given, OUTPUT_SHAPES, context) as ProgramOutput;
}

export function readTurnAnswer(given: unknown, { nowUs, untilUs }: Turn): TurnAnswer {
  const answer = withoutNulls(given);
  const wrong = (problem: string): SchedulerFault =>
    new SchedulerFault(`its answer ${excerpt(given)} is wrong: ${problem}`);
  if (!isDataObject(answer) || !Array.isArray(answer.outputs)) {
    throw wrong('it must have a list of "outputs"');
  }
  const reachedUs = answer.nowUs ?? nowUs;
  if (reachedUs !== nowUs && !(isBelow(reachedUs, untilUs) && reachedUs > nowUs)) {
    throw wrong(`"nowUs" must be a whole number from ${nowUs}, and before ${untilUs}`);
  }
  if (answer.wakeUs !== undefined && !(isBelow(answer.wakeUs, Infinity) && answer.wakeUs >= (reachedUs as number))) {
    throw wrong('"wakeUs" must be a whole number that is not in the past');
  }
  const isEarlier = (moment: unknown): boolean =>
    isDataObject(moment) &&
    Array.isArray(moment.outputs) &&
    isBelow(moment.nowUs, (reachedUs as number) + 1) &&
    moment.nowUs >= nowUs;
  if (answer.earlier !== undefined && !(Array.isArray(answer.earlier) && answer.earlier.every(isEarlier))) {
    throw wrong('"earlier" must be a list of { nowUs, outputs }, at times within the turn');
  }
  return answer as unknown as TurnAnswer;
}
