// The lessons of the manual are those of the page. docs/playground.md gives their form.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { lexer, type MarkedToken, type Token } from 'marked';
import { parseVaryFlag } from '../../../experiments/sweep/axis.js';
import { expandRange } from '../../../experiments/sweep/range.js';
import { InputError } from '../../../input/input-error.js';
import { PACKAGE_ROOT } from '../../../input/node/package-root.js';
import { quote } from '../../../input/quote.js';
import { capitalized, splitWords } from '../../../input/text/words.js';
import { parseYaml } from '../../../input/yaml-document.js';
import type { Exercise, Experiment, Lesson, Prose, ProseTag } from '../lessons/lesson.js';

const FOLDER = join(PACKAGE_ROOT, 'docs/lessons');

const FLAGS = {
  set: { type: 'string', multiple: true },
  vary: { type: 'string', multiple: true },
  seeds: { type: 'string', default: '1..1' },
  metric: { type: 'string', default: 'makespanSeconds' },
} as const;

function experimentOf(block: string): Experiment {
  const command = block.replace(/ # .*/, '');
  const args = splitWords(command.replaceAll('\\\n', '')).slice(2);
  const { positionals, values } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  const [verb, target = ''] = positionals;
  const sweep = {
    axes: (values.vary ?? [])
      .map((text) => parseVaryFlag(text, parseYaml))
      .map(({ path, values }) => ({ path, values })),
    seeds: (expandRange(values.seeds) ?? [values.seeds]).map(Number),
    metrics: values.metric.split(','),
  };
  return {
    command,
    name: basename(target, '.yaml'),
    set: values.set ?? [],
    sweep: verb === 'sweep' ? sweep : undefined,
  };
}

class LessonReader {
  constructor(private readonly file: string) {}

  read(): Lesson {
    const sections: MarkedToken[][] = [];
    for (const token of lexer(readFileSync(this.file, 'utf8')) as MarkedToken[]) {
      if (token.type === 'heading') {
        sections.push([]);
      }
      sections.at(-1)?.push(token);
    }
    const [[heading, ...introduction] = [], ...exercises] = sections;
    return {
      name: basename(this.file, '.md'),
      title: heading?.type === 'heading' ? heading.text : '',
      introduction: this.prose(introduction),
      exercises: exercises.map((tokens) => this.exercise(tokens)),
    };
  }

  private exercise([heading, ...tokens]: readonly MarkedToken[]): Exercise {
    const title = heading?.type === 'heading' ? capitalized(heading.text.replace(/^Exercise \d+: /, '')) : '';
    const position = tokens.findIndex((token) => token.type === 'code' && token.lang === 'sh');
    const command = tokens[position];
    if (command?.type !== 'code') {
      throw new InputError(`the exercise ${quote(title)} has no command`, 'Add a block of sh.', { file: this.file });
    }
    const output = tokens.slice(position + 1).flatMap((token) => (token.type === 'code' ? token.text.split('\n') : []));
    return {
      title,
      question: this.prose(tokens.slice(0, position)),
      experiment: experimentOf(command.text),
      measures: output.flatMap((line) => splitWords(line).slice(0, 1)),
      answer: this.prose(tokens.slice(position + 1)),
    };
  }

  private prose(tokens: readonly Token[] = []): Prose[] {
    return (tokens as MarkedToken[]).flatMap((token) => this.proseOf(token));
  }

  private proseOf(token: MarkedToken): Prose[] {
    const wrap = (tag: ProseTag, children: readonly Prose[]): Prose[] => [{ tag, children }];
    switch (token.type) {
      case 'text':
        return token.tokens === undefined ? [token.text.replace(/\s+/g, ' ')] : this.prose(token.tokens);
      case 'escape':
        return [token.text];
      case 'codespan':
        return wrap('code', [token.text]);
      case 'paragraph':
        return wrap('p', this.prose(token.tokens));
      case 'strong':
      case 'em':
        return wrap(token.type, this.prose(token.tokens));
      case 'list':
        return wrap(token.ordered ? 'ol' : 'ul', this.prose(token.items));
      case 'list_item':
        return wrap('li', this.prose(token.tokens));
      case 'table': {
        const rows = [token.header, ...token.rows].map((cells) =>
          cells.flatMap((cell) => wrap(cell.header ? 'th' : 'td', this.prose(cell.tokens))),
        );
        return wrap(
          'table',
          rows.flatMap((cells) => wrap('tr', cells)),
        );
      }
      // The page has none of the manual's other pages.
      case 'link':
        return this.prose(token.tokens);
      case 'image': {
        const svg = readFileSync(resolve(dirname(this.file), token.href)).toString('base64');
        return [{ tag: 'img', attributes: { src: `data:image/svg+xml;base64,${svg}`, alt: token.text }, children: [] }];
      }
      // These are for a terminal: how to run the commands, and what they print.
      case 'blockquote':
      case 'code':
      case 'html':
      case 'space':
        return [];
      default:
        throw new InputError(`the playground cannot show ${quote(token.raw)}`, undefined, { file: this.file });
    }
  }
}

export function readLessons(): Lesson[] {
  return readdirSync(FOLDER)
    .sort()
    .map((file) => new LessonReader(join(FOLDER, file)).read());
}
