import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { exportFigures } from '../../../../sim/views/charts/node/export-figures.js';
import { printRenderer } from '../../../../sim/views/charts/node/print-renderer.js';
import { readRuns } from '../../../../sim/views/report/node/read-run.js';
import { writeReport } from '../../../../sim/views/report/node/write-report.js';
import { clustersim, contentsOf, readCsv, scratchFolder } from '../../../support/cli.js';
import { collect, HOSTILE, HOSTILE_RUN, saveRun } from './support.js';

const quiet = () => {};

async function savedRun(document = HOSTILE_RUN) {
  const folder = join(scratchFolder(), 'run');
  await saveRun(folder, document);
  return folder;
}

function edit(folder, name, change) {
  writeFileSync(join(folder, name), change(readFileSync(join(folder, name), 'utf8')));
}

const CRASHING = {
  version: 1,
  cluster: {
    workers: [{ count: 4, cores: 2 }],
    network: { bandwidth: '100MB/s', latency: '50us', racks: { size: 2 } },
  },
  costs: { steps: { dispatch: '1ms' } },
  workload: [{ reduction: { leaves: 200, duration: { uniform: ['1s', '2s'] }, outputSize: '10MB' } }],
  faults: [{ kind: 'crash', worker: 'node0', at: '40s' }],
};

test.each([
  ['odd names', HOSTILE_RUN],
  ['recoveries, and more than one chunk of trace', CRASHING],
])('a saved run with %s gives the same data as the live one', async (_, document) => {
  const folder = await savedRun(document);
  expect(readRuns([folder], quiet)[0].data).toEqual(collect(scenarioFromData(document)).data);
});

test('a trace with other line ends, or without its scenario, is still read, with a warning', async () => {
  const folder = await savedRun();
  const [{ data }] = readRuns([folder], quiet);
  edit(folder, 'trace.jsonl', (text) => text.replaceAll('\n', '\r\n').trimEnd());
  expect(readRuns([folder], quiet)[0]).toMatchObject({
    data,
    warnings: [expect.stringContaining('trace.jsonl has changed')],
  });
  rmSync(join(folder, 'scenario.json'));
  const [bare] = readRuns([folder], quiet);
  expect(bare.data).toMatchObject({
    timeline: { ...data.timeline, workerCores: undefined },
    waits: data.waits,
    path: undefined,
  });
  expect(bare.warnings.join()).toContain('no critical path');
});

test('a folder that is incomplete, damaged or newer is refused, and gets no report', async () => {
  const sound = await savedRun();
  const damages = [
    ['summary.json', undefined, /no summary.json/],
    ['trace.jsonl', undefined, /no trace.jsonl/],
    ['summary.json', (text) => text.replace('"formatVersion": 1', '"formatVersion": 2'), /newer format 2/],
    ['summary.json', (text) => text.replace('"work"', '"lost"'), /"work" is missing/],
    ['summary.json', (text) => text.replace('"total": 3', '"total": 4'), /has 3 tasks, but summary.json counts 4/],
    ['trace.jsonl', (text) => text.replace('"formatVersion":1', '"formatVersion":2'), /newer format 2/],
    ['trace.jsonl', (text) => text.slice(0, text.length / 2), /cut short/],
    ['trace.jsonl', (text) => text.replace('"to":"READY"', '"to":"REA'), /trace.jsonl:\d+: damaged: this line/],
    ['trace.jsonl', (text) => text.replace('"to":"READY"', '"to":"ASLEEP"'), /not a record/],
    ['trace.jsonl', (text) => text.replace('"timeUs":0', '"timeUs":99000000'), /out of order/],
    ['trace.jsonl', (text) => text.replace(/.*"to":"DONE".*\n/, ''), /ends 2 tasks, but summary.json counts 3/],
  ];
  for (const [name, change, message] of damages) {
    const folder = scratchFolder();
    cpSync(sound, folder, { recursive: true });
    if (change === undefined) {
      rmSync(join(folder, name));
    } else {
      edit(folder, name, change);
    }
    await expect(writeReport([folder], quiet)).rejects.toThrow(message);
    expect(readdirSync(folder).filter((file) => /report|clustersim/.test(file))).toEqual([]);
  }
  await expect(writeReport([sound, `${sound}/`], quiet)).rejects.toThrow(/given twice/);
});

