import { expect, it } from 'vitest';
import { refusal, taskRows } from '../../../support/inputs.js';
import { resolveScenario } from '../../../support/resolve-scenario.js';

const build = (...workload) => resolveScenario({ version: 1, cluster: { workers: [{ cores: 4 }] }, workload }).workload;
const chain = (keys = {}) => ({ computations: { name: 'c', steps: [{ duration: 1 }], ...keys } });
const task = (keys) => ({ tasks: [{ id: 'a', duration: 1, ...keys }] });

it('lays out each computation before its jobs, and leaves all submission to the plan', () => {
  const steps = [{ duration: { cycle: [1, 2] } }, { count: 2, duration: 3 }, { count: 2, duration: 4 }];
  const workload = build(task({}), chain({ count: 2, at: 5, every: 10, steps }));
  const rows = taskRows(workload).slice(1);
  expect(rows.map(({ name }) => name).slice(0, 8)).toEqual(
    'c-0 c-0-0-0 c-0-1-0 c-0-1-1 c-0-2-0 c-0-2-1 c-1 c-1-0-0'.split(' '),
  );
  expect(rows.every(({ submitUs }) => submitUs === -1)).toBe(true);
  expect([2, 8].map((id) => workload.durationUs(id))).toEqual([1e6, 2e6]);
  expect(workload.spec(9).after).toEqual([{ first: 8, count: 1, on: 'success', paired: false }]);
  expect(workload.spec(12)).toMatchObject({ array: { first: 11 }, after: [{ first: 9, count: 2, paired: true }] });
  expect(workload.plans).toMatchObject([
    {
      first: 1,
      taskCount: 12,
      computations: [
        { task: 1, atUs: 5e6 },
        {
          task: 7,
          atUs: 15e6,
          steps: [
            { first: 8, count: 1 },
            { first: 9, count: 2 },
            { first: 11, count: 2 },
          ],
        },
      ],
      client: { channels: 8, channelRetries: 5, flagPollUs: 10e6, statusPollUs: 240e6, shutdownWaitUs: 20e6 },
      commandUs: 200_000,
      purgeAfterUs: 300e6,
    },
  ]);
});

it.each([
  [[chain(), task({ after: 'c' })], 'no task can wait for "c"'],
  [[chain(), task({ afterEnd: 'c-0-0-0' })], 'no task can wait for "c-0-0-0"'],
  [[chain(), { bag: { count: 2, duration: 1, afterEach: 'c' } }], 'no task can wait for "c"'],
  [[task({ id: 'c-0' }), chain()], 'two tasks have the id "c-0"'],
  [[chain(), chain()], 'two tasks have the id "c-0"'],
  [[chain({ count: 1_000_000 })], 'limit of 500,000'],
  [[chain({ steps: [{ duration: 1, cores: 5 }] })], 'task "c-0-0-0" fits no worker'],
])('refuses %j', (workload, message) => {
  expect(refusal(() => build(...workload)).message).toContain(message);
});
