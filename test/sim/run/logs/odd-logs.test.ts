import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../../sim/input/input-error.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { asWorkload } from '../../../../sim/scenario/logs/as-workload.js';
import { readTaskGraph } from '../../../../sim/scenario/logs/taskvine/task-graph.js';
import { loadLog } from '../../../../sim/scenario/node/load-log.js';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { ROOT, scratchFolder } from '../../../support/cli.js';
import { eventlog, fluxHistory, fluxJob, inputOf, judge, VineLog, vineHistory } from './logs.js';

const odd = (name) => join(ROOT, 'test/data/odd-logs', name);
const analyzed = (name) => judge(loadLog(odd(name)).history);
const outcomesOf = ({ tasks }) => tasks.map(({ attempts }) => attempts.map(({ outcome }) => outcome));

function simulated(path) {
  const { scenario } = loadScenario(path);
  return { ...new Simulation(scenario).result(), workers: scenario.cluster.workers };
}

function simulatedText(text) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'log'), text);
  return simulated(join(folder, 'log'));
}

/** Gives a task of a `VineLog` other resources, in its request or in what it is given. */
function withResources(text, task, state, resources) {
  const json = JSON.stringify(Object.fromEntries(Object.entries(resources).map(([key, value]) => [key, [value, '']])));
  return text.replaceAll(new RegExp(`(TASK ${task} ${state} .* )\\{.*`, 'g'), `$1${json}`);
}

