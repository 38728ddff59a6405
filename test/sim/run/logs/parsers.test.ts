import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../../sim/input/input-error.js';
import { LogRun } from '../../../../sim/run/logs/log-run.js';
import { asWorkload } from '../../../../sim/scenario/logs/as-workload.js';
import { readTaskGraph } from '../../../../sim/scenario/logs/taskvine/task-graph.js';
import { eventlog, fluxHistory, fluxJob, inputOf, judge, VineLog, vineHistory } from './logs.js';

const SAMPLE = new VineLog(2)
  .ready(1, 1)
  .ready(2, 1)
  .ready(3, 1)
  .run(1, 2, 4)
  .at(4, 'WORKER worker-0 CACHE_UPDATE temp-a 500 2000000 1700000002000000')
  .bounce(2, 5)
  .send(3, 5, { worker: 1 })
  .at(6, 'WORKER worker-1 DISCONNECTION FAILURE')
  .ready(3, 6, { attempt: 2 })
  .at(6, 'WORKER worker-0 TRANSFER INPUT file-in 70 1000 1700000005999000')
  .run(2, 7, 8)
  .run(3, 7, 9, { result: 'SUCCESS  3' })
  .at(10, 'WORKER worker-0 DISCONNECTION EXPLICIT')
  .end(10).text;
const LISTED_GRAPH = `# taskvine taskgraph version 2
FILE file-in "my input.txt" 70
TASK T1 "sh" INPUTS OUTPUTS temp-a 
TASK T2 "sh" INPUTS temp-a file-in OUTPUTS 
`;
const DOT_GRAPH = `digraph "taskvine" {
"task-1" [color=green,label=""];
"task-1" -> "file-temp-a";
"file-temp-a" -> "task-2";
"file-file-in" -> "task-2";
}
`;
const WORK_QUEUE = `1000000 9 MANAGER START
1000000 9 WORKER worker-a 10.0.0.1:5  CONNECTION
2000000 9 TASK 1 WAITING default FIRST_RESOURCES {"cores":[2,"cores"]}
2000000 9 TASK 2 WAITING default FIRST_RESOURCES {}
3000000 9 TRANSFER INPUT 1 1 2.0 0.5 my data.txt
3000000 9 TASK 1 RUNNING 10.0.0.1:5  FIRST_RESOURCES {"cores":[2,"cores"]}
4000000 9 TASK 2 CANCELED
6000000 9 TASK 1 WAITING_RETRIEVAL 10.0.0.1:5 
6500000 9 TASK 1 RETRIEVED SUCCESS  0  {} {}
7000000 9 TASK 1 DONE SUCCESS  0  {} {}
8000000 9 MANAGER END
`;
const FLUX = [
  fluxJob(0, 1, 3, 'rank[0-1]/core[0-2,5] rank2/core0'),
  eventlog([0, 'submit', { urgency: 0 }], [5, 'urgency', { urgency: 16 }], [6, 'alloc'], [6, 'start']),
  eventlog([7, 'exception', { type: 'timeout', severity: 0 }], [8, 'finish', { status: 9 }], [8, 'clean']),
  eventlog([1, 'submit'], [1, 'dependency-add'], [2, 'exception', { type: 'cancel', severity: 0 }], [2, 'clean']),
].join('');

