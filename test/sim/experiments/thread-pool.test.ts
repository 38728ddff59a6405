import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inOrder } from '../../../sim/experiments/node/threads/pool.js';
import { replyWith, valueIn } from '../../../sim/experiments/node/threads/reply.js';
import { InputError } from '../../../sim/input/input-error.js';

test('outcomes come in the order of their jobs, and few are under way at once', async () => {
  let underWay = 0;
  let most = 0;
  const start = async (delayMs) => {
    most = Math.max(most, ++underWay);
    await sleep(delayMs);
    underWay -= 1;
    return delayMs;
  };
  const outcomes = [];
  for await (const outcome of inOrder([9, 1, 5, 0, 3, 2], 3, start)) {
    outcomes.push(outcome);
  }
  expect(outcomes).toEqual([9, 1, 5, 0, 3, 2]);
  expect(most).toBe(3);
});

test("a later job's error waits for its turn", async () => {
  const outcomes = inOrder([sleep(5, 'first'), Promise.reject(new Error('second'))], 2, (job) => job);
  expect((await outcomes.next()).value).toBe('first');
  await expect(outcomes.next()).rejects.toThrow('second');
});

test('bad input is still bad input after it has crossed between threads', () => {
  const error = new InputError('wrong', 'Fix it.', { file: 'a.yaml', line: 3 }, 'wrong-type');
  const reply = replyWith(() => {
    throw error;
  });
  expect(() => valueIn(structuredClone(reply))).toThrow(error);
});