describe('TaskVine', () => {
  it('runs GPU tasks on the worker that ran them', () => {
    const { makespanSeconds, workers, tasks } = simulated(odd('vine-gpu/transactions'));
    expect(workers).toMatchObject([{ capacity: { cores: 2, gpus: 2 } }]);
    expect(tasks.done).toBe(4);
    expect(makespanSeconds).toBeCloseTo(4.4, 0);
  });

  it('runs as many tasks at once as did, if they were given GPUs and no core', () => {
    const log = new VineLog(1, 1).ready(1, 0).ready(2, 0).run(1, 0, 10).run(2, 0, 10).end(10).text;
    expect(simulatedText(withResources(log, '\\d', 'RUNNING', { cores: 0, gpus: 1 })).makespanSeconds).toBeCloseTo(
      10,
      1,
    );
  });

  it('does not take a worker with GPUs for the replacement of one without', () => {
    const log = new VineLog().ready(1, 0).run(1, 0, 1).at(2, 'WORKER worker-0 DISCONNECTION IDLE_OUT');
    log.at(3, 'WORKER worker-1 CONNECTION a:1').at(3, 'WORKER worker-1 RESOURCES {"cores":[4,"cores"]}');
    const text = withResources(log.ready(2, 0).run(2, 3, 4, { worker: 1 }).end(4).text, 2, 'RUNNING', {
      cores: 1,
      gpus: 1,
    });
    expect(simulatedText(text).makespanSeconds).toBeCloseTo(4, 1);
  });

  it('invents no worker for a task that none could hold', () => {
    const { workers, imports } = simulatedText(
      new VineLog().ready(1, 0).ready(2, 0, { cores: 64 }).run(1, 0, 1).end(2).text,
    );
    expect([workers.length, imports[0].read, imports[0].kept]).toEqual([1, 2, 1]);
  });

  it('spreads a task over the workers if an exported log shows all its cores on one', () => {
    const log = new VineLog(2).ready(1, 0, { cores: 8 }).run(1, 0, 5, { cores: 8 }).ready(2, 1).run(2, 5, 6);
    const { workers, makespanSeconds } = simulatedText(log.end(6).text);
    expect([workers.length, makespanSeconds]).toEqual([2, 6]);
  });

  it('keeps apart tasks whose requests for disk kept them apart', () => {
    const log = new VineLog().at(0, 'WORKER worker-0 RESOURCES {"cores":[4,"cores"],"disk":[500,"MB"]}');
    const text = log.ready(1, 0).ready(2, 0).run(1, 0, 10).run(2, 10, 20).end(20).text;
    expect(simulatedText(withResources(text, '\\d', 'READY', { cores: 1, disk: 400 })).makespanSeconds).toBeCloseTo(
      20,
      1,
    );
  });

  it("counts a library's cores as busy while they run its calls", () => {
    const { verdict, tasks, metrics, imports } = analyzed('vine-lib');
    expect([verdict, tasks.total, imports[0].dropped]).toEqual(['ok', 4, {}]);
    expect(metrics.coreHours * 3600).toBeCloseTo(1.044 + 1.073 + 1.025 + 1.003, 2);
    expect(metrics.utilization).toBeGreaterThan(0.7);
  });

  it('replays calls as fast as the slots of their libraries let them run, whatever the libraries hold', () => {
    const site = fc.record({
      workers: fc.integer({ min: 1, max: 3 }),
      slots: fc.constantFrom(1, 2, 4, 8),
      cores: fc.constantFrom(1, 2, 4, 8),
      gpus: fc.constantFrom(0, 1, 2),
      rounds: fc.integer({ min: 2, max: 3 }),
    });
    const property = fc.property(site, ({ workers, slots, cores, gpus, rounds }) => {
      const log = new VineLog(workers, cores);
      let task = 0;
      for (let worker = 0; worker < workers; worker++) {
        const held = `{"gpus":[${gpus},"gpus"],"cores":[${cores},"cores"]}`;
        log.at(0, `TASK 90${worker} RUNNING worker-${worker}  FIRST_RESOURCES ${held}`);
        log.at(0, `LIBRARY 90${worker} SENT worker-${worker}`);
        for (let call = 0; call < slots * rounds; call++) {
          const start = 10 * Math.floor(call / slots);
          log.ready(++task, 0).run(task, start, start + 10, { worker, cores: 0 });
        }
      }
      const { text } = log.end(10 * rounds);
      expect(judge(vineHistory(text)).metrics.utilization).toBeCloseTo(1);
      expect(asWorkload(vineHistory(text)).workload.tasks.every((call) => call.gpus > 0 === gpus > 0)).toBe(true);
      const result = simulatedText(text);
      expect(result.workers).toHaveLength(workers);
      expect(result.makespanSeconds).toBeCloseTo(10 * rounds, 0);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('gives a lone call one core of its library', () => {
    const log = new VineLog(1, 8).send(9, 0, { cores: 8 }).at(0, 'LIBRARY 9 SENT worker-0');
    const history = vineHistory(log.ready(1, 0, { cores: 0 }).run(1, 0, 5, { cores: 0 }).end(5).text);
    expect(history.tasks[0].attempts[0].share.cores).toBe(1);
  });

  it.each(['vine-minitask', 'vine-buf'])('reads the graph of %s', (name) => {
    expect(analyzed(name)).toMatchObject({ verdict: 'ok', tasks: { unfinished: 0, failed: 0 } });
    expect(loadLog(odd(name)).history.notes).toEqual([]);
  });

  it.each([
    'TASK T--7 "output" INPUTS temp-a OUTPUTS task-rnd-x\nTASK T2 "a\n\n#b\nc" INPUTS task-rnd-x OUTPUTS \n',
    'FILE url-1 "http://a/\nb" 0\nTASK T-7 "output" INPUTS temp-a OUTPUTS task-md5-x\nTASK T2 """ INPUTS task-md5-x OUTPUTS\n',
    'digraph "taskvine" {\n"file-temp-a" -> "task--7";\n"task--7" -> "file-task-rnd-x";\n"file-task-rnd-x" -> "task-2";\n',
    'digraph "taskvine" {\n"file-temp-a" -> "task-77";\n"task-77" -> "file-task-rnd-x";\n"file-task-rnd-x" -> "task-2";\n',
  ])('follows a dependency through a mini-task: %j', (graph) => {
    expect([...readTaskGraph(inputOf(graph)).links]).toEqual([
      ['2', { inputs: new Set(['temp-a']), outputs: new Set() }],
    ]);
  });

  it('refuses a graph in which a record breaks off before the next', () => {
    expect(() => readTaskGraph(inputOf('TASK T1 "a\nTASK T2 "b" INPUTS OUTPUTS\n'))).toThrow(/^log:2: /);
  });

  it.each([
    'TRANSFER INPUT my file 2097152 500000 1700000000500000',
    'TRANSFER INPUT my file 2.000000 0.500000',
    'TRANSFER INPUT my file 2.000000 0.500000 -1234.500000',
    'CACHE-UPDATE my file 2.000000 0.500000',
  ])('reads the size and length of %s', (record) => {
    const { transfers } = vineHistory(new VineLog().ready(1, 0).at(1, `WORKER worker-0 ${record}`).text);
    expect(transfers).toMatchObject([{ file: { name: 'my file' }, bytes: 2 << 20, startUs: 500_000, endUs: 1e6 }]);
  });

  it("tells an early log from Work Queue's", () => {
    const { report } = vineHistory(workQueueLog('WORKER worker-a CACHE-UPDATE f 1.000000 0.100000'));
    expect(report).toMatchObject({ format: 'TaskVine transactions', dropped: {} });
  });

  it.each([
    ['an empty message', 'APPLICATION '],
    ['a message of several lines', 'APPLICATION totals:\n12 files\n3 7 done'],
    ['an exhaustion with no limits named', 'TASK 1 RETRIEVED RESOURCE_EXHAUSTION  1  {"cores":[1,"cores"]}'],
  ])('reads on past %s', (_, record) => {
    const log = new VineLog().ready(1, 0).send(1, 0).at(1, record).at(1, 'TASK 1 DONE SIGNAL  1 ');
    expect(log.ready(2, 2).run(2, 2, 3).end(3).result).toMatchObject({ verdict: 'ok', tasks: { done: 1, failed: 1 } });
  });

  it('blames a lost worker, and not the task, for a result that was never fetched', () => {
    const log = new VineLog().ready(1, 0).send(1, 0).at(1, 'TASK 1 WAITING_RETRIEVAL worker-0 ');
    log.at(2, 'WORKER worker-0 DISCONNECTION FAILURE').ready(1, 2, { attempt: 2 });
    expect(outcomesOf(vineHistory(log.text))).toEqual([['worker-lost']]);
  });
});

function workQueueLog(...records) {
  const opening = [
    'MANAGER START',
    'WORKER worker-a 10.0.0.1:5  CONNECTION',
    'TASK 1 WAITING default FIRST_RESOURCES {}',
    'TASK 1 RUNNING 10.0.0.1:5  FIRST_RESOURCES {"cores":[1,"cores"]}',
  ];
  return [...opening, ...records, 'MANAGER END'].map((record, at) => `${at + 1}000000 9 ${record}\n`).join('');
}

describe('Work Queue', () => {
  it('fails a task whose input is missing, which neither ran nor was forsaken', () => {
    const { verdict, tasks, failureReasons, metrics } = analyzed('wq-missing-input.log');
    expect([verdict, tasks.done, failureReasons, metrics.forsakenAttempts]).toEqual([
      'ok',
      1,
      { 'input-missing': 1 },
      0,
    ]);
    expect(simulated(odd('wq-missing-input.log')).tasks).toMatchObject({ total: 1, done: 1 });
  });

  it('counts an attempt that a connected worker gave back as forsaken', () => {
    expect(analyzed('wq-forsaken.log').metrics.forsakenAttempts).toBe(1);
    expect(outcomesOf(loadLog(odd('wq-forsaken.log')).history)).toEqual([['forsaken', 'success']]);
  });

  it.each([[[]], [['TASK 1 WAITING_RETRIEVAL 10.0.0.1:5 ']]])('counts none if the worker left after %j', (before) => {
    const loss = ['WORKER worker-a 10.0.0.1:5  DISCONNECTION FAILURE', 'TASK 1 WAITING default FIRST_RESOURCES {}'];
    expect(outcomesOf(vineHistory(workQueueLog(...before, ...loss)))).toEqual([['worker-lost']]);
  });

  // Every word of work_queue_result_str and vine_result_string.
  it.each(
    Object.entries({
      success: 'SUCCESS',
      'input-missing': 'INPUT_MISS INPUT_MISSING FIXED_LOCATION_MISSING',
      'time-limit': 'END_TIME MAX_END_TIME MAX_WALL_TIME',
      'disk-full': 'DISK_FULL SANDBOX_EXHAUSTION',
      'retrieval-failed': 'OUTPUT_TRANSFER_ERROR',
      forsaken: 'FORSAKEN',
      cancelled: 'CANCELLED',
      'task-failed':
        'OUTPUT_MISS OUTPUT_MISSING STDOUT_MISS STDOUT_MISSING SIGNAL RESOURCE_EXHAUSTION UNKNOWN MAX_RETRIES MONITOR_ERROR LIBRARY_EXIT MISSING_LIBRARY',
    }),
  )('gives the outcome %s, with or without an exit code', (outcome, words) => {
    for (const result of words.split(' ').flatMap((word) => [`${word}  0  {} {}`, `${word} {} {}`])) {
      const history = vineHistory(workQueueLog(`TASK 1 RETRIEVED ${result}`, `TASK 1 DONE ${result}`));
      expect([result, history.tasks[0].outcome, judge(history).verdict]).toEqual([result, outcome, 'ok']);
    }
  });
});

describe('Flux', () => {
  it('replays only the jobs that ran', () => {
    const { tasks, metrics } = simulated(odd('flux-never-ran.eventlog'));
    expect([tasks.total, metrics.coreHours]).toEqual([1, 1]);
  });

  it('replays no job that was still queued, or whose prolog failed', () => {
    const failedProlog = eventlog(
      [0, 'submit'],
      [1, 'alloc'],
      [2, 'exception', { type: 'prolog', severity: 0 }],
      [2, 'clean'],
    );
    expect(simulatedText(fluxJob(0, 1, 3) + failedProlog + eventlog([1, 'submit'])).tasks.total).toBe(1);
  });

  it('gives a job that is still running at least the time that it has run', () => {
    const running = eventlog([0, 'submit'], [0, 'alloc'], [0, 'start']);
    expect(asWorkload(fluxHistory(running + fluxJob(99, 99, 100))).workload.tasks[0].duration).toBe(100e6);
  });

  it.each([
    [
      [0, 'submit', { urgency: 0 }],
      [50, 'urgency', { urgency: 16 }],
    ],
    [
      [0, 'submit'],
      [0, 'dependency-add'],
      [50, 'depend'],
    ],
  ])('lets a held job wait from the same instant in the log and in the replay', (...hold) => {
    const held = eventlog(...hold, [50, 'alloc'], [50, 'start'], [60, 'finish', { status: 0 }], [60, 'clean']);
    const { metrics, recorded, makespanSeconds } = simulatedText(fluxJob(0, 0, 10) + held);
    expect([metrics.meanWaitSeconds, recorded.meanWaitSeconds, makespanSeconds]).toEqual([0, 0, 60]);
  });

  it("reads RFC 21's spellings", () => {
    expect(analyzed('flux-rfc21-alloc.eventlog').metrics.coreHours).toBe(2);
    expect(analyzed('flux-rfc21-depend.eventlog').failureReasons).toEqual({ 'dependency-failed': 1 });
  });

  it("keeps a job's GPUs", () => {
    const { workload } = asWorkload(fluxHistory(fluxJob(0, 1, 3, 'rank[0-1]/core[0-3],gpu[1,3] rank2/gpu0')));
    expect(workload.tasks).toMatchObject([{ cores: 8, gpus: 5 }]);
    expect(workload.standalone.keys.cluster.workers).toEqual([{ count: 1, cores: 8, gpus: 5 }]);
  });

  it('reads ISO dates and offsets', () => {
    expect(analyzed('flux-iso.eventlog')).toMatchObject({ verdict: 'ok', makespanSeconds: 1 });
    expect(analyzed('flux-offset.eventlog')).toMatchObject({ makespanSeconds: 10.7, tasks: { done: 1 } });
  });

  it('reads a printed job across a change of zone, whatever its notes say', () => {
    const { tasks } = fluxHistory(`2025-03-30T01:59:59.000001+01:00 submit userid=1
2025-03-30T01:59:59.000001+01:00 alloc annotations={"sched.resource_summary":"rank0/core[0-1] rank1/core0"}
2025-03-30T03:00:00.000003+02:00 exception note="not \\" severity=7 type=cancel" type="timeout" severity=0
2025-03-30T03:00:00.000003+02:00 clean
`);
    expect(tasks).toMatchObject([{ endUs: 1_000_002, outcome: 'time-limit', attempts: [{ share: { cores: 3 } }] }]);
  });

  it.each([
    ['offsets of several jobs', '0.000000 submit\n1.000000 clean\n0.000000 submit\n2.000000 clean\n'],
    ['--human', '[Feb05 16:49] submit userid=1\n[  +0.011000] clean\n'],
  ])('refuses %s, which lose the time of submission, and names the format that works', (_, text) => {
    expect(() => simulatedText(text)).toThrow(InputError);
    expect(() => simulatedText(text)).toThrow(/log:1: .*--time-format=raw/s);
  });
});
