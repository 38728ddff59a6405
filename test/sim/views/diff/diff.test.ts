import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diffReport } from '../../../../sim/views/diff/diff-report.js';
import { diffRuns } from '../../../../sim/views/diff/node/diff-runs.js';
import { clustersim, folderWith } from '../../../support/cli.js';
import { MINIMAL_TS, SMALL } from '../../../support/schedulers.js';

test('replay catches a scheduler that is not deterministic, and diff shows where', () => {
  const cwd = folderWith(SMALL);
  const source = `import minimal from ${JSON.stringify(MINIMAL_TS)};
    export default (setup) => {
      const { step } = minimal(setup);
      const place = (output) => (output.task === 'b' && output.worker ? { ...output, worker: process.env.PICK } : output);
      return { step: (input) => step(input).map(place) };
    };`;
  writeFileSync(join(cwd, 'mine.ts'), source);
  clustersim(['run', 's.json', '--scheduler', 'mine.ts', '--out', 'first'], { cwd, env: { PICK: 'node0' } });
  const replay = clustersim(['replay', 'first', '--out', 'second'], { cwd, env: { PICK: 'node1' } });
  expect(replay).toMatchObject({ status: 1, stdout: expect.stringContaining('clustersim diff first second') });
  expect(clustersim(['replay', 'first', '--out', './first/'], { cwd }).status).toBe(2);

  const { status, stdout } = clustersim(['diff', 'first', 'second', '--json'], { cwd });
  const diff = JSON.parse(stdout);
  const [first, second] = ['first', 'second'].map((name) =>
    readFileSync(join(cwd, name, 'trace.jsonl'), 'utf8').split('\n'),
  );
  const index = first.findIndex((line, position) => line !== second[position]);
  expect(status).toBe(1);
  expect(diff).toMatchObject({ same: false, scenarioKeys: [], equalRecords: index - 1, parting: { keys: ['worker'] } });
  expect(diff.parting.b).toEqual({
    line: index + 1,
    records: second.slice(index, index + 4).map((line) => JSON.parse(line)),
  });
  expect(diff.parting.before).toEqual(first.slice(index - 5, index).map((line) => JSON.parse(line)));
  expect(diffReport(diff).join(' ')).toMatch(
    /worker is "node0" against "node1".*not deterministic.*task b: READY → RUNNING/,
  );

  const [original, copy] = [join(cwd, 'first'), join(cwd, 'copy')];
  cpSync(original, copy, { recursive: true });
  writeFileSync(join(copy, 'trace.jsonl'), first.join('\r\n'));
  expect(diffRuns(original, copy)).toMatchObject({ same: true, equalRecords: first.length - 2, parting: null });
  writeFileSync(join(copy, 'trace.jsonl'), first.with(3, 'junk').join('\n'));
  expect(() => diffRuns(original, copy)).toThrow(/trace.jsonl:4: damaged/);
  writeFileSync(join(copy, 'trace.jsonl'), first.slice(0, 9).join('\n'));
  expect(() => diffRuns(original, copy)).toThrow(/cut short/);
});
