import { type Comparison, holds } from '../../input/comparison.js';
import { type FigureUnit, parseComparison } from '../../input/comparison-text.js';
import type { InputLocation } from '../../input/input-error.js';
import { InputError } from '../../input/input-error.js';
import { printable, quote } from '../../input/quote.js';
import { WAIT_METRICS } from '../sweep/row.js';
import { checkMetric } from '../sweep/view.js';
import { groupMetricName, splitGroupMetric } from './group.js';

const GOAL = /^([^<>=!]*)([<>=!].*)$/s;
const LONGEST_SHOWN = 120;
const OPERATOR_WORDS: Readonly<Record<Comparison['operator'], string>> = {
  '<': 'below',
  '<=': 'at most',
  '>': 'above',
  '>=': 'at least',
  '==': 'exactly',
  '!=': 'other than',
};

/** A bound on one metric's mean over the seeds. */
export interface Goal extends Comparison {
  /** As the user wrote it. */
  readonly text: string;
  readonly metric: string;
  readonly value: number;
}

export function unitOf(metric: string): FigureUnit {
  if (metric.endsWith('Seconds')) {
    return 'seconds';
  }
  return metric.endsWith('Bytes') ? 'bytes' : 'number';
}

/** No figure meets no goal. */
export function meets(goal: Goal, figure: number | null): boolean {
  return figure !== null && holds(goal, figure);
}

/** 1 if a larger figure is further from meeting the goal, -1 if a smaller one is, and 0 if it has no direction. */
export function worseSign({ operator }: Goal): number {
  return Number(operator.startsWith('<')) - Number(operator.startsWith('>'));
}

/** Such as "at most 3h", with the amount as the user wrote it. */
export function describeBound({ text, operator }: Goal): string {
  return `${OPERATOR_WORDS[operator]} ${text.replace(/^[^<>=!]*[<>=!]+\s*/, '')}`;
}

function readBound(metric: string, bound: string): Pick<Goal, 'operator' | 'value'> {
  if (/^=[^<>=!]/.test(bound)) {
    const hint =
      'Write <= for at most, >= for at least, or == for exactly. Quote the goal, or the shell takes the < or >.';
    throw new InputError('"=" does not say which side of the bound is good', hint);
  }
  const isShare = /utilization$/i.test(metric);
  const isPercent = isShare && bound.endsWith('%');
  const { operator, value } = parseComparison(isPercent ? bound.slice(0, -1) : bound, unitOf(metric));
  const figure = Number(value) / (isPercent ? 100 : 1);
  if (isShare && figure > 1) {
    throw new InputError(`${metric} is a share from 0 to 1`, 'Write, for example, 0.8 or 80%.');
  }
  return { operator, value: figure };
}

function checkGoalMetric(name: string, location: InputLocation): string {
  const split = splitGroupMetric(name);
  if (split === undefined) {
    return checkMetric(name, location);
  }
  const key = checkMetric(split.key, location);
  if (!(WAIT_METRICS as readonly string[]).includes(key)) {
    const hint =
      'A partition or an account has only waits, slowdowns and response times, as in queues.gpu.p95WaitSeconds.';
    throw new InputError(`${key} is a figure of the whole run`, hint, location);
  }
  return groupMetricName(split.group, key);
}

export function locationOfGoal(text: string): InputLocation {
  return { file: `--goal ${printable(text.slice(0, LONGEST_SHOWN))}` };
}

/** Reads what follows `--goal`. */
export function parseGoal(given: string): Goal {
  const text = given.trim();
  const location = locationOfGoal(text);
  const [, name = '', bound = ''] = GOAL.exec(text) ?? [];
  if (name === '' || /^[<>=!\s]*$/.test(bound)) {
    const hint = "Write, for example, --goal 'p95WaitSeconds<=3h'. The quotes keep the shell from taking the < or >.";
    throw new InputError(`expected a metric and a bound, but found ${quote(text)}`, hint, location);
  }
  const metric = checkGoalMetric(name.trim(), location);
  try {
    return { text, metric, ...readBound(metric, bound) };
  } catch (thrown) {
    throw thrown instanceof InputError ? new InputError(thrown.problem, thrown.hint, location) : thrown;
  }
}
