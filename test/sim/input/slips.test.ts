import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { BUNDLED_PARTS } from '../../../scenarios/parts.js';
import { parseYaml } from '../../../sim/input/yaml-document.js';
import { bundledFiles } from '../../../sim/scenario/node/bundled.js';
import { resolveDocument } from '../../../sim/scenario/resolve-document.js';

const CASES = bundledFiles()
  .filter(({ kind }) => kind === 'case')
  .map(({ name, path }) => ({ name, text: readFileSync(path, 'utf8') }));

/** The first error of any variant. */
function errorOf(text) {
  try {
    for (const variant of ['faulty', 'fixed']) {
      resolveDocument(parseYaml(text, 'a.yaml'), 'a', { variant }, { bundledParts: BUNDLED_PARTS, parseYaml });
    }
  } catch (error) {
    return error;
  }
  return undefined;
}

/** Makes the slip at each place in turn. Gives those that are blamed on another line, or get another hint. */
function misjudged(text, pattern, replacement, hint) {
  const places = [...text.matchAll(pattern)].filter(({ index }) => !/#[^\n]*$/.test(text.slice(0, index)));
  expect(places).not.toEqual([]);
  return places.flatMap(({ 0: found, index }) => {
    const slipped = text.slice(0, index) + replacement + text.slice(index + found.length);
    const line = text.slice(0, index).split('\n').length;
    const error = errorOf(slipped);
    const isRight = error?.location?.line === line && hint.test(error.hint);
    return isRight ? [] : [`${slipped.split('\n')[line - 1]} => ${error?.message}`];
  });
}

describe.for(CASES.filter((_, index) => index % 5 === 3))('a slip anywhere in $name', ({ text }) => {
  it('is a missing space after a colon', () => {
    expect(misjudged(text, /: (?=\w)/g, ':', /Put a space after the colon/)).toEqual([]);
    expect(misjudged(text, /(?<=^[ -]*\w+): (?=[{>])/gm, ':', /Put a space after the colon/)).toEqual([]);
  });

  it.for(['"', "'"])('is an unclosed %s', (mark) => {
    expect(misjudged(text, /: (?=\w)/g, `: ${mark}`, /End the text with/)).toEqual([]);
  });

  it('is an unclosed bracket', () => {
    expect(misjudged(text, / }$/gm, '', /Add the }/)).toEqual([]);
  });

  it('is a misspelt key that is read before the others', () => {
    expect(misjudged(text, /^variants/gm, 'variant', /Did you mean "variants"/)).toEqual([]);
    expect(misjudged(text, /^version/gm, 'verison', /Did you mean "version"/)).toEqual([]);
  });
});

it.for([
  ['a: "one\nb: "two"', 1],
  ['a: "one\n  two"\nb: c: d', 3],
  ['a:\n  - host:80\n b: 1', 3],
  ['a: |\n  "x:1\nb: c: d', 3],
])('blames the right line beside text that only looks like a slip (%#)', ([text, line]) => {
  expect(errorOf(text).location.line).toBe(line);
});
