import { dirname, resolve } from 'node:path';
import type { DataDocument } from '../../input/data-document.js';
import type { InputText } from '../../input/input-text.js';
import { looksLikeJson } from '../../input/json-document.js';
import { openLines } from '../../input/node/open-lines.js';
import { parseYaml } from '../../input/yaml-document.js';
import type { ScenarioDocument } from '../environment.js';

function parseJsonOrYaml(input: InputText): DataDocument {
  const { text, file } = input;
  if (!looksLikeJson(text)) {
    return parseYaml(text, file);
  }
  try {
    return input.json();
  } catch (thrown) {
    // YAML in braces can open just as JSON does.
    if (/\.ya?ml$/i.test(file)) {
      return parseYaml(text, file);
    }
    throw thrown;
  }
}

export function toDocument(input: InputText, path: string): ScenarioDocument {
  return { ...parseJsonOrYaml(input), folder: dirname(resolve(path)) };
}

/** Reads a scenario or a profile. */
export function readDocument(path: string): ScenarioDocument {
  const text = openLines(path);
  try {
    return toDocument(text.whole(), path);
  } finally {
    text.close();
  }
}
