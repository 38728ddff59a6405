import * as jsonc from 'jsonc-parser';
import type { DataDocument, DataPath } from './data-document.js';
import { InputError, type InputLocation } from './input-error.js';
import { LIMITS } from './limits.js';
import { checkFitsInHeap } from './memory.js';
import { quote } from './quote.js';

/** Comments and trailing commas are not JSON, but people write them and their meaning is plain. */
const LENIENT: jsonc.ParseOptions = { allowTrailingComma: true };

type Container = unknown[] | Record<string, unknown>;

/** Whether the text opens as JSON does. YAML in braces differs by its bare keys. */
export function looksLikeJson(text: string): boolean {
  return /^\s*(\{\s*["}/]|\[|\/[/*])/.test(text);
}

function locationOf(file: string, line: number, column: number): InputLocation {
  return { file, line: line + 1, column: column + 1 };
}

function locateInJson(text: string, file: string, path: DataPath): InputLocation {
  let found: InputLocation = { file };
  let foundDepth = -1;
  const enter = (here: DataPath, line: number, column: number): void => {
    const isOnTheWay = here.every((step, depth) => step === path[depth]);
    if (isOnTheWay && here.length > foundDepth) {
      found = locationOf(file, line, column);
      foundDepth = here.length;
    }
  };
  // The library can skip a subtree, but it then loses track of the path.
  const visitor: jsonc.JSONVisitor = {
    onObjectBegin: (_offset, _length, line, column, here) => enter(here(), line, column),
    onArrayBegin: (_offset, _length, line, column, here) => enter(here(), line, column),
    onObjectProperty: (key, _offset, _length, line, column, here) => enter([...here(), key], line, column),
    onLiteralValue: (_value, _offset, _length, line, column, here) => enter(here(), line, column),
  };
  jsonc.visit(text, visitor, LENIENT);
  return found;
}

function syntaxError(
  code: jsonc.ParseErrorCode,
  token: string,
  isLastToken: boolean,
  location: InputLocation,
): InputError {
  if (isLastToken && token !== '}' && token !== ']') {
    return new InputError('the JSON ends too early', 'Check that the file was saved or copied in full.', location);
  }
  if (/^(NaN|Infinity)$/.test(token)) {
    return new InputError(`${token} is not a number in JSON`, 'Write a number, or remove the key.', location);
  }
  const fault = jsonc.printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
  const hint = 'Look for a missing comma or bracket, or text that is not in straight double quotes.';
  return new InputError(`this is not valid JSON: ${fault.toLowerCase()} at ${quote(token)}`, hint, location);
}

/** A little too many, as it also counts inside strings. */
function countValues(text: string): number {
  const separator = /[,[{]/g;
  let values = 0;
  while (separator.test(text)) {
    values += 1;
  }
  return values;
}

/** Unlike `JSON.parse`, this takes comments, and says on which line an error or a repeated key is. */
function parseData(text: string, file: string): unknown {
  const top: unknown[] = [];
  const outer: Container[] = [];
  let container: Container = top;
  let key = '';

  const add = (value: unknown): void => {
    if (Array.isArray(container)) {
      container.push(value);
    } else if (key === '__proto__') {
      Object.defineProperty(container, key, { value, enumerable: true });
    } else {
      container[key] = value;
    }
  };
  const open = (inner: Container, line: number, column: number): void => {
    if (outer.length >= LIMITS.nesting) {
      const problem = `the data is nested more than ${LIMITS.nesting} levels deep`;
      throw new InputError(problem, 'Look for brackets that are never closed.', locationOf(file, line, column));
    }
    add(inner);
    outer.push(container);
    container = inner;
  };
  const close = (): void => {
    container = outer.pop() ?? top;
  };

  const visitor: jsonc.JSONVisitor = {
    onObjectBegin: (_offset, _length, line, column) => open({}, line, column),
    onArrayBegin: (_offset, _length, line, column) => open([], line, column),
    onObjectEnd: close,
    onArrayEnd: close,
    onLiteralValue: add,
    onObjectProperty: (name, _offset, _length, line, column) => {
      if (Object.hasOwn(container, name)) {
        const problem = `the key ${quote(name)} is given twice`;
        throw new InputError(problem, 'Keep one of the two.', locationOf(file, line, column));
      }
      key = name;
    },
    onError: (code, offset, length, line, column) => {
      const isLastToken = outer.length > 0 && offset + length >= text.trimEnd().length;
      throw syntaxError(code, text.slice(offset, offset + length), isLastToken, locationOf(file, line, column));
    },
  };
  jsonc.visit(text, visitor, LENIENT);
  return top[0];
}

export function parseJson(text: string, file: string): DataDocument {
  checkFitsInHeap({ textBytes: text.length, jsonValues: countValues(text) });
  return { data: parseData(text, file), locate: (path) => locateInJson(text, file, path) };
}

/** The line on which each object begins, in the list that a top-level key holds. */
export function linesOfItems(text: string, key: string): number[] {
  const lines: number[] = [];
  const visitor: jsonc.JSONVisitor = {
    onObjectBegin: (_offset, _length, line, _column, here) => {
      const path = here();
      if (path.length === 2 && path[0] === key) {
        lines.push(line + 1);
      }
    },
  };
  jsonc.visit(text, visitor, LENIENT);
  return lines;
}
