import * as Yaml from 'yaml';
import type { DataDocument, DataPath } from './data-document.js';
import { gluedKey } from './glued-key.js';
import { InputError, type InputLocation } from './input-error.js';
import { LIMITS } from './limits.js';
import { checkFitsInHeap } from './memory.js';
import { describeThrown, quote } from './quote.js';
import { formatBytes, formatCount } from './text/quantities.js';
import { findSlip } from './yaml-slips.js';

const MOST_FAULTS_KEPT = 100;

const SYNTAX_HINTS: Partial<Record<Yaml.ErrorCode, string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put quotes round text that holds ": ".',
};
const GENERAL_HINT = 'Check the indentation, brackets and quotes on this line and the one before.';

/** Text that is copied from a page brings faults which the parser's messages do not name. */
function pastingHint(text: string): string | undefined {
  if (/^```/m.test(text)) {
    return 'Remove the lines of ``` that fence the text.';
  }
  return /(^ *|[:-])\u00a0/m.test(text) ? 'The file has no-break spaces. Replace them with ordinary ones.' : undefined;
}

/** YAML gives ">" and "!" meanings of their own. */
function comparisonHint(text: string, offset: number): string | undefined {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1)[0] ?? '';
  return /: +(>=|!=|> *\d)/.test(line) ? "Put a comparison in quotes, as in '>= 10'." : undefined;
}

/** The library keeps an error object for every fault, and a text may be nothing but faults. */
function keepFirstFaults(composer: Yaml.Composer): void {
  const hooks = composer as unknown as { onError: (...details: unknown[]) => void };
  const keep = hooks.onError;
  const counts = { errors: 0, warnings: 0 };
  hooks.onError = (source, code, message, isWarning): void => {
    if (++counts[isWarning ? 'warnings' : 'errors'] <= MOST_FAULTS_KEPT) {
      keep(source, code, message, isWarning);
    }
  };
}

class YamlReader {
  private readonly lines: Yaml.LineCounter;
  /** How many values each anchor stands for. */
  private readonly anchorSizes: Map<string, number> = new Map();
  private aliasCount = 0;

  constructor(
    private readonly text: string,
    private readonly file: string,
  ) {
    this.lines = new Yaml.LineCounter();
  }

  read(): DataDocument {
    const document = this.compose();
    this.inspect(document.contents);
    try {
      return {
        data: document.toJS({ maxAliasCount: -1 }),
        locate: (path): InputLocation => this.locate(document, path),
      };
    } catch (thrown) {
      throw new InputError(`this is not valid YAML: ${describeThrown(thrown)}`, undefined, { file: this.file });
    }
  }

  private compose(): Yaml.Document {
    // The library's own search for repeated keys takes quadratic time.
    const composer = new Yaml.Composer({ merge: true, uniqueKeys: false, logLevel: 'error' });
    keepFirstFaults(composer);
    const documents = [...composer.compose(this.tokens(), true, this.text.length)];
    for (const { errors, warnings } of documents) {
      const fault = errors[0] ?? warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
      if (fault !== undefined) {
        throw this.syntaxError(fault);
      }
    }
    const [first, second] = documents.filter(({ contents }) => !this.isBlank(contents));
    if (second !== undefined) {
      const hint = 'Keep one document to a file. Alternatives go under "variants".';
      throw new InputError('a second YAML document starts here', hint, this.locationOf(second.range[0]));
    }
    return first ?? new Yaml.Document(null);
  }

  private syntaxError(fault: Yaml.YAMLError): InputError {
    const [faultOffset] = fault.pos;
    const ownHint = pastingHint(this.text) ?? comparisonHint(this.text, faultOffset);
    const slip = ownHint === undefined ? findSlip(this.text, faultOffset) : undefined;
    const { offset, problem, hint } = slip ?? {
      offset: faultOffset,
      problem: describeThrown(fault),
      hint: ownHint ?? SYNTAX_HINTS[fault.code] ?? GENERAL_HINT,
    };
    return new InputError(`this is not valid YAML: ${problem}`, hint, this.locationOf(offset));
  }

  private isBlank(node: unknown): boolean {
    return node === null || (Yaml.isScalar(node) && node.value === null);
  }

  /** Feeds the parser by hand, to stop at deep nesting before it has cost anything. */
  private *tokens(): Generator<Yaml.CST.Token> {
    const parser = new Yaml.Parser(this.lines.addNewLine);
    this.lines.addNewLine(0);
    for (const lexeme of new Yaml.Lexer().lex(this.text)) {
      yield* parser.next(lexeme);
      if (parser.stack.length > LIMITS.nesting) {
        const problem = `the data is nested more than ${LIMITS.nesting} levels deep`;
        throw new InputError(problem, 'Look for brackets that are never closed.', this.locationOf(parser.offset));
      }
    }
    yield* parser.end();
  }

