import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BIN, clustersim, execute, folderWith, ROOT, scratchFolder } from '../../support/cli.js';
import { bag, CHAIN, tasksNamed } from './scenarios.js';

const IMPORT_SPY = `
import { writeSync } from 'node:fs';
export function resolve(name, context, next) {
  writeSync(2, '<' + name + '>');
  return next(name, context);
}`;

function edit(path, change) {
  writeFileSync(path, change(readFileSync(path, 'utf8')));
}

function afterRun(scenario, ...flags) {
  const cwd = folderWith(scenario);
  expect(clustersim(['run', 's.json', '--out', 'out', ...flags], { cwd }).stderr).toBe('');
  return cwd;
}

describe('run', () => {
  test('reports in text or JSON, and writes nothing without --out', () => {
    const cwd = folderWith(CHAIN);
    expect(clustersim(['run', 's.json'], { cwd }).stdout).toMatch(
      /^chain \(seed 1\): ok\n.*2 of 2 done.*Makespan +4 s/s,
    );
    const { status, stdout } = clustersim(['run', 's.json', '--json', '--seed', '7'], { cwd });
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ verdict: 'ok', seed: 7, tasks: { done: 2 } });
    expect(readdirSync(cwd)).toEqual(['s.json']);
  });

  test('takes --set more than once, also before the scenario', () => {
    const words = ['run', '--set', 'workload.0.bag.count=3', '--set', 'name=x', 's.json', '--json'];
    const { stdout } = clustersim(words, { cwd: folderWith(bag(10)) });
    expect(JSON.parse(stdout)).toMatchObject({ name: 'x', tasks: { total: 3 } });
  });

  test('exits with 1, and says why, when the expectation is not met', () => {
    const { status, stdout } = clustersim(['run', 's.json'], {
      cwd: folderWith({ ...CHAIN, expect: { verdict: 'stall' } }),
    });
    expect(status).toBe(1);
    expect(stdout).toMatch(/Not as expected:\n.*stall/);
  });

  test('without --out it loads no library for charts, tables or progress', () => {
    const cwd = folderWith(bag(10));
    writeFileSync(join(cwd, 'hook.mjs'), IMPORT_SPY);
    writeFileSync(
      join(cwd, 'spy.mjs'),
      `import { register } from 'node:module'; register('./hook.mjs', import.meta.url);`,
    );
    // In the bundled bin, imports no longer carry the libraries' names.
    const unbundled = join(ROOT, 'dist/sim/cli/main.js');
    const { stderr } = execute(process.execPath, ['--import', './spy.mjs', unbundled, 'run', 's.json'], { cwd });
    expect(stderr).toContain('<yargs>');
    expect(stderr).not.toMatch(/<(vega|csv-stringify|cli-progress)/);
  });

  test.for(["it's $HOME", '-x', '007', 'red\u001b[31m'])(
    'the command that it suggests works for a task named %j',
    (id) => {
      const cwd = folderWith({ ...tasksNamed([id]), name: 'bell\u0007' });
      const { stdout } = clustersim(['run', 's.json', '--out', 'my é run'], { cwd });
      const words = stdout.match(/Next: (?:npx )?clustersim (.*)/)[1];
      const explained = execute('bash', ['-c', `"$0" "$1" ${words}`, process.execPath, BIN], { cwd });
      expect(explained.stdout).toContain('DONE after 1 attempt');
      expect(stdout + explained.stdout).not.toMatch(/[^\P{Cc}\n]/u);
    },
  );
});

test('list names both cases', () => {
  const cases = JSON.parse(clustersim(['list', '--json']).stdout).filter((entry) => entry.kind === 'case');
  expect(cases.map((entry) => entry.name)).toEqual(expect.arrayContaining(['stuck-task-loop', 'throughput-decay']));
  expect(clustersim(['list']).stdout).toContain('faulty (default), fixed');
});

test('validate checks every variant unless one is named', () => {
  const variants = { good: { seed: 2 }, bad: { scheduler: { queue: 'nonsense' } } };
  const cwd = folderWith({ ...bag(5), variants });
  const all = clustersim(['validate', 's.json'], { cwd });
  expect(all.status).toBe(2);
  expect(all.stderr).toContain('variant "bad"');
  const one = clustersim(['validate', 's.json', '--variant', 'good', '--json'], { cwd });
  expect(JSON.parse(one.stdout)).toMatchObject({ valid: true, variants: [{ variant: 'good', tasks: 5, workers: 4 }] });
});

describe('replay', () => {
  test('repeats a run with its seed and overrides, without the original file or the trace', () => {
    const cwd = afterRun(bag(20), '--seed', '5', '--set', 'cluster.workers.0.count=2');
    rmSync(join(cwd, 's.json'));
    rmSync(join(cwd, 'out/trace.jsonl'));
    const { status, stdout } = clustersim(['replay', 'out', '--json'], { cwd });
    expect([status, JSON.parse(stdout).same]).toEqual([0, true]);
  });

  test('given a file, points to its folder only if that holds a run', () => {
    const cwd = afterRun(bag(20));
    expect(clustersim(['replay', 'out/tasks.csv'], { cwd }).stderr).toContain('Did you mean "out"?');
    expect(clustersim(['replay', 's.json'], { cwd }).stderr).toContain('Give a folder that');
  });

  test('exits with 1 on a difference, and names a difference of versions', () => {
    const cwd = afterRun(bag(20));
    edit(join(cwd, 'out/scenario.json'), (text) => JSON.stringify({ ...JSON.parse(text), seed: 99 }));
    const edited = clustersim(['replay', 'out'], { cwd });
    expect(edited.status).toBe(1);
    expect(edited.stderr).toContain('scenario.json has changed');
    expect(edited.stdout).not.toContain('versions');

    edit(join(cwd, 'out/summary.json'), (text) => JSON.stringify({ ...JSON.parse(text), version: '0.0.1' }));
    const older = clustersim(['replay', 'out'], { cwd });
    expect(older.status).toBe(1);
    expect(older.stdout).toContain('so do the versions: clustersim 0.0.1');
  });
});

