import { appendFileSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { Simulation } from '../../../sim/run/simulation.js';
import { listBundled } from '../../../sim/scenario/node/bundled.js';
import { loadScenario, openScenario } from '../../../sim/scenario/node/load-scenario.js';
import { comparable, refusal, scratchFiles } from '../../support/inputs.js';

const WORKFLOW = readFileSync('scenarios/examples/word-count.json', 'utf8');
const HEAD = 'version: 1\ncluster:\n  workers: [{ cores: 2 }]\nworkload:\n';
const PLAIN = `${HEAD}  - bag: { name: \u00e9t\u00e9, count: 2, duration: 50\u00b5s }\n`;
const PART = `const seam: string = 'history';
export default { seam, options: { waitUs: 1 }, create: (_context, _builtin, options) => options };`;

describe('targets', () => {
  it('names a scenario after its file or its folder', () => {
    const path = scratchFiles({ 'first.yml': PLAIN, 'second/scenario.yaml': PLAIN });
    expect([path('first.yml'), path('second')].map((target) => loadScenario(target).scenario.name)).toEqual([
      'first',
      'second',
    ]);
  });

  it('offers the nearest bundled name or file', () => {
    const path = scratchFiles({ 'mine.yaml': PLAIN });
    expect(refusal(() => loadScenario('shufle')).hint).toBe('Did you mean "shuffle"?');
    expect(refusal(() => loadScenario(path('mine.yml'))).hint).toContain('mine.yaml');
    expect(refusal(() => loadScenario(path())).problem).toContain('has no scenario.yaml');
  });

  const examples = listBundled().filter(({ kind }) => kind === 'example');
  it.each(examples.flatMap(({ name, variants }) => [undefined, ...variants].map((variant) => [name, variant])))(
    'runs the example %s (variant %s) as expected',
    (name, variant) => {
      expect(new Simulation(loadScenario(name, { variant }).scenario).result().expectation).toEqual({
        met: true,
        problems: [],
      });
    },
  );

  it('resolves an opened scenario again without its files', () => {
    const path = scratchFiles({ 's.yaml': `${HEAD}  - file: w.json`, 'w.json': WORKFLOW });
    const resolve = openScenario(path('s.yaml'));
    const first = resolve().scenario;
    rmSync(path('s.yaml'));
    truncateSync(path('w.json'));
    expect(comparable(resolve().scenario)).toEqual(comparable(first));
  });
});

describe('files as people save them', () => {
  const json = {
    version: 1,
    cluster: { workers: [{ cores: 2 }] },
    workload: [{ bag: { name: '\u00e9t\u00e9', count: 2, duration: '50us' } }],
  };
  it.each([
    ['CRLF', PLAIN.replaceAll('\n', '\r\n')],
    ['CR', PLAIN.replaceAll('\n', '\r')],
    ['a byte order mark', `\ufeff${PLAIN}`],
    ['UTF-16LE', Buffer.from(`\ufeff${PLAIN}`, 'utf16le')],
    ['UTF-16BE with no mark', Buffer.from(PLAIN, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from(PLAIN, 'latin1')],
    ['gzip', gzipSync(PLAIN)],
    ['document markers and an empty section', `---\n${PLAIN}faults:\n---\n`],
    ['JSON with comments', `// mine\n${JSON.stringify(json).replace(/}$/, ',}')}`],
    ['YAML in braces', JSON.stringify(json).replace('"cluster":', 'cluster: ')],
  ])('reads %s', (_, contents) => {
    const path = scratchFiles({ 'a/s.yaml': PLAIN, 'b/s.yaml': contents });
    expect(comparable(loadScenario(path('b/s.yaml')).scenario)).toEqual(
      comparable(loadScenario(path('a/s.yaml')).scenario),
    );
  });

  it.each([
    ['', 'empty'],
    [Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13]), 'not a text file'],
    [gzipSync(PLAIN).subarray(0, 40), 'gzip data is damaged'],
    ['just words', 'neither a scenario nor a workload'],
    [WORKFLOW.slice(0, 500), 'ends too early'],
  ])('refuses damaged file %#', (contents, cause) => {
    const path = scratchFiles({ input: contents });
    expect(refusal(() => loadScenario(path('input'))).problem).toContain(cause);
  });

  it('refuses a file that is too large, packed or not', () => {
    const member = gzipSync(Buffer.alloc(10_000_000, ' '));
    const path = scratchFiles({ sparse: ' '.repeat(200_000), packed: Buffer.concat(Array(41).fill(member)) });
    truncateSync(path('sparse'), 400_000_001);
    expect(refusal(() => loadScenario(path('sparse'))).problem).toContain('holds more than the limit of 400 MB');
    expect(refusal(() => loadScenario(path('packed'))).problem).toContain('unpacks to more than the limit of 400 MB');
  });
});

