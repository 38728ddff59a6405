import { type DataDocument, type DataPath, formatPath, isDataObject, valueAt } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { quote } from '../../input/quote.js';
import { readOutline } from '../../scenario/compose.js';
import type { ScenarioEnvironment } from '../../scenario/environment.js';
import { expandShorthand } from '../../scenario/layers.js';
import { SCENARIO_FILE, type Setup } from './catalog.js';
import { checkScenarioSize } from './link.js';
import { type Refusal, refusalOf } from './messages.js';
import { resolveSetup } from './resolve-setup.js';
import { variantsToShow } from './variants.js';

export interface Remark extends Refusal {
  /** A warning is about text that is valid, but has no effect. */
  readonly severity: 'error' | 'warning';
}

export interface Review {
  readonly remarks: readonly Remark[];
  /** Those to show that can run. Undefined stands for no variant. */
  readonly variants: readonly (string | undefined)[];
}

function errorOf(attempt: () => unknown): Remark | undefined {
  try {
    attempt();
    return undefined;
  } catch (thrown) {
    if (!(thrown instanceof InputError)) {
      throw thrown;
    }
    return { ...refusalOf(thrown), severity: 'error' };
  }
}

/** The paths of the values that are new or other than they were. */
function* editedPaths(now: unknown, before: unknown, path: DataPath = []): Generator<DataPath> {
  if (typeof now === 'object' && now !== null) {
    for (const [key, value] of Object.entries(now)) {
      yield* editedPaths(value, valueAt(before, [key]), [...path, key]);
    }
  } else if (now !== before) {
    yield path;
  }
}

/** Where the variant replaces this value, or something that holds it. Only objects merge. */
function overridingPath(data: unknown, variant: string, path: DataPath): DataPath | undefined {
  for (let length = 1; length <= path.length; length++) {
    const part = path.slice(0, length);
    const above = valueAt(data, ['variants', variant, ...part]);
    const below = valueAt(data, part);
    if (above === undefined) {
      return undefined;
    }
    if (!isDataObject(above) || !isDataObject(expandShorthand(below, part))) {
      const isSame = valueAt(above, path.slice(length)) === valueAt(data, path);
      return isSame ? undefined : ['variants', variant, ...part];
    }
    if (length === path.length && above.use !== undefined && above.use !== below) {
      return ['variants', variant, ...part];
    }
  }
  return undefined;
}

function idleEdits({ data, locate }: DataDocument, before: unknown, shown: readonly (string | undefined)[]): Remark[] {
  const remarks = new Map<string, Remark>();
  const warn = (key: string, path: DataPath, problem: string, hint: string): void => {
    if (!remarks.has(key)) {
      remarks.set(key, { severity: 'warning', problem, hint, location: locate(path) });
    }
  };
  for (const path of editedPaths(data, before)) {
    const [top, owner, key] = path.map(String);
    if (top === 'variants' && owner !== undefined && !shown.includes(owner)) {
      const problem = `this edit is in the variant ${quote(owner)}, which is not being run`;
      warn(owner, path, problem, 'Choose that variant to see its effect.');
    } else if (top === 'variants' && key === 'seed') {
      warn(`${owner} seed`, path, 'the field Seed overrides this', 'Type the seed there.');
    }
    for (const variant of shown.filter((name) => name !== undefined)) {
      const overriding = overridingPath(data, variant, path);
      if (overriding !== undefined) {
        const problem = `the variant ${quote(variant)} replaces ${formatPath(overriding.slice(2))}, so this edit has no effect there`;
        const hint = `Make the change on line ${locate(overriding).line}, or remove what the variant sets.`;
        warn(JSON.stringify(overriding), path, problem, hint);
      }
    }
  }
  return [...remarks.values()];
}

/** Checks every variant, and finds the edits to the bundled text that would change nothing on the page. */
export function reviewSetup(setup: Setup, bundledText: string, environment: ScenarioEnvironment): Review {
  const read = (text: string): DataDocument => {
    checkScenarioSize(new TextEncoder().encode(text).length);
    return environment.parseYaml(text, SCENARIO_FILE);
  };
  const unreadable = errorOf(() => readOutline(read(setup.text)));
  if (unreadable !== undefined) {
    return { remarks: [unreadable], variants: [] };
  }
  const document = read(setup.text);
  const { variants, defaultVariant } = readOutline(document);
  const shown = variantsToShow(setup.variant ?? defaultVariant, variants);
  const isEdited = setup.text !== bundledText;
  const checked = [...new Set([...shown, ...(isEdited ? variants : [])])];
  const errors = new Map(
    checked.map((variant) => [variant, errorOf(() => resolveSetup({ ...setup, variant }, environment))]),
  );
  const runnable = shown.filter((variant) => errors.get(variant) === undefined);

  const distinct = new Map<string, Remark>();
  const keys = [...errors.values()].map((error) => JSON.stringify(error));
  for (const [position, [variant, error]] of [...errors].entries()) {
    const key = keys[position] as string;
    if (error !== undefined && !distinct.has(key)) {
      const isOwn = variant !== undefined && keys.length > 1 && keys.lastIndexOf(key) === position;
      distinct.set(key, isOwn ? { ...error, problem: `in the variant ${quote(variant)}, ${error.problem}` } : error);
    }
  }
  const warnings = isEdited && runnable.length > 0 ? idleEdits(document, read(bundledText).data, shown) : [];
  const wrongLines = new Set([...distinct.values()].map(({ location }) => location?.line));
  const others = warnings.filter(({ location }) => !wrongLines.has(location?.line));
  return { remarks: [...distinct.values(), ...others], variants: runnable };
}
