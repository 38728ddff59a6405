import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BUNDLED_PARTS } from '../../scenarios/parts.js';
import { listBundled } from '../../sim/scenario/node/bundled.js';
import { loadScenario } from '../../sim/scenario/node/load-scenario.js';
import { observe } from '../support/runs.js';

/** `CLUSTERSIM_CASE_SEEDS=50 npx vitest run scenarios/cases` checks in full. */
const SEEDS = Number(process.env.CLUSTERSIM_CASE_SEEDS ?? 3);

const cases = listBundled().filter(({ kind }) => kind === 'case');

function problemsOf(name, overrides) {
  return observe(loadScenario(name, overrides).scenario, { keepRecords: false }).result.expectation.problems;
}

test('all sixteen cases are found', () => {
  expect(cases).toHaveLength(16);
});

describe.each(cases)('$name', ({ name, defaultVariant }) => {
  test('is faulty by default, and meets its expectation in both variants', () => {
    expect(defaultVariant).toBe('faulty');
    expect([problemsOf(name, {}), problemsOf(name, { variant: 'fixed' })]).toEqual([[], []]);
  });

  test(`holds when fixed on ${SEEDS} seeds`, () => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      expect(problemsOf(name, { variant: 'fixed', seed }), `seed ${seed}`).toEqual([]);
    }
  });
});

test('the gallery lists every case and every bundled part', () => {
  const page = readFileSync(new URL('../../docs/schedulers.md', import.meta.url), 'utf8');
  const mentions = [
    ...cases.map(({ name }) => `(../scenarios/${name}/README.md)`),
    ...Object.entries(BUNDLED_PARTS).map(([name, { seam }]) => `\`${name}\` (\`${seam}\`)`),
  ];
  expect(mentions.filter((mention) => !page.includes(mention))).toEqual([]);
});
