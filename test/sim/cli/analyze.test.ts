import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BIN, clustersim, execute, readCsv, scratchFolder } from '../../support/cli.js';
import { fluxJob, RECORDINGS, recordedText, VineLog } from '../run/logs/logs.js';

const SMALL = new VineLog().ready(1, 1).run(1, 2, 3).end(4).text;

describe('clustersim analyze', () => {
  it('writes a folder that explain and replay can use', () => {
    const cwd = scratchFolder();
    const analysis = clustersim(['analyze', join(RECORDINGS, 'forsaken-url-7.16.4'), '--out', 'seen', '--json'], {
      cwd,
    });
    expect(analysis.status).toBe(1);
    expect(readFileSync(join(cwd, 'seen/summary.json'), 'utf8')).toBe(analysis.stdout);
    expect(readCsv(cwd, 'seen/tasks.csv')[0]).toMatchObject({ task: '1', state: 'READY', attempts: '10' });
    const story = JSON.parse(clustersim(['explain', 'seen', '--task', '1', '--json'], { cwd }).stdout);
    expect(story).toMatchObject({ attempts: 10, findings: [{ kind: 'livelock' }] });
    expect(story.lines.filter(({ side }) => side === 'truth')).toEqual([]);
    expect(clustersim(['replay', 'seen'], { cwd }).status).toBe(0);
  });

  it('refuses to replay a log that has changed, and still explains it', () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'log'), SMALL);
    expect(clustersim(['analyze', 'log', '--out', 'seen'], { cwd }).status).toBe(0);
    appendFileSync(join(cwd, 'log'), SMALL);
    expect(clustersim(['replay', 'seen'], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('has changed'),
    });
    expect(clustersim(['explain', 'seen', '--task', '1'], { cwd }).stdout).toContain('DONE after 1 attempt');
  });

  it.each(['analyze', 'run'])('%s reads standard input', (command) => {
    const log = join(RECORDINGS, 'wq-bag-w4/transactions.gz');
    const { stdout } = execute('sh', ['-c', '"$0" "$1" "$2" - --json < "$3"', process.execPath, BIN, command, log]);
    expect(JSON.parse(stdout)).toMatchObject({ verdict: 'ok', tasks: { done: 200 } });
  });

  it('names Flux jobs after their files or folders', () => {
    const cwd = scratchFolder();
    mkdirSync(join(cwd, 'jobs/f2Ab/guest'), { recursive: true });
    writeFileSync(join(cwd, 'jobs/f2Ab/eventlog'), fluxJob(0, 1, 2));
    writeFileSync(join(cwd, 'jobs/f2Ab/guest/eventlog'), '{"timestamp":1,"name":"init"}\n');
    writeFileSync(join(cwd, 'jobs/f3Cd.eventlog'), fluxJob(1, 2, 3));
    writeFileSync(join(cwd, 'jobs/notes.txt'), 'Tuesday');
    expect(clustersim(['analyze', 'jobs', '--out', 'seen'], { cwd }).stderr).toContain('notes.txt');
    expect(readCsv(cwd, 'seen/tasks.csv').map(({ task }) => task)).toEqual(['f2Ab', 'f3Cd']);
  });

  it.each([
    ['', 'empty'],
    ['\u0000\u0001\u0002\u0000\u0000', 'not a text file'],
    [SMALL.slice(0, 60), 'no task'],
    ['; MaxProcs: 4\n1 0 0 5 1 -1 -1 1 9 -1 1 1 1 1 1 1 -1 -1\n', 'Use "clustersim run"'],
    ['{"schemaVersion":"1.5","workflow":{}}', 'Use "clustersim run"'],
  ])('refuses %j', (text, words) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'log'), text);
    const { status, stdout, stderr } = clustersim(['analyze', 'log'], { cwd });
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toContain(words);
  });
});

describe('what a log leaves unknown is said', () => {
  function analyse(files) {
    const cwd = scratchFolder();
    for (const [name, text] of Object.entries(files)) {
      writeFileSync(join(cwd, name), text);
    }
    return clustersim(['analyze', '.'], { cwd });
  }

  const [transactions, taskgraph] = ['transactions', 'taskgraph'].map((name) =>
    recordedText(join(RECORDINGS, 'tree-w4-r1-kill'), name),
  );

  it('a task graph that is missing or cut short', () => {
    const cut = taskgraph.slice(0, taskgraph.indexOf('\n', 8000) + 1);
    expect(analyse({ transactions, taskgraph }).stderr).not.toContain('unknown');
    expect(analyse({ transactions }).stderr).toContain('No "taskgraph" lies beside the log');
    expect(analyse({ transactions, taskgraph: cut }).stderr).toMatch(/The task graph lacks \d+ tasks/);
  });

  it('an eventlog that is empty', () => {
    const job = fluxJob(1, 2, 3);
    expect(analyse({ 'a.jsonl': job, 'notes.md': '' }).status).toBe(0);
    expect(analyse({ 'a.jsonl': job, 'b.jsonl': '' })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('inconclusive'),
    });
  });
});
