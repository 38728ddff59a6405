import { Document, isMap, isScalar, isSeq, visit } from 'yaml';
import { type DataObject, isDataObject } from '../../input/data-document.js';
import { escapeControls, printable } from '../../input/quote.js';
import { shellQuote } from '../../input/text/escapes.js';
import { wrap } from '../../input/text/text-layout.js';
import { PROJECT_PREFIX } from '../../scenario/environment.js';
import { DEFAULT_TIMEOUT_MS } from '../../scenario/part.js';
import { scenarioSchema } from '../../scenario/schema.js';
import { JUDGED_AT_THE_END, type Verdict } from '../../scenario/verdicts.js';
import type { RunResult } from '../../verdict/result.js';
import type { Failure } from './failure.js';
import { hasPythonSystem, pytestFile } from './pytest-file.js';

/** The flags of a search that a scenario file cannot hold. */
export interface RunFlags {
  readonly schedulerCommand?: string | undefined;
  readonly schedulerTimeoutMs?: number | undefined;
  /** A program's name, or an absolute path. */
  readonly python?: string | undefined;
  /** An absolute path. */
  readonly invariants?: string | undefined;
}

export interface Regression {
  /** Of the files, without their endings. */
  readonly name: string;
  readonly failure: Pick<Failure, 'kind' | 'cause' | 'message'>;
  /** Only a shrunk scenario is made to end as it expects once the bug is fixed. */
  readonly isShrunk: boolean;
  /** The scenario, and its run. */
  readonly document: unknown;
  readonly result: RunResult;
  readonly flags: RunFlags;
  /** The absolute path of the folder that gets the files. */
  readonly folder: string;
  /** The project that the files are written into, if any. Paths within it then hold in any checkout. */
  readonly projectFolder?: string;
  readonly homeFolder?: string;
}

export interface RegressionFile {
  readonly fileName: string;
  readonly text: string;
}

/** Each item of these lists takes one line. */
const LISTS_OF_LINES: readonly unknown[] = ['workers', 'tasks', 'files', 'faults'];
const ONE_LINERS: readonly unknown[] = ['bag', 'batches', 'reduction', 'loops', 'network', 'expect', 'cycle'];

/** Vitest allows 5 s by default, in which a scheduler may not even have started, let alone been found to hang. */
const LEAST_TEST_TIMEOUT_MS = 120_000;
const TEST_MS_PER_ATTEMPT = 20;

export function runFlagWords({ schedulerCommand, schedulerTimeoutMs, python, invariants }: RunFlags): string[] {
  const timeout = schedulerTimeoutMs === undefined ? undefined : `${schedulerTimeoutMs}ms`;
  const flags = { 'scheduler-command': schedulerCommand, 'scheduler-timeout': timeout, python, invariants };
  return Object.entries(flags).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, value]));
}

/** Both are absolute. The result holds in any checkout, and starts with a dot as an import must. */
function pathFrom(folder: string, file: string): string {
  const [from = [], to = []] = [folder, file].map((path) => path.split(/[/\\]/).filter((step) => step !== ''));
  const shared = to.findIndex((step, depth) => step !== from[depth]);
  return [...(from.length > shared ? from.slice(shared).map(() => '..') : ['.']), ...to.slice(shared)].join('/');
}

/** Undefined unless the path lies in the folder. */
function pathWithin(folder: string | undefined, path: string): string | undefined {
  const isWithin = folder !== undefined && path.startsWith(folder) && /^[/\\]/.test(path.slice(folder.length));
  return isWithin ? path.slice(folder.length + 1).replaceAll('\\', '/') : undefined;
}

/** Where it can be, it is named from the files' own folder or from the home folder. */
function pythonOf({ flags: { python }, folder, projectFolder, homeFolder }: Regression): string | undefined {
  if (python === undefined || pathWithin(projectFolder, python) !== undefined) {
    return python && pathFrom(folder, python);
  }
  const fromHome = pathWithin(homeFolder, python);
  return fromHome === undefined ? python : `~/${fromHome}`;
}

function portable(value: unknown, projectFolder: string): unknown {
  if (typeof value === 'string') {
    const within = pathWithin(projectFolder, value);
    return within === undefined ? value : PROJECT_PREFIX + within;
  }
  if (Array.isArray(value)) {
    return value.map((item) => portable(item, projectFolder));
  }
  return isDataObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, portable(inner, projectFolder)]))
    : value;
}

