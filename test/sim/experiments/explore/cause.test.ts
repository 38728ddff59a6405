import { simulate } from 'clustersim';
import { expect, test } from 'vitest';
import { causeOf } from '../../../../sim/experiments/explore/cause.js';

function causeOfThrow(text) {
  const message = `The scheduler threw on manager: ${text}`;
  return causeOf({ kind: 'violation', message, tasks: [], evidence: [], details: { rule: 'scheduler-threw' } });
}

test.each([
  ['no attempt 17 of bag-3 (at mine.ts:12)', 'no attempt 4 of map-0-11 (at mine.ts:12)'],
  ['unknown task "left". It is gone', 'unknown task "right". It never was'],
  ['lost left. The input was {"kind":"cancel","task":"left"}', 'lost up. The input was {"kind":"result","task":"up"}'],
  ["KeyError('left') (at line 9). The input was {}", "KeyError('right') (at line 9). The input was {}"],
  ['its output {"task":"a"} is wrong: 1.5 cores', 'its output {"task":"b","rank":2} is wrong: 3 cores'],
])('one bug has one cause: %s', (one, other) => {
  expect(causeOfThrow(one)).toBe(causeOfThrow(other));
});

test.each([
  ['no such task (at mine.ts:12). The input was {}', 'no such task (at mine.ts:40). The input was {}'],
  ['no such task', 'no such worker'],
  ["undefined (reading 'cores')", "undefined (reading 'after')"],
])('two bugs have two: %s', (one, other) => {
  expect(causeOfThrow(one)).not.toBe(causeOfThrow(other));
});

test.each([
  ['stuck-task-loop', 'livelock: retries after input-missing'],
  ['lost-completion', 'stall: a task stays WAITING'],
  ['cancel-race', 'violation: ran-after-cancel'],
])('the cause of %s', (name, cause) => {
  expect(causeOf(simulate(name).findings[0])).toBe(cause);
});
