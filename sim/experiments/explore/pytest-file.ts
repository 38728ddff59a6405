import { valueAt } from '../../input/data-document.js';
import type { Verdict } from '../../scenario/verdicts.js';

/** What a pytest file needs to know of a case. Paths that start with `./` or `../` are from the file's folder. */
interface PytestCase {
  readonly name: string;
  readonly cause: string;
  /** A program's name, or a path, which may start with `~/`. */
  readonly python: string | undefined;
  readonly invariants: string | undefined;
  /** The other flags of `run`. */
  readonly words: readonly string[];
  /** If given, the test asks only that the run has no such finding. */
  readonly absentKinds: readonly Verdict[] | undefined;
}

export function hasPythonSystem(document: unknown): boolean {
  const system = valueAt(document, ['system']);
  const source = typeof system === 'string' ? system : (valueAt(system, ['use']) ?? valueAt(system, ['name']));
  return source === 'dask' || source === 'taskvine' || String(source).endsWith('.py');
}

/** Python reads JSON's strings as they are meant. */
const literal = (text: string): string => JSON.stringify(text);

function pathExpression(path: string): string {
  if (path.startsWith('~/')) {
    return `Path.home() / ${literal(path.slice(2))}`;
  }
  return /^\.\.?\//.test(path) ? `HERE / ${literal(path)}` : literal(path);
}

function assertionLines(absentKinds: PytestCase['absentKinds']): string[] {
  return absentKinds === undefined
    ? ['assert run.returncode == 0, run.stdout + run.stderr']
    : [
        'assert run.returncode in (0, 1) and run.stdout, run.stderr',
        'findings = json.loads(run.stdout)["findings"]',
        `assert [each["message"] for each in findings if each["kind"] in [${absentKinds.map(literal).join(', ')}]] == []`,
      ];
}

/** It imports nothing of ours, so it runs in a project that has not put our package on Python's path. */
export function pytestFile({ name, cause, python, invariants, words, absentKinds }: PytestCase): {
  fileName: string;
  text: string;
} {
  const testName = `test_${name.replace(/\W/g, '_')}`;
  const flags = [
    ...words.map(literal),
    ...(python === undefined ? [] : ['"--python"', 'PYTHON']),
    ...(invariants === undefined ? [] : ['"--invariants"', pathExpression(invariants)]),
    ...(absentKinds === undefined ? [] : ['"--json"']),
  ];
  const body = [
    `""${literal(`Stays fixed: ${cause}.`)}""`,
    `scenario = HERE / ${literal(`${name}.yaml`)}`,
    `command = ["npx", "--no", "--", "clustersim", "run", ${['scenario', ...flags].join(', ')}]`,
    'run = subprocess.run(command, capture_output=True, encoding="utf-8")',
    ...assertionLines(absentKinds),
  ];
  const lines = [
    ...(absentKinds === undefined ? [] : ['import json']),
    ...(python === undefined ? [] : ['import os']),
    'import subprocess',
    'from pathlib import Path',
    '',
    'HERE = Path(__file__).resolve().parent',
    ...(python === undefined ? [] : [`PYTHON = os.environ.get("CLUSTERSIM_PYTHON") or ${pathExpression(python)}`]),
    '',
    '',
    `def ${testName}() -> None:`,
    ...body.map((line) => `    ${line}`),
  ];
  return { fileName: `${testName}.py`, text: `${lines.join('\n')}\n` };
}
