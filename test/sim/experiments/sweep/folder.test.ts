import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newManifest } from '../../../../sim/experiments/sweep/manifest.js';
import { withSweepFolder } from '../../../../sim/experiments/sweep/node/folder.js';
import { readManifest } from '../../../../sim/experiments/sweep/node/manifest-file.js';
import { mergeSweep } from '../../../../sim/experiments/sweep/node/merge.js';
import { readSweep } from '../../../../sim/experiments/sweep/node/read-sweep.js';
import { WHOLE } from '../../../../sim/experiments/sweep/shard.js';
import { sweepChartFiles } from '../../../../sim/views/charts/chart-files.js';
import { contentsOf, readCsv, scratchFolder } from '../../../support/cli.js';
import { rowsOnThisThread, sweepOf } from '../../../support/sweep.js';

const VIEW = { metrics: [], baseline: { axis: 0, value: 0 } };
const VARY = ['cluster.workers.0.count=1,2'];

/** Writes a folder with no threads. It stops after `most` rows, and gives the runs that it added. */
async function write(path, sweep, { shard = WHOLE, view = VIEW, most = Infinity } = {}) {
  const rows = rowsOnThisThread(sweep).filter(({ run }) => run % shard.count === shard.index - 1);
  return await withSweepFolder(path, newManifest(sweep, view, shard), async (folder) => {
    const due = rows.filter(({ run }) => !folder.journal.has(run)).reverse();
    for (const row of due.slice(0, most)) {
      folder.add(row);
    }
    if (most === Infinity) {
      await folder.finish(sweepChartFiles);
    }
    return due.map(({ run }) => run);
  });
}

function resultsIn(folder) {
  const { 'journal.jsonl': _, ...results } = contentsOf(folder);
  return results;
}