describe('explain', () => {
  test("tells of a task's input on its way, and gives the nearest id for an unknown one", () => {
    const cwd = afterRun(CHAIN);
    expect(clustersim(['explain', 'out', '--task', 'use'], { cwd }).stdout).toMatch(
      /belief +READY → RUNNING.*truth +f \(1 MB\) starts from node0 to gpu0.*f reaches gpu0.*starts on gpu0.*→ DONE/s,
    );
    const unknown = clustersim(['explain', 'out', '--task', 'mkae'], { cwd });
    expect(unknown.status).toBe(2);
    expect(unknown.stderr).toContain('Did you mean "make"?');
  });

  test('follows a lost file through its recovery task', () => {
    const cwd = afterRun({ ...CHAIN, faults: [{ kind: 'crash', worker: 'node0', at: '2.5s', for: '5s' }] });
    const story = (task) => clustersim(['explain', 'out', '--task', task], { cwd }).stdout;
    expect(story('use')).toMatch(/node0 crashes.*recovery task make~recovery1: submitted.*f reaches gpu0/s);
    expect(story('make')).toMatch(/→ DONE.*node0 crashes.*recovery task make~recovery1/s);
    expect(story('make~recovery1')).toContain('DONE after 1 attempt');
  });

  test('falls back on the trace when the scenario no longer loads', () => {
    const cwd = afterRun({ ...CHAIN, faults: [{ kind: 'crash', worker: 'node0', at: '2.5s', for: '5s' }] });
    rmSync(join(cwd, 'out/scenario.json'));
    const { stdout, stderr } = clustersim(['explain', 'out', '--task', 'use', '--json'], { cwd });
    expect(stderr).toContain('no longer loads');
    expect(JSON.parse(stdout)).toMatchObject({ state: 'DONE', inputs: ['f'] });
    expect(clustersim(['explain', 'out', '--task', 'usee'], { cwd }).stderr).toContain('Did you mean "use"?');
  });

  test('names the line of a damaged record', () => {
    const cwd = afterRun(CHAIN);
    edit(join(cwd, 'out/trace.jsonl'), (text) => text.split('\n').with(3, '{"timeUs":0,"ki').join('\n'));
    expect(clustersim(['explain', 'out', '--task', 'use'], { cwd }).stderr).toContain('trace.jsonl:4: damaged');
  });
});

test.for([
  ['summary.json', undefined, 'not a complete run'],
  ['summary.json', (text) => text.slice(0, 50), 'not valid JSON'],
  ['summary.json', (text) => text.replace('"digest"', '"other"'), '"digest" is missing'],
  ['summary.json', (text) => text.replace('"formatVersion": 1', '"formatVersion": 2'), 'newer format 2'],
  ['trace.jsonl', (text) => text.slice(0, -200), 'cut short'],
  ['trace.jsonl', () => '', 'header'],
  ['trace.jsonl', (text) => text.replace('"formatVersion":1', '"formatVersion":2'), 'newer format 2'],
])('explain and replay refuse a folder with a bad %s (case %#)', ([name, change, message]) => {
  const cwd = afterRun(CHAIN);
  if (change === undefined) {
    rmSync(join(cwd, 'out', name));
  } else {
    edit(join(cwd, 'out', name), change);
  }
  for (const words of [['replay'], ['explain', '--task', 'use']]) {
    expect(clustersim([...words, 'out'], { cwd })).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  }
});

test('the demo tells both cases in one screenful, and the loop that it points to is folded', () => {
  const cwd = scratchFolder();
  const { status, stdout } = execute(process.execPath, [join(ROOT, 'dist/sim/cli/demo.js')], { cwd });
  const lines = stdout.trimEnd().split('\n');
  expect(status).toBe(0);
  expect(stdout).toMatch(/faulty +livelock.*fixed +ok.*faulty +decay.*fixed +ok/s);
  expect(lines.length).toBeLessThanOrEqual(44);
  expect(lines.filter((line) => line.length > 100)).toEqual([]);
  expect(readdirSync(join(cwd, 'results/runs'))).toHaveLength(4);

  const words = stdout.match(/Next: (?:npx )?clustersim (.*)/)[1].split(' ');
  expect(clustersim(words, { cwd }).stdout).toMatch(/livelock: .*more cycles like/s);
});

test("what a part logs stays out of the JSON, and its exception names the part's line", () => {
  const cwd = folderWith({
    cluster: { workers: [{}] },
    workload: [{ bag: { count: 1, duration: 1 } }],
    parts: { placement: './noisy.ts' },
  });
  const part = ['const choose = (): never => {', "  console.log('choosing');", "  throw new Error('no');", '};'];
  writeFileSync(
    join(cwd, 'noisy.ts'),
    [...part, "export default { seam: 'placement', create: () => ({ choose }) };"].join('\n'),
  );
  const { status, stdout, stderr } = clustersim(['run', 's.json', '--json'], { cwd });
  expect([status, stderr]).toEqual([1, 'choosing\n']);
  expect(JSON.parse(stdout).findings[0].details.error).toMatchObject({ text: 'no', place: 'noisy.ts:3' });
});
