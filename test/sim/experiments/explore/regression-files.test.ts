import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { simulate } from 'clustersim';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { failureOf } from '../../../../sim/experiments/explore/failure.js';
import { regressionFiles } from '../../../../sim/experiments/explore/regression-files.js';
import { scratchFiles } from '../../../support/inputs.js';

const THROWS = "export default () => ({ step() { throw new Error('it\\'s\\nbroken: #1'); } });";
const KEYS = {
  version: 1,
  cluster: { workers: [{ count: 2 }] },
  workload: [
    {
      tasks: [
        { id: '1', duration: '10s' },
        { id: 'no: [x', duration: '1s', after: ['1'] },
      ],
    },
  ],
  expect: { verdict: 'ok' },
};

function filesFor(document, more) {
  const result = simulate(document);
  const failure = failureOf(result.findings[0]);
  return regressionFiles({
    name: 'bug',
    failure,
    isShrunk: true,
    document,
    result,
    flags: {},
    folder: '/a/b',
    ...more,
  });
}

test("the scenario reads back as it was, whatever the user's text", () => {
  const path = scratchFiles({ 'mine.js': THROWS });
  const document = { ...KEYS, parts: { manager: path('mine.js') } };
  const schedulerCommand = "python3 'my one.py'\necho";
  const [scenario, vitest] = filesFor(document, { flags: { schedulerCommand } });
  expect([scenario.fileName, vitest.fileName]).toEqual(['bug.yaml', 'bug.test.ts']);
  expect(parse(scenario.text)).toEqual(document);
  expect(scenario.text).toMatch(/^# violation: The scheduler threw/);
  expect(new Function(`return ${vitest.text.match(/\{ schedulerCommand.*\}/)[0]}`)()).toEqual({ schedulerCommand });
});

test('within a project, the scenario finds its scheduler from any folder of any checkout', () => {
  const path = scratchFiles({ 'one/package.json': '{}', 'one/src/mine.js': THROWS });
  const document = { ...KEYS, parts: { manager: path('one/src/mine.js') } };
  const [{ text }] = filesFor(document, { projectFolder: path('one') });
  expect(text).not.toContain(path());
  cpSync(path('one'), path('two'), { recursive: true });
  writeFileSync(path('two/src/mine.js'), THROWS.replace('broken', 'moved'));
  mkdirSync(path('two/test/deep'), { recursive: true });
  writeFileSync(path('two/test/deep/bug.yaml'), text);
  expect(simulate(path('two/test/deep/bug.yaml')).findings[0].evidence.join()).toContain('moved');
});
