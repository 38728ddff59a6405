import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../../sim/input/input-error.js';
import { InputText } from '../../../../sim/input/input-text.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { loadScenario, scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { readWorkload } from '../../../../sim/scenario/readers/readers.js';
import { refusal, scratchFiles, taskRows } from '../../../support/inputs.js';
import { describeWithPublicData, publicPath } from '../../../support/public-data.js';

const EXAMPLE = 'scenarios/examples/word-count.json';

/** Writes the example after a change, and returns its path and lines. */
function changed(change) {
  const document = JSON.parse(readFileSync(EXAMPLE, 'utf8'));
  change(document.workflow.specification, document.workflow.execution, document);
  const text = JSON.stringify(document, null, 1);
  return { path: scratchFiles({ 'w.json': text })('w.json'), lines: text.split('\n') };
}

const resultOf = (scenario) => new Simulation(scenario).result();

const MEASURED = { set: ['workload.0.options.memory=measured'] };

describe('a workflow', () => {
  it('does not ask for the memory that its tasks used', () => {
    const { scenario, notes } = loadScenario(EXAMPLE, { set: ['cluster.workers.0.memory=1GB'] });
    expect(taskRows(scenario.workload).map(({ memoryBytes }) => memoryBytes)).toEqual([0, 0, 0, 0]);
    expect(notes).toHaveLength(1);
  });

  it('runs on the machine that it describes', () => {
    const { scenario, notes } = loadScenario(EXAMPLE, MEASURED);
    expect(scenario.cluster.workers).toMatchObject([{ capacity: { cores: 4, memoryBytes: 8e9 } }]);
    expect(taskRows(scenario.workload)[2]).toMatchObject({
      name: 'count-2',
      durationUs: 28.25e6,
      cores: 2,
      memoryBytes: 1.5e9,
    });
    expect(scenario.workload.files[0]).toEqual({ id: 0, bytes: 2e8, producer: -1, readers: 1, returned: false });
    expect(notes).toEqual([]);
    expect(resultOf(scenario).makespanSeconds).toBe(4.5 + 30 + 2);
  });

  it.each(['parents', 'children', 'inputFiles'])('takes its order from %s alone', (kept) => {
    const { path } = changed(({ tasks }) => {
      for (const key of ['parents', 'children', 'inputFiles'].filter((other) => other !== kept)) {
        for (const task of tasks) {
          delete task[key];
        }
      }
    });
    const ranges = taskRows(loadScenario(path).scenario.workload).map(({ after }) =>
      after.map(({ first, count }) => [first, count]),
    );
    expect(ranges).toEqual([[], [[0, 1]], [[0, 1]], [[1, 2]]]);
  });

  it('can be used twice under a prefix', () => {
    const workload = [{ file: EXAMPLE }, { file: EXAMPLE, prefix: 'late/', at: 100 }];
    const scenario = scenarioFromData({ version: 1, cluster: { workers: [{ cores: 4 }] }, workload });
    expect(scenario.workload.taskName(7)).toBe('late/add');
    expect(resultOf(scenario).makespanSeconds).toBe(136.5);
  });

  it.each([
    ['describes no machines', (_, execution) => delete execution.machines],
    ['no core count', (_, { machines }) => delete machines[0].cpu],
    ['more than any machine has', (_, { machines }) => Object.assign(machines[0].cpu, { coreCount: 1 })],
    ['memory is taken as unlimited', (_, { machines }) => Object.assign(machines[0], { memoryInBytes: 8e6 })],
    ['no size is given: 1 file (totals.txt)', ({ files }) => files.pop()],
    ['whole cores: 1 task (split)', (_, { tasks }) => Object.assign(tasks[0], { coreCount: 1.5 })],
    ['Left out', (_, { tasks }) => tasks.push({ id: 'stray', runtimeInSeconds: 1 })],
  ])('still runs, with the note "%s"', (note, change) => {
    const { scenario, notes } = loadScenario(changed(change).path, MEASURED);
    expect(notes).toEqual([expect.stringContaining(note)]);
    expect(resultOf(scenario).verdict).toBe('ok');
  });

  it.each([
    ['cycle: split -> add -> count-1 -> split', '"parents"', ({ tasks }) => tasks[0].parents.push('add')],
    ['Did you mean "split"?', '"splat"', ({ tasks }) => tasks[3].parents.push('splat')],
    ['produced twice', '"half-1.txt"', ({ tasks }) => tasks[3].outputFiles.push('half-1.txt')],
    ['two tasks have the id', '"id": "add"', ({ tasks }) => tasks.push(tasks[3])],
    ['two sizes', '"id": "corpus.txt"', ({ files }) => files.push({ id: 'corpus.txt', sizeInBytes: 1 })],
    ['has no run time', '"id": "add"', (_, { tasks }) => tasks.pop()],
    ['out of range', '"runtimeInSeconds": -1', (_, { tasks }) => Object.assign(tasks[1], { runtimeInSeconds: -1 })],
    ['no "execution"', '"workflow"', (_, __, { workflow }) => delete workflow.execution],
    ['version "9.0" cannot be read', '"schemaVersion"', (_, __, top) => Object.assign(top, { schemaVersion: '9.0' })],
  ])('is refused with: %s', (cause, onTheLine, change) => {
    const { path, lines } = changed(change);
    const { message, location } = refusal(() => loadScenario(path));
    expect(message).toContain(cause);
    expect(location.file).toBe(path);
    expect(lines[location.line - 1]).toContain(onTheLine);
  });

  it('points into the workflow for a task that does not fit the cluster', () => {
    const { location } = refusal(() => loadScenario(EXAMPLE, { set: ['cluster.workers.0.cores=1'] }));
    expect(
      readFileSync(EXAMPLE, 'utf8')
        .split('\n')
        [location.line - 1].slice(location.column - 1),
    ).toMatch(/^"coreCount": 2/);
  });

  it('gives nothing but an InputError when it is damaged', () => {
    const text = readFileSync(EXAMPLE, 'utf8');
    const patches = fc.constantFrom('', 'null', '[]', '{}', '"', '-1', ',', '1e999');
    const property = fc.property(fc.nat(text.length), fc.nat(30), patches, (start, length, patch) => {
      try {
        readWorkload(new InputText(text.slice(0, start) + patch + text.slice(start + length), 'w.json'));
      } catch (thrown) {
        expect(thrown).toBeInstanceOf(InputError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describeWithPublicData('real workflows', () => {
  const { instances } = JSON.parse(readFileSync(publicPath('wfformat', 'index.json'), 'utf8'));
  const readable = instances.filter(({ criticalPath }) => criticalPath !== null);
  const ROUNDING_SECONDS = 1e-6;

  it.each(readable)('$file has the recorded shape, and runs no faster than it could', (facts) => {
    const { scenario } = loadScenario(publicPath('wfformat', facts.file));
    const edges = taskRows(scenario.workload)
      .flatMap(({ after }) => after)
      .reduce((sum, { count }) => sum + count, 0);
    expect([scenario.workload.taskCount, edges, scenario.workload.files.length]).toEqual([
      facts.tasks,
      facts.edges,
      facts.files,
    ]);
    expect(scenario.workload.files.reduce((sum, { bytes }) => sum + bytes, 0)).toBe(facts.fileSizeSum);
    expect(scenario.cluster.workers.map(({ capacity }) => capacity.cores)).toEqual(facts.coresPerMachine);

    const { verdict, tasks, makespanSeconds } = resultOf(scenario);
    expect([verdict, tasks.done]).toEqual(['ok', facts.tasks]);
    expect(makespanSeconds + ROUNDING_SECONDS).toBeGreaterThanOrEqual(
      Math.max(facts.criticalPath, facts.coreSeconds / facts.cores),
    );
  });

  it.each(readable)('$file takes exactly its critical path with ample cores and free transfers', (facts) => {
    for (const workers of [
      { cores: facts.tasks * facts.maxTaskCores },
      { count: facts.tasks, cores: facts.maxTaskCores },
    ]) {
      const workload = [{ file: publicPath('wfformat', facts.file) }];
      const { verdict, makespanSeconds } = resultOf(
        scenarioFromData({ version: 1, cluster: { workers: [workers] }, workload }),
      );
      expect(verdict).toBe('ok');
      expect(makespanSeconds).toBeCloseTo(facts.criticalPath, 6);
    }
  });
});
