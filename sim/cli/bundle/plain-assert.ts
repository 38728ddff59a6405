// Stands in for `assert` in yargs, which fails one of these, and catches that, whenever it finds no package.json.
// Node's own error reads its stack, and so has V8 find every line of the script.

export function strictEqual(actual: unknown, expected: unknown, message?: string): void {
  if (!Object.is(actual, expected)) {
    throw new Error(message ?? `expected ${String(expected)}, but found ${String(actual)}`);
  }
}

export function notStrictEqual(actual: unknown, unwanted: unknown, message?: string): void {
  if (Object.is(actual, unwanted)) {
    throw new Error(message ?? `did not expect ${String(unwanted)}`);
  }
}
