import { type Document, isMap, isScalar, parseDocument, type Scalar, stringify } from 'yaml';
import { PLAYGROUND_LIMITS } from './limits.js';

/** The library's search for repeated keys takes quadratic time. */
const PARSE_OPTIONS = { uniqueKeys: false, prettyErrors: false } as const;

/** The text is the only state of a scenario. The page's controls read it and rewrite it through this. */
export class ScenarioText {
  /** Undefined unless the text is valid YAML. Saying what is wrong is the worker's job. */
  private readonly document: Document | undefined;

  constructor(readonly text: string) {
    const document = text.length > PLAYGROUND_LIMITS.scenarioBytes ? undefined : parseDocument(text, PARSE_OPTIONS);
    this.document = document?.errors.length === 0 ? document : undefined;
  }

  get isReadable(): boolean {
    return this.document !== undefined;
  }

  get variants(): string[] {
    const variants = this.document?.get('variants');
    return isMap(variants) ? variants.items.map(({ key }) => String(key)) : [];
  }

  /** The single value at a dotted path, as it is written. */
  valueAt(path: string): string | undefined {
    return this.scalarAt(path)?.source;
  }

  /** Changes one value, and leaves the comments and layout as they are. */
  withValue(path: string, value: string): string {
    const range = this.scalarAt(path)?.range;
    return range ? this.text.slice(0, range[0]) + value + this.text.slice(range[1]) : this.text;
  }

  /** With a key of the top level set, whether it is written or not. A text that cannot be read stays as it is. */
  withKey(key: string, value: string | number): ScenarioText {
    if (this.scalarAt(key) !== undefined || !isMap(this.document?.contents)) {
      return new ScenarioText(this.withValue(key, stringify(value).trimEnd()));
    }
    const edited = this.document.clone();
    edited.set(key, value);
    return new ScenarioText(edited.toString({ lineWidth: 0 }));
  }

  private scalarAt(path: string): Scalar | undefined {
    const node = this.document?.getIn(path.split('.'), true);
    return isScalar(node) ? node : undefined;
  }
}

/** "1.5s" is 1.5 and "s". */
export function splitAmount(written: string | undefined): { amount: number; unit: string } | undefined {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([a-zA-Z/]*)$/.exec(written ?? '') ?? [];
  return amount === undefined ? undefined : { amount: Number(amount), unit };
}
