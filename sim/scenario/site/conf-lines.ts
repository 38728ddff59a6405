import { InputError, type InputLocation } from '../../input/input-error.js';
import { quote } from '../../input/quote.js';
import type { SiteFile, SiteFolder } from './files.js';
import type { Setting } from './settings.js';

/** The settings on one line. There is at least one. */
export type ConfLine = readonly [Setting, ...Setting[]];

/** Slurm lets spaces stand round the sign. A word that is followed by a sign of its own is the next key. */
const PAIR = /([A-Za-z][\w/:]*)\s*[-+]?=(?:\s+(?![A-Za-z]\w*\s*=))?(?:"([^"]*)"|([^\s"]*))(?:\s+|$)/y;

export function pairsOf(text: string, location: InputLocation): Setting[] {
  const settings: Setting[] = [];
  for (PAIR.lastIndex = 0; PAIR.lastIndex < text.length; ) {
    const rest = text.slice(PAIR.lastIndex, PAIR.lastIndex + 60);
    const [, key, quoted, bare = ''] = PAIR.exec(text) ?? [];
    if (key === undefined) {
      const hint =
        'Write Key=Value, with no spaces in a list, and quotes round a value that has some. A comment begins with #.';
      throw new InputError(`${quote(rest)} is not a setting`, hint, location);
    }
    settings.push({ key, value: quoted ?? bare, location });
  }
  return settings;
}

/** Without comments, and with the lines that end in a backslash joined to the next. */
function* logicalLines({ file, lines }: SiteFile): Generator<[string, InputLocation]> {
  let [text, first] = ['', 1];
  for (const [index, line] of lines.entries()) {
    text += line.replace(/(?<!\\)#.*/s, '').trimEnd();
    if (text.endsWith('\\') && index + 1 < lines.length) {
      text = text.slice(0, -1);
    } else {
      yield [text.trim(), { file, line: first }];
      [text, first] = ['', index + 2];
    }
  }
}

function matches(name: string, pattern: string): boolean {
  const [head = '', tail] = pattern.split('*');
  return tail === undefined
    ? name === head
    : name.startsWith(head) && name.endsWith(tail) && !name.includes('/', head.length);
}

/** The site was copied from elsewhere, so a path is looked for within its folder, by ever shorter endings. */
function includedNames(path: string, folder: SiteFolder, location: InputLocation): string[] {
  const steps = path.split('/').filter((step) => step !== '' && step !== '.');
  for (const start of steps.keys()) {
    const pattern = steps.slice(start).join('/');
    // Without its folder, a wildcard would take in the site's other files.
    const names =
      start > 0 && /^[^/]*\*[^/]*$/.test(pattern) && steps[start - 1] !== 'slurm'
        ? []
        : folder.names.filter((name) => matches(name, pattern));
    if (names.length > 0) {
      return names.sort();
    }
  }
  throw new InputError(`the included file ${quote(path)} is not in the site's folder`, 'Copy it there.', location);
}

/** Reads `slurm.conf`, with the files that it includes in their places. */
export function readConfLines(folder: SiteFolder): ConfLine[] {
  const lines: ConfLine[] = [];
  const read = (name: string, includers: readonly string[]): void => {
    for (const [text, location] of logicalLines(folder.read(name))) {
      const path = /^include\s+"?([^"]+)"?$/i.exec(text)?.[1];
      if (path === undefined) {
        const [first, ...others] = pairsOf(text, location);
        lines.push(...(first === undefined ? [] : [[first, ...others] as const]));
        continue;
      }
      const cluster = lines.flat().find(({ key }) => key.toLowerCase() === 'clustername')?.value ?? '';
      for (const included of includedNames(path.replaceAll('%c', cluster), folder, location)) {
        if (included === name || includers.includes(included)) {
          throw new InputError(`${quote(included)} includes itself`, 'Remove this line.', location);
        }
        read(included, [...includers, name]);
      }
    }
  };
  read('slurm.conf', []);
  return lines;
}
