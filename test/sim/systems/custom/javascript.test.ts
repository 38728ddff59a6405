import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { simulate, simulateAsync } from '../../../../sim/index.js';
import { clustersim, folderWith, scratchFolder } from '../../../support/cli.js';

/** `note` shows in the result's `peakSizes` when something happened, in milliseconds. The source starts on line 2. */
const PRELUDE = `import { setTimeout as sleep } from 'node:timers/promises'; let host; const note = (label, value = performance.now()) => host.reportSize(label, value);\n`;
const EPILOGUE = `
const run = (given) => { host = given; return programs[host.role]?.(); };
export default { manager: run, worker: run, longestTimeoutMs: 100_000, ...programs.declared };
`;

const SCENARIO = {
  cluster: { workers: [{ count: 1 }], network: { latency: '500us' } },
  workload: [{ tasks: [{ id: 'a', duration: '1s' }] }],
};

function systemOf(programs, top = '') {
  const file = join(scratchFolder(), 'mine.mjs');
  writeFileSync(file, `${PRELUDE}const programs = { ${programs} };\n${top}${EPILOGUE}`);
  return file;
}

/** A message takes 1 ms. */
const run = (programs, scenario = {}) => simulate({ ...SCENARIO, system: systemOf(programs), ...scenario });

test("promises, ticks and timers run in Node's own order", () => {
  const body = `
    const order = [];
    await new Promise((resolve) => setTimeout(resolve, 1));
    setTimeout(() => { order.push('first'); Promise.resolve().then(() => order.push('its promise')); clearTimeout(never); }, 20);
    const never = setTimeout(() => order.push('cleared'), 20);
    setTimeout((word) => { order.push(word); process.nextTick(() => order.push('its tick')); }, 20, 'second');
    setImmediate(() => order.push('immediate'));
    queueMicrotask(() => order.push('microtask'));
    await new Promise((resolve) => setTimeout(resolve, 100));`;
  const { peakSizes } = run(`async manager() { ${body} note(order.join()); }`);
  const real = new (async () => {}).constructor(`${body} return order.join();`)();
  return expect(real).resolves.toBe(Object.keys(peakSizes)[0]);
});

test('every way to wait and to read the time is virtual', () => {
  const { peakSizes } = run(`async manager() {
    const [date, nanos] = [new Date(), process.hrtime.bigint()];
    note(date.toISOString());
    await sleep(1000); note('sleep');
    await (await import('node:util')).promisify(setTimeout)(1000); note('promisified');
    await (await import('node:timers/promises')).scheduler.wait(1000); note('wait');
    await host.receive();
    await host.receive({ signal: AbortSignal.timeout(1000) }).catch(({ name }) => note(name));
    while (performance.now() < 4002) await new Promise(setImmediate);
    note('date', Date.now() - date); note('hrtime', Number(process.hrtime.bigint() - nanos) / 1e6);
    note('perf_hooks', (await import('node:perf_hooks')).performance.now());
  }`);
  expect(peakSizes).toEqual({
    '2020-01-01T00:00:00.000Z': 0,
    ...{ sleep: 1000, promisified: 2000, wait: 3000, TimeoutError: 4000 },
    ...{ date: 4002, hrtime: 4002, perf_hooks: 4002 },
  });
});

test('draws follow from the seed and the host, and no state outlives a host or a run', () => {
  const system = systemOf(
    `worker() {
      for (let extra = 0; host.name === 'node0' && extra < host.setup.options.extra; extra++) Math.random();
      const draws = [Math.random(), crypto.randomUUID(), randomBytes(4).toString('hex'), randomInt(9999), getRandomValues(new Uint32Array(1))];
      note([host.name, ++starts, ...draws].join(' '));
      note('global', globalThis.shared = (globalThis.shared ?? 0) + 1);
    }`,
    "import { getRandomValues, randomBytes, randomInt } from 'node:crypto'; let starts = 0;",
  );
  const notesOf = (seed, extra) => {
    const scenario = { ...SCENARIO, seed, cluster: { workers: [{ count: 2 }] } };
    const { global, ...notes } = simulate({
      ...scenario,
      system: { name: 'custom', use: system, options: { extra } },
    }).peakSizes;
    expect(global).toBe(2);
    return Object.keys(notes).map((text) => text.split(' '));
  };
  const [first, again, disturbed, other] = [notesOf(1, 0), notesOf(1, 0), notesOf(1, 3), notesOf(2, 0)];
  expect(again).toEqual(first);
  expect(first.map(([, starts]) => starts)).toEqual(['1', '1']);
  expect(disturbed[1]).toEqual(first[1]);
  for (const unlike of [first[1], disturbed[0], other[0]]) {
    expect(unlike.slice(2).filter((draw) => first[0].includes(draw))).toEqual([]);
  }
});