describe('a transactions log', () => {
  it('gives each attempt its outcome', () => {
    const outcomes = vineHistory(SAMPLE).tasks.map(({ attempts }) => attempts.map(({ outcome }) => outcome));
    expect(outcomes).toEqual([['success'], ['forsaken', 'success'], ['worker-lost', 'task-failed']]);
  });

  it.each([LISTED_GRAPH, DOT_GRAPH])('takes files and dependencies from a graph', (graph) => {
    const { workload, recordedWaitsUs } = asWorkload(vineHistory(SAMPLE, readTaskGraph(inputOf(graph))));
    expect(workload.tasks.slice(0, 2)).toMatchObject([
      { id: '1', at: 1e6, duration: 2e6, outputs: [{ name: 'temp-a', size: 500, returned: false }] },
      { id: '2', at: 1e6, duration: 1e6, inputs: ['temp-a', 'file-in'] },
    ]);
    expect(workload.files).toEqual([{ name: 'file-in', size: 70 }]);
    expect(recordedWaitsUs).toEqual([1e6, 3e6, 6e6]);
  });

  it('does not use the graph of another run', () => {
    const history = vineHistory(SAMPLE, readTaskGraph(inputOf(LISTED_GRAPH.replaceAll('temp-a', 'temp-z'))));
    expect(history.tasks[1].inputs).toEqual([]);
    expect(history.notes.join()).toContain('not those of this log');
  });

  it("reads Work Queue's", () => {
    const run = new LogRun(vineHistory(WORK_QUEUE), 'log');
    expect(run.result()).toMatchObject({
      verdict: 'ok',
      tasks: { done: 1, cancelled: 1 },
      metrics: { transferredBytes: 2 << 20 },
      imports: [{ format: 'Work Queue transactions', kept: 11 }],
    });
    expect(run.taskSummary(0)).toMatchObject({ submitUs: 1e6, startUs: 2e6, endUs: 6e6, cores: 2 });
  });

  it('accounts for every line, and uses the last of several runs', () => {
    const strange = '1700000010000000 7 FORECAST rain\n1700000010000000 7 TASK 9 DONE SUCCESS 0\n17000000';
    const { report } = vineHistory(`My log\n${WORK_QUEUE}${SAMPLE}${strange}`);
    expect(report.kept).toBe(SAMPLE.split('\n').length - 1);
    expect(Object.values(report.dropped).sort()).toEqual([1, 1, 1, 1, 11]);
    expect(report.read).toBe(report.kept + 15);
  });

  it('refuses a damaged line that is not the cut-off last one', () => {
    expect(() => vineHistory(SAMPLE.replace('"cores":[4', '"cores":[four'))).toThrow(/^log:3: a JSON object/);
  });

  it("keeps a task's length when its worker's clock is wrong", () => {
    const history = vineHistory(new VineLog().ready(1, 0).run(1, 2, 5, { skew: 3600 }).end(6).text);
    expect(history.tasks[0].attempts[0]).toMatchObject({ startUs: 2e6, stopUs: 5e6 });
    expect(Object.values(history.report.changed)).toEqual([1]);
  });

  it('leaves out a library, which never ends', () => {
    const log = new VineLog().ready(1, 0).send(1, 0).at(0, 'LIBRARY 1 SENT worker-0').ready(2, 0).run(2, 1, 2);
    expect(log.end(3).result).toMatchObject({ verdict: 'ok', tasks: { total: 1 } });
  });

  it('gives a replacement the place of the worker that left', () => {
    const log = new VineLog().ready(1, 0).run(1, 0, 1).at(2, 'WORKER worker-0 DISCONNECTION FAILURE');
    for (const worker of ['worker-1', 'worker-2']) {
      log.at(3, `WORKER ${worker} CONNECTION a:1`).at(3, `WORKER ${worker} RESOURCES {"cores":[4,"cores"]}`);
    }
    const { workers } = asWorkload(vineHistory(log.text)).workload.standalone.keys.cluster;
    expect(workers.map(({ count, joinAt }) => [count, joinAt])).toEqual([
      [1, undefined],
      [1, '3000000us'],
    ]);
  });
});

