import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { resetSVGDefIds } from 'vega';
import { pageText } from '../../../scenarios/results/markdown.js';
import type { Listing, Publication } from '../../../scenarios/results/publication.js';
import { assert } from '../../../src/support/assert.js';
import { namesIn } from '../../scenario/node/bundled.js';
import { renderSvg } from '../../views/charts/render.js';
import type { NodeSources, PublishedRows } from './sources.js';

/** Where users' own runs go. */
const RUNS_FOLDER = 'runs';

/** The text of each file, by name. */
export type Files = Map<string, string>;

function textOf(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

export async function filesOf(publication: Publication, sources: NodeSources): Promise<Files> {
  const { blocks, figures = {}, tables = {} } = await publication.make(sources);
  const files: Files = new Map([[`${publication.name}.md`, pageText(publication.title, blocks)]]);
  for (const [name, rows] of Object.entries({ ...tables, ...sources.costlyTables })) {
    files.set(`${name}.csv`, stringify([...rows], { header: true }));
  }
  for (const [name, spec] of Object.entries(figures)) {
    assert(files.has(`${name}.csv`), 'a figure is published with its data');
    // Vega numbers its clips through the whole process, so a figure would depend on those made before it.
    resetSVGDefIds();
    files.set(`${name}.svg`, await renderSvg(spec));
  }
  return files;
}

/** The cells of a costly table are numbers and plain words, so none is quoted. */
export function publishedRowsIn(folder: string): PublishedRows {
  return (name: string): Record<string, unknown>[] => {
    const lines = (textOf(join(folder, `${name}.csv`)) ?? '').trimEnd().split('\n');
    const [columns = [], ...rows] = lines.map((line) => line.split(','));
    const valueIn = (cell: string = ''): unknown => (Number.isNaN(Number(cell)) ? cell : Number(cell));
    return rows.map((cells) => Object.fromEntries(columns.map((column, index) => [column, valueIn(cells[index])])));
  };
}

export function staleFiles(folder: string, files: Files): string[] {
  return [...files.keys()].filter((name) => textOf(join(folder, name)) !== files.get(name));
}

/** `unmade` are the results that have a place in the folder, but are not among `files`. */
export function strayFiles(folder: string, files: Files, unmade: readonly Listing[]): string[] {
  const kept = unmade.flatMap(({ name }) => ['md', 'csv', 'svg'].map((ending) => `${name}.${ending}`));
  const known = new Set([RUNS_FOLDER, ...files.keys(), ...kept]);
  return namesIn(folder).filter((name) => !known.has(name));
}
