import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import yargs from 'yargs';
import { indexPage } from '../../../scenarios/results/index-page.js';
import type { Publication } from '../../../scenarios/results/publication.js';
import { PUBLICATIONS, WRITTEN_ELSEWHERE } from '../../../scenarios/results/publications.js';
import { InputError } from '../../input/input-error.js';
import { suggest } from '../../input/nearest.js';
import { PACKAGE_ROOT } from '../../input/node/package-root.js';
import { explainSystemError } from '../../input/node/system-error.js';
import { quote } from '../../input/quote.js';
import { counted } from '../../input/text/quantities.js';
import { runProgram, setOutcome } from '../exit-status.js';
import { printLines, printNote } from '../printing/terminal.js';
import { type Files, filesOf, publishedRowsIn, staleFiles, strayFiles } from './files.js';
import { NodeSources } from './sources.js';

interface Request {
  /** None means all. */
  readonly names: readonly string[];
  readonly folder: string;
  readonly isCheck: boolean;
}

function parseRequest(words: readonly string[]): Request {
  const given = yargs(words)
    .usage('npm run results -- [NAME...]\n\nRewrites the published results, or only those that are named.')
    .option('check', { type: 'boolean', default: false, describe: 'Write nothing, and list what is out of date' })
    .option('out', { type: 'string', requiresArg: true, describe: 'Another folder than results/' })
    .example('npm run results -- flux', 'Rewrite flux.md, with its figure and data')
    .parserConfiguration({ 'duplicate-arguments-array': false })
    .strictOptions()
    .version(false)
    .fail((message: string) => {
      throw new InputError(message, 'See "npm run results -- --help".');
    })
    .parseSync();
  return { names: given._.map(String), folder: given.out ?? join(PACKAGE_ROOT, 'results'), isCheck: given.check };
}

function publicationNamed(name: string): Publication {
  const publication = PUBLICATIONS.find((each) => each.name === name);
  if (publication === undefined) {
    const names = PUBLICATIONS.map((each) => each.name);
    throw new InputError(`no result is named ${quote(name)}`, suggest(name, names, 'results'));
  }
  return publication;
}

function write(folder: string, files: Files, names: readonly string[]): void {
  try {
    mkdirSync(folder, { recursive: true });
    for (const name of names) {
      writeFileSync(join(folder, name), files.get(name) as string);
    }
  } catch (thrown) {
    throw explainSystemError(thrown, 'write the results', folder);
  }
}

/** Nothing is written until every file is made. */
async function publish({ names, folder, isCheck }: Request): Promise<void> {
  const publicData = process.env.CLUSTERSIM_PUBLIC_DATA || undefined;
  const files: Files = new Map([['README.md', indexPage()]]);
  const unmade = [...WRITTEN_ELSEWHERE];
  for (const publication of names.length === 0 ? PUBLICATIONS : names.map(publicationNamed)) {
    if (publication.needsPublicData && publicData === undefined) {
      printNote(`${publication.name} is left as it is: CLUSTERSIM_PUBLIC_DATA does not name the public data`);
      unmade.push(publication);
      continue;
    }
    const sources = new NodeSources(publicData, isCheck ? publishedRowsIn(folder) : undefined);
    for (const [name, text] of await filesOf(publication, sources)) {
      files.set(name, text);
    }
  }

  const stale = staleFiles(folder, files);
  const strays = names.length === 0 ? strayFiles(folder, files, unmade) : [];
  if (!isCheck) {
    write(folder, files, stale);
  }
  printLines([
    ...stale.map((name) => (isCheck ? `${name} is stale or missing. Run "npm run results".` : `Wrote ${name}.`)),
    ...strays.map((name) => `${name} belongs to no result. Remove it.`),
    `${counted(files.size - stale.length, 'file was', 'files were')} up to date.`,
  ]);
  setOutcome(strays.length === 0 && (!isCheck || stale.length === 0));
}

await runProgram(() => publish(parseRequest(process.argv.slice(2))));
