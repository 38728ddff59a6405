import { type DataObject, type DataPath, formatPath, isDataObject, valueAt } from '../input/data-document.js';
import { InputError, type InputLocation } from '../input/input-error.js';
import { LIMITS } from '../input/limits.js';
import { describeValue, printable, quote } from '../input/quote.js';
import { counted } from '../input/text/quantities.js';
import type { ScenarioEnvironment } from './environment.js';
import { expandShorthand, type Layer } from './layers.js';

const POSITION = /^\d+$/;
const LONGEST_SHOWN = 200;

/** Puts one value at one path, copying only the objects and lists on the way to it. */
class Assignment implements Layer {
  /** How much of the path was there before. The rest is this layer's own. */
  private existingSteps = 0;

  constructor(
    private readonly steps: readonly string[],
    private readonly value: unknown,
    private readonly location: InputLocation,
    readonly folder: string | undefined = undefined,
  ) {}

  readonly locate = (): InputLocation => this.location;

  holds(path: DataPath): boolean {
    const agrees = path.every((step, depth) => depth >= this.steps.length || String(step) === this.steps[depth]);
    return agrees && (path.length >= this.steps.length || path.length > this.existingSteps);
  }

  apply(below: DataObject): DataObject {
    return this.assign(below, 0) as DataObject;
  }

  private assign(old: unknown, depth: number): unknown {
    const step = this.steps[depth];
    if (step === undefined) {
      return this.value;
    }
    const path = this.steps.slice(0, depth);
    if (old !== undefined && old !== null) {
      this.existingSteps = depth;
    }
    const holder = expandShorthand(old, path) ?? (POSITION.test(step) ? [] : {});
    if (Array.isArray(holder)) {
      return this.assignInList(holder, step, depth);
    }
    if (!isDataObject(holder)) {
      const problem = `${formatPath(path)} is ${describeValue(holder)}, so it has no key ${quote(step)}`;
      throw new InputError(problem, `Set ${formatPath(path)} as a whole.`, this.location);
    }
    const current = valueAt(holder, [step]);
    const assigned = this.assign(current, depth + 1);
    if (assigned === null && current !== undefined) {
      return Object.fromEntries(Object.entries(holder).filter(([key]) => key !== step));
    }
    return { ...holder, [step]: assigned };
  }

  /** The position just past the end adds an item, but only a whole one: else a slip would add a default item. */
  private assignInList(list: readonly unknown[], step: string, depth: number): unknown[] {
    const position = POSITION.test(step) ? Number(step) : Infinity;
    const isLastStep = depth === this.steps.length - 1;
    if (position > list.length || (position === list.length && !isLastStep)) {
      const path = formatPath(this.steps.slice(0, depth));
      const problem = `${path} is a list of ${counted(list.length, 'item')}, so it has no position ${quote(step)}`;
      const hint = `Positions count from 0. To add an item, give all of it: --set '${path}.${list.length}={ ... }'.`;
      const lacksPosition = position === Infinity && list.some((item) => valueAt(item, [step]) !== undefined);
      const withPosition = `Give the position too, from 0, as in ${formatPath(this.steps.toSpliced(depth, 0, '0'))}.`;
      throw new InputError(problem, lacksPosition ? withPosition : hint, this.location);
    }
    return list.toSpliced(position, 1, this.assign(list[position], depth + 1));
  }
}

export interface SetOrigin {
  readonly location: InputLocation;
  /** What a path in the value is relative to. Undefined for the working folder. */
  readonly folder: string | undefined;
}

/** The layer for `--set path=value`. */
export function setLayer(assignment: string, environment: ScenarioEnvironment, origin?: SetOrigin): Layer {
  const location = origin?.location ?? { file: `--set ${printable(assignment.slice(0, LONGEST_SHOWN))}` };
  const equals = assignment.indexOf('=');
  const steps = assignment
    .slice(0, equals)
    .trim()
    .replace(/\[(\d+)\]/g, '.$1')
    .split('.');
  const text = assignment.slice(equals + 1);
  if (equals < 0 || steps.includes('') || steps.length > LIMITS.nesting || text.trim() === '') {
    throw new InputError('expected path=value', 'Write, for example, --set cluster.workers.0.count=8.', location);
  }
  try {
    return new Assignment(steps, environment.parseYaml(text, location.file).data, location, origin?.folder);
  } catch (thrown) {
    throw thrown instanceof InputError ? new InputError(thrown.problem, thrown.hint, location) : thrown;
  }
}

export function seedLayer(seed: number): Layer {
  return new Assignment(['seed'], seed, { file: `--seed ${seed}` });
}

export function managerLayer(use: string, flag: string): Layer {
  return new Assignment(['parts', 'manager'], use, { file: printable(flag.slice(0, LONGEST_SHOWN)) });
}
