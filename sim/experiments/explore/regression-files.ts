import { Document, isMap, isScalar, isSeq, visit } from 'yaml';
import { type DataObject, isDataObject } from '../../input/data-document.js';
import { escapeControls, printable } from '../../input/quote.js';
import { shellQuote } from '../../input/text/escapes.js';
import { wrap } from '../../input/text/text-layout.js';
import { PROJECT_PREFIX } from '../../scenario/environment.js';
import { DEFAULT_TIMEOUT_MS } from '../../scenario/part.js';
import { scenarioSchema } from '../../scenario/schema.js';
import type { RunResult } from '../../verdict/result.js';
import type { Failure } from './failure.js';

/** The flags of a search that a scenario file cannot hold. */
export interface RunFlags {
  readonly schedulerCommand?: string | undefined;
  readonly schedulerTimeoutMs?: number | undefined;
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

function portable(value: unknown, projectFolder: string): unknown {
  if (typeof value === 'string') {
    const isWithin = value.startsWith(projectFolder) && /^[/\\]/.test(value.slice(projectFolder.length));
    return isWithin ? PROJECT_PREFIX + value.slice(projectFolder.length + 1).replaceAll('\\', '/') : value;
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
  const words = runFlagWords({ ...flags, invariants: flags.invariants && pathFrom(folder, flags.invariants) });
  const comment = [
    ...wrap(printable(`${failure.kind}: ${failure.message}`)),
    '',
    'This run fails until the bug is fixed:',
    `  npx clustersim run ${[`${name}.yaml`, ...words].map(shellQuote).join(' ')}`,
  ];
  const data = projectFolder === undefined ? document : portable(document, projectFolder);
  return `${comment.map((line) => `# ${line}`.trimEnd()).join('\n')}\n${toYaml(data as DataObject)}`;
}

function stringLiteral(text: string): string {
  return `'${escapeControls(text.replace(/['\\]/g, '\\$&'))}'`;
}

function assertionOf({ failure: { kind }, isShrunk, result }: Regression): string {
  // Starvation shows only in a run that a limit cuts short, which is never `ok`.
  const mayNeverBeOk = kind === 'starvation' || !isShrunk;
  const isFinding = result.findings.some((finding) => finding.kind === kind);
  return mayNeverBeOk && isFinding ? `not.toHaveFinding('${kind}')` : 'toMeetExpectation()';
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

/** The scenario, and then a vitest file that fails until the bug is fixed. They belong in one folder. */
export function regressionFiles(regression: Regression): RegressionFile[] {
  return [
    { fileName: `${regression.name}.yaml`, text: scenarioText(regression) },
    { fileName: `${regression.name}.test.ts`, text: testText(regression) },
  ];
}
