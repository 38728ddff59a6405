import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import wrongEndHistory from '../../scenarios/throughput-decay/wrong-end-history.js';
import { loadScenario } from '../../sim/scenario/node/load-scenario.js';
import { observe } from '../support/runs.js';

const reported = JSON.parse(readFileSync('test/data/flux-throughput.json', 'utf8')).jobsPerSecond;

function runVariant(variant) {
  return observe(loadScenario('throughput-decay', { variant }).scenario, { keepRecords: false }).result;
}

const faulty = runVariant('faulty');
const fixed = runVariant('fixed');
const JOBS = 12 * 8192;

test('the faulty history decays, and is named', () => {
  expect(faulty.findings).toMatchObject([{ kind: 'decay', details: { label: 'history-insert' } }]);
});

test('its rates follow the reported ones', () => {
  const errors = faulty.batches.map(({ tasksPerSecond }, batch) => tasksPerSecond / reported[batch] - 1);
  expect(errors).toHaveLength(12);
  expect(Math.hypot(...errors) / Math.sqrt(errors.length)).toBeLessThan(0.1);
  expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.2);
});

test('step counts are exact', () => {
  expect(faulty.work['history-insert'].steps).toBe((JOBS * (JOBS - 1)) / 2);
  expect(fixed.work['history-insert'].steps).toBe(JOBS);
});

test('the fix makes the last batch at least five times as fast', () => {
  expect(fixed).toMatchObject({ verdict: 'ok', tasks: { done: JOBS } });
  expect(fixed.batches[11].tasksPerSecond).toBeGreaterThan(5 * faulty.batches[11].tasksPerSecond);
});

test('the part counts the steps that a real walk from the wrong end takes', () => {
  const property = fc.property(fc.array(fc.nat(3), { maxLength: 200 }), (gaps) => {
    const counted = [];
    const history = wrongEndHistory.create({ countWork: (_label, steps) => counted.push(steps) });
    const newestFirst = [];
    const walked = [];
    let nowUs = 0;
    gaps.forEach((gap, task) => {
      nowUs += gap;
      history.insert(task, nowUs);
      let position = newestFirst.length;
      while (position > 0 && newestFirst[position - 1].endedAtUs <= nowUs) {
        position -= 1;
      }
      walked.push(newestFirst.length - position);
      newestFirst.splice(position, 0, { task, endedAtUs: nowUs });
    });
    expect(counted).toEqual(walked);
    expect(history.newestFirst(Infinity)).toEqual(newestFirst.map(({ task }) => task));
  });
  fc.assert(property, { seed: 1 });
});