test("a pause holds only its host's timers, and an interval does not catch up", () => {
  const ticks = `{ let count = 0; const timer = setInterval(() => { note(host.name + ++count); if (count === 3) clearInterval(timer); }, 1000); }`;
  const faults = [{ kind: 'pause', worker: 'node0', at: '1500ms', for: '3s' }];
  expect(run(`manager() ${ticks}, worker() ${ticks}`, { faults }).peakSizes).toEqual({
    ...{ manager1: 1000, manager2: 2000, manager3: 3000 },
    ...{ node01: 1000, node02: 4500, node03: 5000 },
  });
});

test('a crash drops timers, runs no finally block, and leaves what was synced', () => {
  const { peakSizes } = run(
    `async worker() {
      note('log ' + host.log);
      host.append(1); host.sync(); host.append(2);
      try { await sleep(5000); } finally { note('ended', globalThis.ends = (globalThis.ends ?? 0) + 1); note('at'); }
    }`,
    { faults: [{ kind: 'crash', worker: 'node0', at: '1s', for: '1s' }] },
  );
  expect(peakSizes).toEqual({ 'log ': 0, 'log 1': 2000, ended: 1, at: 7000 });
});

test('a poll is no progress and costs no event each, and a final check sees how far it got', () => {
  const { findings } = run(
    `manager() { let polls = 0; setInterval(() => polls++, 10); host.atEnd((why) => { throw new Error(why + ' ' + (polls >= 20_000)); }); }`,
    { limits: { events: 100 } },
  );
  expect(findings[0].details.error).toMatchObject({ text: 'Error: no-progress true', place: 'mine.mjs:2' });
});

test('connections carry copies in order and end, and an abort kills a process', () => {
  const result = run(`
    manager() { host.listen(1, (link) => { const data = { n: 1 }; link.send('x', data); data.n = 2; link.send('y', data); link.close(); }); },
    async worker() {
      await host.connect('manager', 2).catch(({ cause }) => note(cause));
      const link = await host.connect('manager', 1);
      try { for (;;) { const { type, data } = await link.receive(); note(type, data.n); } } catch ({ name }) { note(name); }
      await host.run('a', { signal: AbortSignal.timeout(500) }).catch(() => note('killed'));
      note(await host.run('a'));
      host.move('a', 'DONE');
    }`);
  expect(result.peakSizes).toEqual({ refused: 2, x: 1, y: 2, ConnectionClosed: 4, killed: 504, success: 1504 });
  expect(result).toMatchObject({ verdict: 'ok', metrics: { attempts: 2 } });
});

test('real I/O is a violation that names its line, even if it is caught', () => {
  const escapes = [
    "(await import('node:net')).connect(missing)",
    "(await import('node:http')).get({ socketPath: missing })",
    "(await import('node:net')).createServer().listen(missing)",
    "await fetch('data:,')",
    "await (await import('node:fs/promises')).readFile(missing)",
    "(await import('node:fs')).readFile(missing, () => {})",
    "(await import('node:child_process')).exec('true')",
    "new (await import('node:worker_threads')).Worker(missing)",
    "(await import('node:zlib')).gzip('', () => {})",
    "(await import('node:zlib')).createGzip()",
    'new MessageChannel()',
    "await crypto.subtle.digest('SHA-256', new Uint8Array())",
  ];
  const cases = escapes.map((line) => `async () => { ${line} }`).join(',\n');
  const use = systemOf(
    `worker: () => [${cases}][host.setup.options.line - 2]().catch(() => {})`,
    "const missing = import.meta.filename + '.none';",
  );
  for (const [position, text] of escapes.entries()) {
    const line = position + 2;
    const [{ details }] = simulate({ ...SCENARIO, system: { name: 'custom', use, options: { line } } }).findings;
    const error = { place: `mine.mjs:${line}`, text: expect.stringMatching(/^RealWorldError/) };
    expect(details, text).toMatchObject({ rule: 'scheduler-threw', host: 'node0', error });
  }
});