  /** Checks keys and aliases. Returns how many values the node expands to. */
  private inspect(node: unknown): number {
    if (!Yaml.isNode(node)) {
      return 0;
    }
    if (Yaml.isAlias(node)) {
      return this.aliasSize(node);
    }
    let size = 1;
    if (node.anchor !== undefined) {
      this.anchorSizes.delete(node.anchor);
    }
    if (Yaml.isScalar(node)) {
      keepLeadingZeros(node);
    } else {
      this.checkKeys(node);
      for (const item of node.items) {
        size += Yaml.isPair(item) ? this.inspect(item.key) + this.inspect(item.value) : this.inspect(item);
      }
    }
    if (size > LIMITS.yamlValues) {
      const problem = `aliases expand this to more than ${formatCount(LIMITS.yamlValues)} values`;
      throw this.errorAt(node, problem, 'Use a bag for many tasks that are alike.');
    }
    if (node.anchor !== undefined) {
      this.anchorSizes.set(node.anchor, size);
    }
    return size;
  }

  private aliasSize(alias: Yaml.Alias): number {
    this.aliasCount += 1;
    if (this.aliasCount > LIMITS.yamlAliases) {
      const problem = `there are more than ${formatCount(LIMITS.yamlAliases)} aliases`;
      throw this.errorAt(alias, problem, 'Use a bag for many tasks that are alike, or write the file as JSON.');
    }
    const size = this.anchorSizes.get(alias.source);
    if (size === undefined) {
      const problem = `the alias ${quote(`*${alias.source}`)} has no complete anchor before it`;
      throw this.errorAt(alias, problem, 'Define the anchor first, or put quotes round text that starts with *.');
    }
    return size;
  }

  private checkKeys(collection: Yaml.YAMLMap | Yaml.YAMLSeq): void {
    if (!Yaml.isMap(collection)) {
      return;
    }
    const seen = new Set<string>();
    for (const { key } of collection.items) {
      if (!Yaml.isScalar(key)) {
        throw this.errorAt(Yaml.isNode(key) ? key : collection, 'a key must be a plain word', GENERAL_HINT);
      }
      const name = key.source ?? String(key.value);
      if (seen.has(name)) {
        throw this.errorAt(key, `the key ${quote(name)} is given twice`, 'Keep one of the two.');
      }
      seen.add(name);
    }
  }

  private locate(document: Yaml.Document, path: DataPath): InputLocation {
    let node: unknown = document.contents;
    let offset = document.contents?.range?.[0] ?? 0;
    for (const step of path) {
      const holder = Yaml.isAlias(node) ? node.resolve(document) : node;
      let marker: unknown;
      if (Yaml.isMap(holder)) {
        const pair = holder.items.find(({ key }) => String(key) === String(step));
        marker = pair?.key;
        node = pair?.value;
      } else if (Yaml.isSeq(holder)) {
        marker = holder.items[Number(step)];
        node = marker;
      } else if (Yaml.isScalar(holder) && gluedKey(holder.value) === step) {
        marker = holder;
      }
      if (!Yaml.isNode(marker)) {
        break;
      }
      offset = marker.range?.[0] ?? offset;
    }
    return this.locationOf(offset);
  }

  private errorAt(node: Yaml.Node, problem: string, hint: string): InputError {
    return new InputError(problem, hint, this.locationOf(node.range?.[0] ?? 0));
  }

  private locationOf(offset: number): InputLocation {
    const { line, col } = this.lines.linePos(offset);
    return { file: this.file, line, column: col };
  }
}

/** An id such as 007 would otherwise turn into 7. */
function keepLeadingZeros(scalar: Yaml.Scalar): void {
  if (typeof scalar.value === 'number' && /^0[\dxo]/.test(scalar.source ?? '')) {
    scalar.value = scalar.source;
  }
}

export function parseYaml(text: string, file: string): DataDocument {
  if (text.length > LIMITS.yamlCharacters) {
    const problem = `the file is larger than the limit of ${formatBytes(LIMITS.yamlCharacters)} for YAML`;
    throw new InputError(problem, `Write it as JSON, which may have ${formatBytes(LIMITS.fileBytes)}.`, { file });
  }
  checkFitsInHeap({ yamlCharacters: text.length });
  return new YamlReader(text, file).read();
}
