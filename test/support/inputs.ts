import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { InputError } from '../../sim/input/input-error.js';

/** The InputError that `action` throws. Anything else fails the test. */
export function refusal(action: () => unknown): InputError {
  try {
    action();
  } catch (thrown) {
    if (thrown instanceof InputError) {
      return thrown;
    }
    throw thrown;
  }
  throw new Error('The input was accepted.');
}

/** Writes files into a folder that lasts until the test ends, and returns a function that gives paths in it. */
export function scratchFiles(files: Record<string, string | Uint8Array>): (name?: string) => string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'clustersim-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return (name = '') => join(folder, name);
}

export function taskRows(workload) {
  return Array.from({ length: workload.taskCount }, (_, task) => ({
    name: workload.taskName(task),
    durationUs: workload.durationUs(task),
    submitUs: workload.submitUs(task),
    failingRuns: workload.failingRuns(task),
    ...workload.spec(task),
  }));
}

/** A scenario as plain data, so that two can be compared. */
export function comparable({ workload, parts, ...rest }) {
  const { files, plans, cancels } = workload;
  return { ...rest, parts: Object.keys(parts), tasks: taskRows(workload), files, plans, cancels };
}