test('the synchronous forms work', () => {
  const { peakSizes } = run(`async manager() {
    const [{ gunzipSync, gzipSync }, { readFileSync }] = [await import('node:zlib'), await import('node:fs')];
    note(structuredClone(String(gunzipSync(gzipSync(readFileSync(import.meta.filename))))).slice(0, 6));
  }`);
  expect(peakSizes).toEqual({ import: 0 });
});

test.for([
  ['setTimeout(() => null.x, 5)', 'threw'],
  ["void Promise.reject('no')", 'threw'],
  ["process.nextTick(() => { throw new Error('no'); })", 'threw'],
  ["host.run('nobody')", 'wrong-output'],
  ['process.exit(3)', 'exited'],
  ['for (;;) await null', 'hung'],
])('%s ends the run as %s', ([line, kind]) => {
  const options = kind === 'hung' ? { schedulerTimeoutMs: 300 } : {};
  const { findings } = simulate({ ...SCENARIO, system: systemOf(`async worker() { ${line} }`) }, options);
  expect(findings[0].details.error.kind).toBe(kind);
});

test.for([
  ['a missing package', "import 'no-such-package';", 'no-such-package'],
  ['bad syntax', '\nlet let;', 'mine.mjs:4'],
  ['a wait at the top level', 'await sleep(1);', 'await'],
  ['no timeout', 'programs.declared = { longestTimeoutMs: undefined };', 'lacks a "longestTimeoutMs"'],
])('%s is bad input', ([, top, cause]) => {
  const problem = expect.stringContaining(cause);
  expect(() => simulate({ ...SCENARIO, system: systemOf('', top) })).toThrow(expect.objectContaining({ problem }));
});

test('it imports TypeScript, CommonJS and JSON, and a change to any of them is seen by the next run', () => {
  const system = systemOf(
    "manager() { note('sum', typed + common + data.n); }",
    "import typed from './typed.js'; import common from './common.cjs'; import data from './data.json';",
  );
  const write = (name, text) => writeFileSync(join(system, '..', name), text);
  write('typed.ts', 'export default 1 as number;');
  write('common.cjs', 'module.exports = 20;');
  write('data.json', '{ "n": 300 }');
  expect(simulate({ ...SCENARIO, system }).peakSizes).toEqual({ sum: 321 });
  write('common.cjs', 'module.exports = 4000;');
  expect(simulate({ ...SCENARIO, system }).peakSizes).toEqual({ sum: 4301 });
});

test("only a manager's work is counted, and a callback's goes to the function around it", () => {
  const system = systemOf(
    'async manager() { await sleep(5); scan(100); }, worker() { scan(5000); }',
    'function scan(count) { Array.from({ length: count }).forEach(() => {}); }',
  );
  const { work } = simulate({ ...SCENARIO, system, costs: { steps: { '*': '1us' } } });
  expect(work['mine.mjs:scan']).toEqual({ steps: 101, seconds: 0.000101 });
});

test('what it prints stays off standard output', () => {
  const system = systemOf("manager() { console.log('noise'); }");
  const { stdout, stderr } = clustersim(['run', 's.json', '--system', system, '--json'], { cwd: folderWith(SCENARIO) });
  expect([JSON.parse(stdout).verdict, stderr]).toEqual(['stall', 'noise\n']);
});

test('simulateAsync gives the same results, while other work and other runs go on', async () => {
  const set = ['workload.0.bag.count=80'];
  let turns = 0;
  setImmediate(() => turns++);
  const results = await Promise.all([1, 2].map((seed) => simulateAsync('queue-race', { seed, set })));
  expect(turns).toBe(1);
  expect(results).toEqual([1, 2].map((seed) => simulate('queue-race', { seed, set })));
});