test("a report changes nothing else, leaves with its run, and never replaces the user's file", async () => {
  const folder = await savedRun();
  const before = contentsOf(folder);
  await writeReport([folder], quiet);
  const { 'report.html': page, ...rest } = contentsOf(folder);
  expect(rest).toEqual(before);
  await writeReport([folder], quiet);
  expect(contentsOf(folder)['report.html'] === page).toBe(true);

  await saveRun(folder, { ...HOSTILE_RUN, seed: 2 });
  expect(existsSync(join(folder, 'report.html'))).toBe(false);
  writeFileSync(join(folder, 'report.html'), 'mine');
  await expect(writeReport([folder], quiet)).rejects.toThrow(/not an earlier report/);
  await saveRun(folder, HOSTILE_RUN);
  expect(contentsOf(folder)['report.html']).toBe('mine');
});

test('figures have the width of their column, and names stay text in them', async () => {
  const [folder, out] = [await savedRun(), scratchFolder()];
  await exportFigures({ folders: [folder], out, format: 'svg', isTitled: true }, quiet);
  for (const [name, svg] of Object.entries(contentsOf(out)).filter(([file]) => file.endsWith('.svg'))) {
    const [, widthMm, widthPx] = /width="(\d+)mm".*?viewBox="0 0 ([\d.]+)/.exec(svg).map(Number);
    expect(widthMm).toBe(name.includes('one-column') ? 85 : 175);
    // So the type is within 3% of its nominal size.
    expect(Math.abs((widthPx * 25.4) / 96 / widthMm - 1), name).toBeLessThan(0.03);
    expect(svg).not.toMatch(/<img|<b>|<\/script/);
  }
  expect(new Set(readCsv(out, 'timeline.two-column.csv').map(({ task }) => task))).toEqual(
    new Set([HOSTILE, "'=1+1", 'é"\\', '']),
  );

  await exportFigures(
    { folders: [folder], out, format: 'charts', charts: ['queue'], size: 'one-column', isTitled: true },
    quiet,
  );
  const png = readFileSync(join(out, 'queue.one-column.png'));
  expect(png.readUInt32BE(16)).toBe(1004);
  // 11,811 dots a metre each way, with the checksum that every PNG of 300 dots an inch has.
  expect(png.subarray(33, 54).toString('hex')).toBe('000000097048597300002e2300002e230178a53f76');
  const pdf = readFileSync(join(out, 'queue.one-column.pdf'), 'latin1');
  expect(Number(/MediaBox \[0 0 ([\d.]+)/.exec(pdf)[1])).toBeCloseTo((85 / 25.4) * 72, 2);
  expect(pdf).not.toMatch(/\/Subtype \/Image|\/BaseFont/);
  const drawing = inflateSync(Buffer.from(/stream\n(.*?)\nendstream/s.exec(pdf)[1], 'latin1')).toString();
  // Only letters have curves.
  expect(drawing.match(/ [cv]$/gm).length).toBeGreaterThan(500);
  expect(existsSync(join(out, 'timeline.one-column.svg'))).toBe(true);

  const zoomed = {
    folders: [folder],
    out,
    format: 'vega-lite',
    charts: ['queue'],
    size: 'two-column',
    fromUs: 2e6,
    toUs: 4e6,
    isTitled: false,
  };
  const notes = [];
  const files = await exportFigures(zoomed, (note) => notes.push(note));
  expect(notes).toEqual([expect.stringMatching(/^removed \d+ files of an earlier export/)]);
  expect(readdirSync(out).sort()).toEqual(['figures.json', ...files].sort());
  expect(JSON.parse(contentsOf(out)['queue.two-column.vl.json']).concat[0].encoding.x.scale.domain).toEqual([2, 4]);
  expect(contentsOf(out)['queue.two-column.txt']).toMatch(/^Queue length\.\nMeans over bins/);
  edit(out, 'queue.two-column.csv', (text) => `${text}mine`);
  await expect(exportFigures(zoomed, quiet)).rejects.toThrow(/will not overwrite queue.two-column.csv/);
  await expect(exportFigures({ ...zoomed, charts: ['queue', 'qeue'] }, quiet)).rejects.toThrow(/Did you mean "queue"/);
  await expect(exportFigures({ ...zoomed, colouring: 'user' }, quiet)).rejects.toThrow(/cannot colour by user/);
  await expect(exportFigures({ ...zoomed, fromUs: 5e6 }, quiet)).rejects.toThrow(/no time to show/);
});

test('a machine with no font is told so, and gets no PNG without text', () => {
  expect(() => printRenderer({ loadSystemFonts: false })).toThrow(/no font/);
});

test('export refuses flags that do not suit its format', () => {
  for (const [words, message] of [
    [['--format', 'svg'], /need a folder/],
    [['--format', 'swf', '--chart', 'queue'], /--chart is for charts/],
    [['--format', 'svg', '--out', 'x', '--from', 'soon'], /--from: .*"soon"/],
  ]) {
    expect(clustersim(['export', 'run', ...words])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  }
});
