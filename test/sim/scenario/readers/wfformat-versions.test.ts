import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../../sim/input/input-error.js';
import { InputText } from '../../../../sim/input/input-text.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { readWfFormat } from '../../../../sim/scenario/readers/wfformat.js';
import { refusal, scratchFiles, taskRows } from '../../../support/inputs.js';
import { describeWithPublicData, publicPath } from '../../../support/public-data.js';

const TEXT = readFileSync('test/data/wfformat/word-count.v1.4.json', 'utf8');

const load = (text) => loadScenario(scratchFiles({ 'w.json': text })('w.json'));

function outcome({ scenario }) {
  const { verdict, digest, makespanSeconds, metrics } = new Simulation(scenario).result();
  return { verdict, digest, makespanSeconds, metrics };
}

function changed(change) {
  const document = JSON.parse(TEXT);
  change(document.workflow.tasks);
  return JSON.stringify(document, null, 1);
}

describe('a workflow in version 1.3 or 1.4', () => {
  const latest = loadScenario('scenarios/examples/word-count.json');

  it.each([
    ['as it is', TEXT],
    ['with no edges', changed((tasks) => tasks.map((task) => delete task.parents))],
    ['with ids for edges', changed((tasks) => Object.assign(tasks[3], { parents: ['2', '3'] }))],
    [
      'in the keys and units of 1.3',
      TEXT.replace('"1.4"', '"1.3"')
        .replace(/InSeconds|(?<=size)InBytes/g, '')
        .replace(/"memoryInBytes": (\d+)000/g, '"memory": $1'),
    ],
  ])('is the workflow of 1.5, %s', (_, text) => {
    const loaded = load(text);
    expect(taskRows(loaded.scenario.workload)).toEqual(taskRows(latest.scenario.workload));
    expect(loaded.scenario.cluster).toEqual(latest.scenario.cluster);
    expect(outcome(loaded)).toEqual(outcome(latest));
  });

  it('goes by ids where names repeat', () => {
    const { scenario } = load(
      changed((tasks) => tasks.map((task) => Object.assign(task, { name: 'same', parents: [] }))),
    );
    expect(taskRows(scenario.workload).map(({ name }) => name)).toEqual(['1', '2', '3', '4']);
  });

  it("takes a file's size from its producer, and says so", () => {
    const { scenario, notes } = load(changed((tasks) => Object.assign(tasks[1].files[0], { sizeInBytes: 1 })));
    expect(scenario.workload.files).toEqual(latest.scenario.workload.files);
    expect(notes).toEqual([expect.stringContaining('several sizes'), ...latest.notes]);
  });

  it('reports what was changed', () => {
    const text = changed((tasks) => Object.assign(tasks[0], { cores: 0.5 }));
    expect(readWfFormat(new InputText(text, 'w.json')).report).toEqual({
      format: 'WfFormat',
      read: 4,
      kept: 4,
      changed: { 'rounded up to whole cores': 1 },
      dropped: {},
    });
  });

  it.each([
    ['cycle: split -> add -> count-1 -> split', '"parents"', (tasks) => tasks[0].parents.push('add')],
    ['has no run time', '"name": "add"', (tasks) => delete tasks[3].runtimeInSeconds],
    ['produced twice', '"counts-1.txt"', (tasks) => tasks[2].files.push(tasks[1].files[1])],
    ['Did you mean "split"?', '"splat"', (tasks) => tasks[3].parents.push('splat')],
  ])('is refused with: %s', (cause, onTheLine, change) => {
    const text = changed(change);
    const { message, location } = refusal(() => load(text));
    expect(message).toContain(cause);
    expect(text.split('\n')[location.line - 1]).toContain(onTheLine);
  });

  it('gives nothing but an InputError when it is damaged', () => {
    const values = [...TEXT.matchAll(/(?<=: )(?:"[^"]*"|[\d.]+|\[[^[\]{]*\])/g)];
    const patches = fc.constantFrom('', 'null', '[]', '{}', '""', '-1', '1', '"add"', '["add"]', '1e999');
    const property = fc.property(fc.constantFrom(...values), patches, ({ 0: value, index }, patch) => {
      try {
        readWfFormat(new InputText(TEXT.slice(0, index) + patch + TEXT.slice(index + value.length), 'w.json'));
      } catch (thrown) {
        expect(thrown).toBeInstanceOf(InputError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describeWithPublicData('real workflows in several versions', () => {
  it.each([
    ['blast-chameleon-small-001', '1.3'],
    ['blast-chameleon-small-001', '1.4'],
    ['rnaseq-dirt02-001', '1.4'],
  ])('%s gives in %s the result of 1.5', (name, version) => {
    const [older, latest] = [version, '1.5'].map((each) =>
      loadScenario(publicPath('wfformat', `${name}.v${each}.json`)),
    );
    const demands = ({ scenario }) => taskRows(scenario.workload).map(({ cores, memoryBytes }) => [cores, memoryBytes]);
    expect(demands(older)).toEqual(demands(latest));
    expect(outcome(older)).toEqual(outcome(latest));
  });

  it('prints a true cycle of the cyclic one', () => {
    const path = publicPath('wfformat', 'viralrecon-nextflow-chameleon-001.v1.3.json');
    const { tasks } = JSON.parse(readFileSync(path, 'utf8')).workflow;
    const cycle = refusal(() => loadScenario(path))
      .problem.replace('dependency cycle: ', '')
      .split(' -> ');
    expect(cycle.length).toBeGreaterThan(1);
    expect(cycle.at(-1)).toBe(cycle[0]);
    for (const [index, name] of cycle.slice(0, -1).entries()) {
      expect(tasks.find((task) => task.name === name).parents).toContain(cycle[index + 1]);
    }
  });
});
