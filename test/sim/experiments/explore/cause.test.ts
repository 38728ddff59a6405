import { simulate } from 'clustersim';
import { expect, test } from 'vitest';
import { causeOf } from '../../../../sim/experiments/explore/cause.js';
import { scratchFiles } from '../../../support/inputs.js';
import { explorerOf } from '../../../support/search.js';

function causeOfThrow(error) {
  const details = { rule: 'scheduler-threw', host: 'manager', error: { place: null, input: null, ...error } };
  return causeOf({ kind: 'violation', message: '', tasks: [], evidence: [], details });
}

test.each([
  [
    { text: 'no attempt 17 of bag-3', place: 'mine.ts:12' },
    { text: 'no attempt 4 of map-0-11', place: 'mine.ts:12' },
  ],
  [{ text: 'unknown task "left". It is gone' }, { text: 'unknown task "right". It never was' }],
  [
    { text: 'lost left', input: { task: 'left' } },
    { text: 'lost up', input: { results: [{ tasks: ['down', 'up'] }] } },
  ],
  [
    { text: "KeyError('left')", place: 'line 9' },
    { text: "KeyError('right')", place: 'line 9' },
  ],
  [
    { text: 'its output {"task":"a"} is wrong: 1.5 cores' },
    { text: 'its output {"task":"b","rank":2} is wrong: 3 cores' },
  ],
])('one bug has one cause: %j', (one, other) => {
  expect(causeOfThrow(one)).toBe(causeOfThrow(other));
});

test.each([
  [
    { text: 'no such task', place: 'mine.ts:12' },
    { text: 'no such task', place: 'mine.ts:40' },
  ],
  [{ text: 'no such task' }, { text: 'no such worker' }],
  [
    { text: 'no pass', input: { kind: 'pass' } },
    { text: 'no cancel', input: { kind: 'cancel' } },
  ],
  [{ text: "undefined (reading 'cores')" }, { text: "undefined (reading 'after')" }],
])('two bugs have two: %j', (one, other) => {
  expect(causeOfThrow(one)).not.toBe(causeOfThrow(other));
});

test.each([
  ['for (;;) {}', { runs: 1, failures: [{ hung: true }] }],
  ['throw new Error("see --scheduler-timeout")', { runs: 3, failures: [{ hung: false }] }],
])('only a hang ends a search: %s', (body, tally) => {
  const path = scratchFiles({ 'mine.mjs': `export default () => ({ step() { ${body} } });` });
  const explorer = explorerOf({ scenario: 'bag', scheduler: path('mine.mjs'), schedulerTimeoutMs: 300 });
  expect(explorer.trySeeds({ first: 1, last: 3 })).toMatchObject(tally);
});

test.each([
  ['stuck-task-loop', 'livelock: retries after input-missing'],
  ['lost-completion', 'stall: a task stays WAITING'],
  ['cancel-race', 'violation: ran-after-cancel'],
])('the cause of %s', (name, cause) => {
  expect(causeOf(simulate(name).findings[0])).toBe(cause);
});
