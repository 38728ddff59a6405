import { expect, test } from 'vitest';
import { simulate } from '../../../../sim/index.js';

const ONE_TASK = { cluster: { workers: [{ count: 1 }] }, workload: [{ tasks: [{ id: 'a', duration: 9 }] }] };

test('a digest holds when an error was thrown, but not its text or its place', () => {
  const throwing = (kind, text) => {
    const step = (input) => {
      if (input.kind === kind) {
        throw new Error(text);
      }
      return [];
    };
    return simulate(ONE_TASK, { scheduler: () => ({ step }) });
  };
  const [here, there] = [throwing('pass', 'no /here/x'), throwing('pass', 'no /there/x')];
  expect(there.findings[0].details.error).toMatchObject({
    text: 'no /there/x',
    place: expect.stringMatching(/^own-scheduler.test.ts:/),
  });
  expect(here.digest).toBe(there.digest);
  expect(here.digest).not.toBe(throwing('submit', 'no /here/x').digest);
});

test('a bundled part that throws gives the digest of its source file', () => {
  const fromFile = simulate('late-heartbeat', {
    set: ['parts.manager=./scenarios/late-heartbeat/forgets-silent-workers.ts'],
  });
  expect(fromFile.verdict).toBe('violation');
  expect(fromFile.digest).toBe(simulate('late-heartbeat').digest);
});

test('a livelock whose retries give no reason names none', () => {
  let attempt = 0;
  const step = ({ kind, worker }) =>
    kind === 'worker-joined' || kind === 'result' ? [{ kind: 'dispatch', task: 'a', worker, attempt: ++attempt }] : [];
  const cluster = { workers: [{ count: 1, joinAt: 1 }] };
  const { findings } = simulate({ ...ONE_TASK, cluster, limits: { events: 5000 } }, { scheduler: () => ({ step }) });
  expect(findings.find(({ kind }) => kind === 'livelock').evidence).toContain('It last came back from node0.');
});
