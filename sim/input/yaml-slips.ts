// The parser notices a slip of typing only where the text stops making sense, which may be lines later.
import * as Yaml from 'yaml';
import { gluedKey, spaceHint } from './glued-key.js';
import { quote } from './quote.js';

export interface Slip {
  readonly offset: number;
  readonly problem: string;
  readonly hint: string;
}

interface Lexeme {
  readonly type: Yaml.CST.TokenType | null;
  readonly source: string;
  readonly offset: number;
}

const CLOSERS: Readonly<Record<string, string>> = { '{': '}', '[': ']' };

/** A plain or block scalar has the type `scalar`. */
function* lexemesOf(text: string): Generator<Lexeme> {
  let offset = 0;
  let isScalar = false;
  for (const source of new Yaml.Lexer().lex(text)) {
    const type: Lexeme['type'] = isScalar ? 'scalar' : Yaml.CST.tokenType(source);
    const isMarker: boolean = !isScalar && (type === 'scalar' || type === 'doc-mode' || type === 'flow-error-end');
    isScalar = isMarker && type === 'scalar';
    if (!isScalar) {
      yield { type, source, offset };
    }
    offset += isMarker ? 0 : source.length;
  }
}

/** It may also have run on to an apostrophe, or to the mark that opens the next quoted text. */
function unclosedQuote(text: string, { source, offset }: Lexeme): Slip | undefined {
  const mark = source.charAt(0);
  const next = text.charAt(offset + source.length);
  if (source.length > 1 && source.endsWith(mark) && /^[\s,:\]}]?$/.test(next)) {
    return undefined;
  }
  const inside = mark === '"' ? '\\"' : "''";
  const hint = `End the text with ${mark}, or remove this one. Inside the text, write it as ${inside}.`;
  return { offset, problem: `the quote ${mark} that opens here is not closed`, hint };
}

function unclosedBracket({ source, offset }: Lexeme): Slip {
  const hint = `Add the ${CLOSERS[source]}. If it is on a later line, indent the lines up to it.`;
  return { offset, problem: `the ${source} that opens here is not closed`, hint };
}

/** Only where a key would stand, and only if the parser stumbles on that line or the next. */
function missingSpace(text: string, { source, offset }: Lexeme, faultOffset: number): Slip | undefined {
  const key = gluedKey(source);
  if (key === undefined) {
    return undefined;
  }
  const before = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
  const linesBetween = text
    .slice(offset + source.length, faultOffset)
    .split('\n')
    .slice(1);
  // An item of a list may well be text such as host:80.
  const isNear = before.includes('-')
    ? linesBetween.length === 0
    : linesBetween.every((line) => /^\s*(#|$)/.test(line));
  return isNear && /^[ -]*$/.test(before)
    ? { offset: offset + key.length, problem: `no space follows the colon of ${quote(key)}`, hint: spaceHint(source) }
    : undefined;
}

/** The slip that lies behind the parser's first fault, if it is one of the usual ones. */
export function findSlip(text: string, faultOffset: number): Slip | undefined {
  const open: Lexeme[] = [];
  let glued: Lexeme | undefined;
  for (const lexeme of lexemesOf(text)) {
    const { type, source, offset } = lexeme;
    const innermost = open.at(-1);
    if (offset > faultOffset && innermost === undefined) {
      break;
    }
    if (offset <= faultOffset && (type === 'single-quoted-scalar' || type === 'double-quoted-scalar')) {
      const slip = unclosedQuote(text, lexeme);
      if (slip !== undefined) {
        return slip;
      }
    } else if (type === 'flow-map-start' || type === 'flow-seq-start') {
      open.push(lexeme);
    } else if (innermost === undefined) {
      glued = type === 'scalar' && gluedKey(source) !== undefined ? lexeme : glued;
    } else if (source === CLOSERS[innermost.source]) {
      open.pop();
    } else if (type === 'flow-error-end' || type === 'flow-map-end' || type === 'flow-seq-end') {
      return unclosedBracket(innermost);
    }
  }
  const innermost = open.at(-1);
  return innermost === undefined ? glued && missingSpace(text, glued, faultOffset) : unclosedBracket(innermost);
}
