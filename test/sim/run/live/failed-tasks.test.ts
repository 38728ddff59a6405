import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clustersim, scratchFolder } from '../../../support/cli.js';

test('a command that leaves no output gives tasks-failed', () => {
  const cwd = scratchFolder();
  const scenario = {
    version: 1,
    cluster: { workers: [{ count: 1 }] },
    scheduler: { retry: { backoff: '10ms' } },
    workload: [{ tasks: [{ id: 'a', duration: '10ms', command: 'true', outputs: [{ name: 'o' }] }] }],
  };
  writeFileSync(join(cwd, 'live.json'), JSON.stringify(scenario));
  const { status, stdout } = clustersim(['live', 'live.json', '--json'], { cwd });
  expect({ status, ...JSON.parse(stdout) }).toMatchObject({ status: 1, verdict: 'tasks-failed', tasks: { failed: 1 } });
});
