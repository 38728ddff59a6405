import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { publishedRowsIn, strayFiles } from '../sim/cli/results/files.js';
import { NodeSources } from '../sim/cli/results/sources.js';
import { contentsOf, execute, ROOT, readCsv, scratchFolder } from './support/cli.js';

const RESULTS = join(ROOT, 'results');
const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8');
const results = (words, env = {}) => execute(process.execPath, ['dist/sim/cli/results/main.js', ...words], { env });

test('no published result is stale, and no stray file lies among them', () => {
  const { status, stdout, stderr } = results(['--check']);
  expect(status, stdout + stderr).toBe(0);
});

test('they take less than 5 MB', () => {
  const sizes = readdirSync(RESULTS).map((name) => statSync(join(RESULTS, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(5e6);
});

test('every link from the results, the lessons and the page of assumptions leads to a file', () => {
  const pagesIn = (folder) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
  const pages = [...pagesIn('results'), ...pagesIn('docs/lessons'), 'docs/limits.md', 'README.md'];
  const targets = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, path]) => join(dirname(page), path)),
    );
  expect(targets).toContain('results/flux.svg');
  expect(targets.filter((target) => !existsSync(join(ROOT, target)))).toEqual([]);
});

describe('the check', () => {
  test('names a file that has changed, and leaves it', () => {
    const folder = scratchFolder();
    expect(results(['network', '--out', folder]).status).toBe(0);
    writeFileSync(join(folder, 'network.csv'), 'edited');
    const { status, stdout } = results(['network', '--check', '--out', folder]);
    expect([status, stdout.match(/\S+(?= is stale)/g)]).toEqual([1, ['network.csv']]);
    expect(contentsOf(folder)['network.csv']).toBe('edited');
  });

  test('takes a file for a stray unless some result has a claim to it', () => {
    const folder = scratchFolder();
    for (const name of ['made.md', 'unmade.csv', 'unmade.txt', 'old.svg', 'runs']) {
      writeFileSync(join(folder, name), '');
    }
    expect(strayFiles(folder, new Map([['made.md', '']]), [{ name: 'unmade' }])).toEqual(['old.svg', 'unmade.txt']);
  });

  test('measures its sample of a costly table, and any job that the published table lacks', () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'squares.csv'), 'side,area\n1,-1\n2,-1\n9,-1\n4,-1\n5,-1\n');
    const table = {
      name: 'squares',
      checkEvery: 3,
      jobs: [1, 2, 3, 4, 5, 6].map((side) => ({ side })),
      measure: ({ side }) => ({ area: side * side }),
    };
    const areas = (sources) => sources.costlyRows(table).map(({ area }) => area);
    expect(areas(new NodeSources(undefined, publishedRowsIn(folder)))).toEqual([1, -1, 9, 16, -1, 36]);
    expect(areas(new NodeSources())).toEqual([1, 4, 9, 16, 25, 36]);
  });
});

test('without the public data, the page that needs it is left, with a note', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'archive-logs.md'), 'earlier');
  const { status, stderr } = results(['archive-logs', '--out', folder], { CLUSTERSIM_PUBLIC_DATA: '' });
  expect([status, contentsOf(folder)['archive-logs.md']]).toEqual([0, 'earlier']);
  expect(stderr).toContain('archive-logs is left as it is');
});

describe('what the results show', () => {
  test('the loop happens on some seeds only, on more with more replicas, and never once fixed', () => {
    const counts = readCsv(RESULTS, 'stuck-share.csv');
    const runsOf = (variant, outcome) =>
      counts.filter((row) => row.variant === variant && row.outcome === outcome).map(({ runs }) => Number(runs));
    const stuck = runsOf('faulty', 'livelock');
    expect(stuck).toEqual(stuck.toSorted((a, b) => a - b));
    expect(stuck.some((count) => count > 0 && count < 100)).toBe(true);
    expect(stuck.at(-1)).toBeGreaterThan(stuck[0]);
    expect(runsOf('fixed', 'ok')).toEqual([100, 100, 100, 100, 100]);
  });

  test("each mean wait has Erlang C's within an interval of under 6%", () => {
    const rows = [...read('results/erlang-c.md').matchAll(/\| ([\d.]+) \| ([\d.]+) ± ([\d.]+) \|/g)];
    const figures = rows.map((row) => row.slice(1).map(Number));
    expect(figures).toHaveLength(3);
    // With one server the formula is load / (service rate - arrival rate).
    expect(figures[0][0]).toBeCloseTo(0.6 / (0.5 - 0.3), 3);
    for (const [formula, mean, reach] of figures) {
      expect(Math.abs(mean - formula)).toBeLessThan(reach);
      expect(reach / mean).toBeLessThan(0.06);
    }
  });

  test("whole runs start tasks in Spark's order", () => {
    const rows = readCsv(RESULTS, 'spark-order.csv');
    expect(rows).toHaveLength(40);
    expect(rows.filter(({ picks, agreeing }) => picks !== agreeing)).toEqual([]);
  });
});

test('the citation file has the keys that its format requires, and agrees with the package', () => {
  const { name, version, license } = JSON.parse(read('package.json'));
  expect(parse(read('CITATION.cff'))).toMatchObject({
    'cff-version': '1.2.0',
    message: expect.any(String),
    authors: [{ name: expect.any(String) }],
    title: expect.stringContaining(name),
    version,
    license,
  });
});