describe('Flux eventlogs', () => {
  it('give cores, holds and the reasons for which jobs ended', () => {
    const run = new LogRun(fluxHistory(FLUX), 'log');
    expect(run.result()).toMatchObject({ verdict: 'ok', failureReasons: { 'time-limit': 1 }, tasks: { cancelled: 1 } });
    expect(run.taskSummary(0)).toMatchObject({ cores: 9, startUs: 1e6, endUs: 3e6 });
    expect(run.taskSummary(1)).toMatchObject({ cores: 1, submitUs: 0, eligibleUs: 5e6, startUs: 6e6 });
  });

  it('are read as "flux job eventlog" prints them', () => {
    const printed = `# Job f2Ab
1700000000.000000 submit userid=1000 urgency=16 flags=0 version=1
1700000000.000000 depend
1700000001.000000 alloc annotations={"sched":{"resource_summary":"rank0/core[0-1]"}}
1700000001.000000 start
1700000003.000000 finish status=0
1700000003.000000 free
1700000003.000000 clean
`;
    expect(judge(fluxHistory(printed))).toEqual(judge(fluxHistory(fluxJob(0, 1, 3, 'rank0/core[0-1]'))));
  });

  it('are not ok before the last job is clean', () => {
    const text = fluxJob(0, 1, 3);
    const verdicts = [text.indexOf('\n'), text.indexOf('start'), text.indexOf('clean')].map(
      (cut) => judge(fluxHistory(text.slice(0, cut))).verdict,
    );
    expect(verdicts).toEqual(['inconclusive', 'inconclusive', 'inconclusive']);
  });
});

describe('damaged logs', () => {
  const JUNK = [
    '',
    '0',
    '-1',
    '1e999',
    '99999999999999999999',
    '0.5',
    'null',
    '{}',
    '[',
    '"',
    '__proto__',
    'constructor',
    '\n',
  ];

  /** Edits that move, repeat and drop lines, swap words for junk or for other words, and cut the end off. */
  function damaged(text) {
    const edit = fc.tuple(fc.nat(4), fc.nat(), fc.nat(), fc.constantFrom(...JUNK));
    return fc.array(edit, { minLength: 1, maxLength: 5 }).map((edits) =>
      edits.reduce((current, [kind, here, there, junk]) => {
        const parts = kind < 2 ? current.split(/(?<=\n)/) : current.split(/([\w.-]+)/);
        const [at, from] = [here % parts.length, there % parts.length];
        if (kind === 4) {
          return current.slice(0, current.length - (here % 200));
        }
        return [
          parts.toSpliced(at, 1),
          parts.toSpliced(at, 0, parts[from]),
          parts.with(at, junk),
          parts.with(at, parts[from]),
        ][kind].join('');
      }, text),
    );
  }

  function isSoundOrRefused(read) {
    try {
      const history = read();
      const result = judge(history);
      expect(result.verdict === 'ok' && result.tasks.unfinished > 0).toBe(false);
      expect(Object.values(result.metrics).filter((figure) => !(figure >= 0 && figure < Infinity))).toEqual([]);
      const { workload, report } = asWorkload(history);
      expect(report.read).toBe(history.tasks.length + history.recoveryTasks.length);
      expect(workload.tasks.filter(({ at, duration }) => !(at >= 0 && duration >= 0))).toEqual([]);
    } catch (error) {
      if (!(error instanceof InputError)) {
        throw error;
      }
    }
  }

  it.each([
    ['TaskVine', SAMPLE, (text) => vineHistory(text, readTaskGraph(inputOf(LISTED_GRAPH)))],
    ['Work Queue', WORK_QUEUE, vineHistory],
    ['Flux', FLUX, fluxHistory],
    ['a listed graph', LISTED_GRAPH, (text) => vineHistory(SAMPLE, readTaskGraph(inputOf(text)))],
    ['a Graphviz graph', DOT_GRAPH, (text) => vineHistory(SAMPLE, readTaskGraph(inputOf(text)))],
  ])('of %s give a sound result or an input error', (_, sample, read) => {
    fc.assert(
      fc.property(damaged(sample), (text) => isSoundOrRefused(() => read(text))),
      { seed: 4, numRuns: 1000 },
    );
  });
});