test('a journal that is cut anywhere, or has a damaged line, loses only that', async () => {
  const [sweep, whole] = [sweepOf(VARY), scratchFolder()];
  await write(whole, sweep);
  const journal = readFileSync(join(whole, 'journal.jsonl'), 'utf8');
  const cuts = [0, 10, journal.indexOf('\n') + 1, journal.length >> 1, journal.length - 1];
  const texts = [...cuts.map((cut) => journal.slice(0, cut)), journal.replace('{"run":3', '\0\0\0')];
  for (const text of texts) {
    const folder = scratchFolder();
    await write(folder, sweep, { most: 0 });
    writeFileSync(join(folder, 'journal.jsonl'), text);
    const kept = text.match(/^\{"run".*\n/gm) ?? [];
    expect(await write(folder, sweep)).toHaveLength(6 - kept.length);
    expect(resultsIn(folder)).toEqual(resultsIn(whole));
  }
});

test('an unfinished folder never looks complete, even if it once was', async () => {
  const [sweep, folder] = [sweepOf(VARY), scratchFolder()];
  await write(folder, sweep);
  expect(readSweep(folder).report.points[1].metrics.tasksDone.mean).toBe(20);
  rmSync(join(folder, 'journal.jsonl'));
  await write(folder, sweep, { most: 2 });
  expect(Object.keys(contentsOf(folder)).sort()).toEqual(['journal.jsonl', 'manifest.json']);
  expect(() => readSweep(folder)).toThrow(/has not finished/);
});

test('a start that fails keeps its runs, and with none leaves the folder free', async () => {
  const [sweep, folder] = [sweepOf(VARY), scratchFolder()];
  const failAfter = (rows) =>
    withSweepFolder(folder, newManifest(sweep, VIEW, WHOLE), (opened) => {
      for (const row of rows) {
        opened.add(row);
      }
      throw new Error('planted');
    });
  await expect(failAfter([])).rejects.toThrow('planted');
  expect(contentsOf(folder)).toEqual({});
  await expect(failAfter(rowsOnThisThread(sweep).slice(0, 2))).rejects.toThrow('planted');
  await expect(failAfter([])).rejects.toThrow('planted');
  expect(await write(folder, sweep)).toHaveLength(4);
});

describe('a folder is refused and left as it is', () => {
  async function expectRefusal(folder, sweep, message, options = {}) {
    const before = contentsOf(folder);
    await expect(write(folder, sweep, options)).rejects.toThrow(message);
    expect(contentsOf(folder)).toEqual(before);
  }

  test('if it holds a different sweep or shard, or an edited table', async () => {
    const folder = scratchFolder();
    await write(folder, sweepOf(VARY));
    await expectRefusal(folder, sweepOf(VARY, { last: 4 }), /different sweep: its seeds are 1..3/);
    await expectRefusal(folder, sweepOf(['cluster.workers.0.count=1,3']), /other paths or values/);
    await expectRefusal(folder, sweepOf(VARY, { set: ['scheduler.queue=fifo'] }), /scenario is not the same/);
    await expectRefusal(folder, sweepOf(VARY), /the whole sweep/, { shard: { index: 1, count: 2 } });
    appendFileSync(join(folder, 'summary.csv'), 'my notes');
    await expectRefusal(folder, sweepOf(VARY), /has summary.csv/);
  });

  test.for(['manifest.json', 'runs.csv', 'journal.jsonl', 'summary.json'])("if it has another's %s", async (name) => {
    const folder = scratchFolder();
    writeFileSync(join(folder, name), '{}');
    await expectRefusal(folder, sweepOf(VARY), `has ${name}`);
  });

  test('while another sweep writes to it', async () => {
    const [sweep, folder] = [sweepOf(VARY), scratchFolder()];
    await withSweepFolder(folder, newManifest(sweep, VIEW, WHOLE), () => expectRefusal(folder, sweep, /another sweep/));
    const lock = join(folder, '.clustersim-lock-elsewhere-1-0');
    writeFileSync(lock, '');
    await expectRefusal(folder, sweep, /another sweep/);
    utimesSync(lock, 0, 0);
    await write(folder, sweep);
    expect(existsSync(lock)).toBe(false);
  });

  test('if its manifest names a file outside it', async () => {
    const folder = scratchFolder();
    await write(folder, sweepOf(VARY));
    writeFileSync(join(folder, 'manifest.json'), JSON.stringify({ ...readManifest(folder), files: { '../a': '' } }));
    await expectRefusal(folder, sweepOf(VARY), /damaged/);
  });
});

test('shards merge into the whole, even if some have no runs', async () => {
  const [sweep, root] = [sweepOf(VARY), scratchFolder()];
  const shards = [1, 2, 3, 4, 5, 6, 7].map((index) => ({ index, count: 7 }));
  for (const shard of [...shards, WHOLE]) {
    await write(join(root, `${shard.index}-${shard.count}`), sweep, { shard });
  }
  await mergeSweep(shards.map(({ index }) => join(root, `${index}-7`)).reverse(), join(root, 'merged'));
  expect(resultsIn(join(root, 'merged'))).toEqual(resultsIn(join(root, '1-1')));
});

test('merge names every shard that is wrong, and writes nothing', async () => {
  const [sweep, root] = [sweepOf(VARY), scratchFolder()];
  const of4 = (index) => ({ index, count: 4 });
  await write(join(root, 'other'), sweepOf(VARY, { last: 2 }), { shard: of4(3) });
  await write(join(root, 'a'), sweep, { shard: of4(1) });
  await write(join(root, 'again'), sweep, { shard: of4(1) });
  await write(join(root, 'cut'), sweep, { shard: of4(2), most: 1 });
  await write(join(root, 'half'), sweep, { shard: { index: 2, count: 2 } });
  mkdirSync(join(root, 'empty'));
  const folders = ['other', 'a', 'again', 'cut', 'half', 'empty'].map((name) => join(root, name));
  const { problem } = await mergeSweep(folders, join(root, 'out')).catch((error) => error);
  expect(problem.replaceAll(`${root}/`, '').split('\n    ').slice(1)).toEqual([
    'missing: shards 3/4, 4/4',
    'repeated: shard 1/4 is both a and again',
    'incomplete: shard 2/4 in cut has not finished',
    'mismatched: half is shard 2/2, but a is one of 4',
    'mismatched: other is of another sweep than a',
    'mismatched: empty holds no sweep',
  ]);
  expect(existsSync(join(root, 'out'))).toBe(false);
});

test('names stay text in tables and charts', async () => {
  const names = ['=1+1', 'a "b", c', '$(id)', "<script>'&"];
  const folder = scratchFolder();
  const sweep = sweepOf([`name=${names.map((name) => JSON.stringify(name))}`, ...VARY]);
  await write(folder, sweep, { view: { ...VIEW, metrics: ['makespanSeconds'] } });
  for (const table of ['runs.csv', 'summary.csv']) {
    expect([...new Set(readCsv(folder, table).map(({ name }) => name))]).toEqual(["'=1+1", ...names.slice(1)]);
  }
  for (const chart of ['makespanSeconds.svg', 'makespanSeconds-difference.svg']) {
    const svg = contentsOf(folder)[chart];
    expect(svg).toContain('>$(id)</text>');
    expect(svg).toContain(">&lt;script&gt;'&amp;</text>");
    expect(svg).toContain('mark-area');
  }
});