function toYaml(data: DataObject): string {
  const keys = Object.keys(scenarioSchema.shape).filter((key) => data[key] !== undefined);
  const document = new Document(Object.fromEntries(keys.map((key) => [key, data[key]])), {
    aliasDuplicateObjects: false,
  });
  visit(document, {
    Pair(_, { key, value }): void {
      const name = isScalar(key) ? key.value : undefined;
      const items = isSeq(value) && LISTS_OF_LINES.includes(name) ? value.items : [];
      for (const node of ONE_LINERS.includes(name) ? [value] : items) {
        if (isMap(node) || isSeq(node)) {
          node.flow = true;
        }
      }
    },
  });
  return document.toString({ lineWidth: 0 });
}

function scenarioText({ name, failure, document, flags, folder, projectFolder }: Regression): string {
  const hasPythonPath = flags.python?.includes('/') === true;
  const invariants = flags.invariants && pathFrom(folder, flags.invariants);
  const words = runFlagWords({ ...flags, invariants, python: hasPythonPath ? undefined : flags.python });
  const comment = [
    ...wrap(printable(`${failure.kind}: ${failure.message}`)),
    '',
    `This run fails until the bug is fixed${hasPythonPath ? ", with CLUSTERSIM_PYTHON set to the system's Python" : ''}:`,
    `  npx clustersim run ${[`${name}.yaml`, ...words].map(shellQuote).join(' ')}`,
  ];
  const data = projectFolder === undefined ? document : portable(document, projectFolder);
  return `${comment.map((line) => `# ${line}`.trimEnd()).join('\n')}\n${toYaml(data as DataObject)}`;
}

function stringLiteral(text: string): string {
  return `'${escapeControls(text.replace(/['\\]/g, '\\$&'))}'`;
}

/** Whether the test asks only that this kind of finding is gone. */
function asksForAbsence({ failure: { kind }, isShrunk, result }: Regression): boolean {
  // Starvation shows only in a run that a limit cuts short, which is never `ok`.
  const mayNeverBeOk = kind === 'starvation' || !isShrunk;
  const isFinding = result.findings.some((finding) => finding.kind === kind);
  return mayNeverBeOk && isFinding;
}

function assertionOf(regression: Regression): string {
  return asksForAbsence(regression) ? `not.toHaveFinding('${regression.failure.kind}')` : 'toMeetExpectation()';
}

function pythonTest(regression: Regression): RegressionFile {
  const { name, failure, flags, folder } = regression;
  const kind = failure.kind as Verdict;
  const absentKinds: Verdict[] = JUDGED_AT_THE_END.includes(kind) ? [kind, 'inconclusive'] : [kind];
  return pytestFile({
    name,
    cause: failure.cause,
    python: pythonOf(regression),
    invariants: flags.invariants && pathFrom(folder, flags.invariants),
    words: runFlagWords({ ...flags, python: undefined, invariants: undefined }),
    absentKinds: asksForAbsence(regression) ? absentKinds : undefined,
  });
}

function testText(regression: Regression): string {
  const { name, failure, result, flags, folder } = regression;
  const { invariants, ...plain } = flags;
  const options = [
    ...Object.entries(plain).flatMap(([key, value]) =>
      value === undefined ? [] : `${key}: ${typeof value === 'string' ? stringLiteral(value) : value}`,
    ),
    ...(invariants === undefined ? [] : ['invariants: invariants()']),
  ];
  const timeoutMs =
    LEAST_TEST_TIMEOUT_MS +
    3 * (flags.schedulerTimeoutMs ?? DEFAULT_TIMEOUT_MS) +
    TEST_MS_PER_ATTEMPT * result.metrics.attempts;
  return [
    "import { simulate } from 'clustersim';",
    "import { expect, test } from 'vitest';",
    "import 'clustersim/vitest';",
    ...(invariants === undefined ? [] : [`import invariants from ${stringLiteral(pathFrom(folder, invariants))};`]),
    '',
    `test(${stringLiteral(`${name} stays fixed (${failure.cause})`)}, { timeout: ${timeoutMs} }, () => {`,
    `  const scenario = new URL(${stringLiteral(`./${encodeURIComponent(name)}.yaml`)}, import.meta.url);`,
    `  expect(simulate(scenario${options.length === 0 ? '' : `, { ${options.join(', ')} }`})).${assertionOf(regression)};`,
    '});',
    '',
  ].join('\n');
}

/** The scenario, and then a pytest or vitest file that fails until the bug is fixed. They belong in one folder. */
export function regressionFiles(regression: Regression): RegressionFile[] {
  return [
    { fileName: `${regression.name}.yaml`, text: scenarioText(regression) },
    hasPythonSystem(regression.document)
      ? pythonTest(regression)
      : { fileName: `${regression.name}.test.ts`, text: testText(regression) },
  ];
}