describe('errors', () => {
  const listed = (...tasks) => `${HEAD}  - tasks:\n${tasks.map((task) => `      - { ${task} }\n`).join('')}`;
  it.each([
    [listed('id: a, duraton: 1s'), '6:18', 'Did you mean "duration"?'],
    [listed('id: a, duration: 1 fortnight'), '6:18', 'The units are'],
    [
      listed('id: a, duration: 1', 'id: b, duration: 1, after: c', 'id: c, duration: 1, after: b'),
      '7:31',
      'b -> c -> b',
    ],
    [
      listed('id: a, duration: 1, outputs: [{ name: data }]', 'id: b, duration: 1, inputs: [data, date]'),
      '7:46',
      'Did you mean "data"?',
    ],
    [listed('id: a, duration: 1, cores: 3'), '6:31', 'Lower the task'],
    [`${PLAIN}defaultVariant: v\nvariants:\n  v:\n    scheduler: { replicas: 0 }`, '9:18', 'at least 1'],
    [
      `${PLAIN}scheduler: { replicas: 0 }\ndefaultVariant: v\nvariants:\n  v: { scheduler: { queue: fifo } }`,
      '6:14',
      'at least 1',
    ],
    [`${HEAD}  - file: s.yml`, '5:5', 'Did you mean "s.yaml"?'],
    [`${HEAD}  - file: s.yaml`, '5:5', 'no known workload format'],
    [`${PLAIN}profile: no-such-profile`, '6:1', 'no bundled profile'],
    ['{"version": 1,\n"cluster": {"workers": [{},\n {"core": 2}]}}', '3:3', 'Did you mean "cores"?'],
  ])('points to the cause in case %#', (text, lineAndColumn, cause) => {
    const path = scratchFiles({ 's.yaml': text });
    const { message } = refusal(() => loadScenario(path('s.yaml')));
    expect(message).toContain(`s.yaml:${lineAndColumn}: `);
    expect(message).toContain(cause);
  });
});

describe('profiles and parts in files', () => {
  const files = {
    'run/s.yaml': `${HEAD}  - file: ../w.json.gz
  - bag: { count: 3, duration: { exponential: 1 } }
profile: ../site/profile.yaml
scheduler: { replicas: 3 }
variants:
  slow: { parts: { history: { options: { wait: 2s } } } }
  bare: { parts: { history: null } }`,
    'w.json.gz': gzipSync(WORKFLOW),
    'site/profile.yaml':
      'scheduler: { replicas: 2, queue: fifo }\ncosts: { perInput: 1ms }\nparts: { history: ./part.ts }',
    'site/part.ts': PART,
  };

  it('lays a scenario over its profile, whose paths are its own', () => {
    const path = scratchFiles(files);
    const { scheduler, costs, parts } = loadScenario(path('run/s.yaml'), { variant: 'slow' }).scenario;
    expect([scheduler.replicas, scheduler.queue, costs.perInputUs, parts.history.options]).toEqual([
      3,
      'fifo',
      1000,
      { waitUs: 2e6 },
    ]);
    expect(loadScenario(path('run/s.yaml'), { variant: 'bare' }).scenario.parts).toEqual({});
  });

  it('blames the profile for its own errors, and keeps the network out of it', () => {
    for (const line of ['costs: { perInput: 1x }', 'cluster: { network: {} }']) {
      const path = scratchFiles({ ...files, 'site/profile.yaml': `description: ours\n${line}` });
      expect(refusal(() => loadScenario(path('run/s.yaml'))).location).toMatchObject({
        file: path('site/profile.yaml'),
        line: 2,
      });
    }
  });

  it('takes a path in --set from the working folder', () => {
    const path = scratchFiles({ 'deep/down/s.yaml': PLAIN, 'part.js': PART.replace(': string', '') });
    const set = [`parts.history=${relative('.', path('part.js'))}`];
    expect(loadScenario(path('deep/down/s.yaml'), { set }).scenario.parts.history.options).toEqual({ waitUs: 1 });
  });

  it.each([
    ['throw new Error("no luck")', 'failed to load: no luck'],
    ['export default {{', 'failed to load'],
    ['export const x = 1;', 'no part as its default export'],
  ])('refuses the module %s', (source, cause) => {
    const path = scratchFiles({ ...files, 'site/part.ts': source });
    expect(refusal(() => loadScenario(path('run/s.yaml'))).problem).toContain(cause);
  });

  it('saves a scenario that loads the same from elsewhere, with no profile and no flags', () => {
    const path = scratchFiles(files);
    const first = loadScenario(path('run/s.yaml'), { variant: 'slow', seed: 5, set: ['cluster.workers.0.count=3'] });
    rmSync(path('site/profile.yaml'));
    const again = loadScenario(scratchFiles({ 'scenario.json': JSON.stringify(first.saved) })());
    expect(comparable(again.scenario)).toEqual(comparable(first.scenario));
    expect(again.scenario).toMatchObject({ name: 's', variant: 'slow', seed: 5 });
    expect(again.scenario.parts.history.options).toEqual({ waitUs: 2e6 });
    expect(JSON.stringify(again.saved)).toBe(JSON.stringify(first.saved));
  });

  it.each(['w.json.gz', 'site/part.ts'])('refuses a saved scenario once %s has changed', (file) => {
    const path = scratchFiles(files);
    const saved = scratchFiles({ 'scenario.json': JSON.stringify(loadScenario(path('run/s.yaml')).saved) });
    appendFileSync(path(file), '\n');
    expect(refusal(() => loadScenario(saved())).problem).toContain(`${file} has changed`);
  });
});
