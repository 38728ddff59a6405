import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Guide } from '../../../../sim/experiments/explore/guide/guide.js';
import { listenToBranches } from '../../../../sim/experiments/explore/node/branches.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { folderWith } from '../../../support/cli.js';
import { scratchFiles } from '../../../support/inputs.js';
import { explorerOf } from '../../../support/search.js';

const ONE_RETURNS = {
  cluster: { workers: [{ count: 2, cores: 2 }], network: { bandwidth: '100MB/s', latency: '1ms' } },
  workload: [
    { bag: { count: 20, duration: 10 } },
    { tasks: [{ id: 'plot', duration: 5, outputs: [{ name: 'figure', size: '1MB', returned: true }] }] },
  ],
};

test('a cancel is aimed at the one task whose output is on its way, where unguided seeds miss it', () => {
  const scenario = join(folderWith(ONE_RETURNS), 's.json');
  const [guided, unguided] = [true, false].map((isGuided) => {
    const { situations } = explorerOf(scenario, { isGuided }).trySeeds({ first: 1, last: 120 });
    return situations['a task is cancelled during its retrieval'] ?? 0;
  });
  expect([guided > 0, unguided]).toEqual([true, 0]);
});

test('what a seed does is the same, however late the lessons come', () => {
  const { explorer, plan } = explorerOf(join(folderWith(ONE_RETURNS), 's.json'), { isGuided: true });
  const [prompt, late] = [1, Infinity].map((ahead) => {
    const guide = new Guide(plan, 1);
    const [recipes, waiting] = [[], []];
    while (recipes.length < 50) {
      const recipe = waiting.length < ahead ? guide.next() : undefined;
      if (recipe === undefined) {
        guide.learn(explorer.try(waiting.shift()));
      } else {
        recipes.push(recipe);
        waiting.push(recipe);
      }
    }
    return recipes;
  });
  expect(prompt.filter(({ mutation }) => mutation).length).toBeGreaterThan(15);
  expect(late).toEqual(prompt);
});

test.for(['mjs', 'ts'])('the branches of a .%s module are told apart, and its lines stay', (ending) => {
  const source = `export default () => ({ step({ kind }) {
    if (kind === 'submit') return [];
    switch (kind) { case 'pass': throw new Error('here'); case 'cancel': return []; default: return []; }
  } });`;
  const path = scratchFiles({ [`mine.${ending}`]: source });
  const { explorer } = explorerOf({ scenario: 'bag', scheduler: path(`mine.${ending}`) });
  const branches = new Set();
  listenToBranches((branch) => branches.add(branch));
  const [{ details }] = new Simulation(explorer.space.scenario).result().findings;
  listenToBranches(undefined);
  expect([branches.size, details.error.place]).toEqual([4, `mine.${ending}:3`]);
});
