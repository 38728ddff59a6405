import { Document, isMap, isScalar, isSeq, visit } from 'yaml';
import { type DataObject, isDataObject } from '../../input/data-document.js';
import { escapeControls, printable } from '../../input/quote.js';
import { shellQuote } from '../../input/text/escapes.js';
import { wrap } from '../../input/text/text-layout.js';
import { PROJECT_PREFIX } from '../../scenario/environment.js';
import { scenarioSchema } from '../../scenario/schema.js';
import type { RunResult } from '../../verdict/result.js';
import { causeOf, failuresOf } from './cause.js';

export interface Regression {
  /** Of the files, without their endings. */
  readonly name: string;
  /** The shrunk scenario, and its run. */
  readonly document: unknown;
  readonly result: RunResult;
  readonly schedulerCommand?: string;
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

function scenarioText({ name, document, result, schedulerCommand, projectFolder }: Regression): string {
  const flag = schedulerCommand === undefined ? '' : ` --scheduler-command ${shellQuote(schedulerCommand)}`;
  const comment = [
    ...failuresOf(result).flatMap(({ kind, message }) => wrap(printable(`${kind}: ${message}`))),
    '',
    'This run fails until the bug is fixed:',
    `  npx clustersim run ${shellQuote(`${name}.yaml`)}${flag}`,
  ];
  const data = projectFolder === undefined ? document : portable(document, projectFolder);
  return `${comment.map((line) => `# ${line}`.trimEnd()).join('\n')}\n${toYaml(data as DataObject)}`;
}

function stringLiteral(text: string): string {
  return `'${escapeControls(text.replace(/['\\]/g, '\\$&'))}'`;
}

function testText({ name, result, schedulerCommand }: Regression): string {
  const [failure] = failuresOf(result);
  const title = `${name} stays fixed${failure === undefined ? '' : ` (${causeOf(failure)})`}`;
  const options = schedulerCommand === undefined ? '' : `, { schedulerCommand: ${stringLiteral(schedulerCommand)} }`;
  // Starvation shows only in a run that a limit cuts short, which is never `ok`.
  const matcher = failure?.kind === 'starvation' ? "not.toHaveFinding('starvation')" : 'toMeetExpectation()';
  return [
    "import { simulate } from 'clustersim';",
    "import { expect, test } from 'vitest';",
    "import 'clustersim/vitest';",
    '',
    `test(${stringLiteral(title)}, () => {`,
    `  const scenario = new URL(${stringLiteral(`./${encodeURIComponent(name)}.yaml`)}, import.meta.url);`,
    `  expect(simulate(scenario${options})).${matcher};`,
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
