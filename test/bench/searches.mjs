// Rows of searches on two threads. Each has the default search, the plain one, and the released build's.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, ROOT } from './programs.mjs';
import { inRelease, RELEASE } from './release.mjs';

/** The closest to the released search, which draws only faults, and each seed's by itself. */
export const PLAIN = ['--no-vary', '--no-guide'];

const MINIMAL_TS = join(ROOT, 'scenarios/schedulers/minimal.ts');
const MINIMAL_PY = join(ROOT, 'scenarios/schedulers/minimal.py');
const SECOND = join(ROOT, 'test/second-scheduler');

function searchProgram(name, seeds, words, bin = BIN) {
  const command = [process.execPath, bin, 'explore', ...words, '--seeds', `1..${seeds}`, '--jobs', '2', '--json'];
  return { name, command, isNew: true, answer: ({ runs }) => [runs], tolerance: () => 0 };
}

/** `peers` has the words of each further search, by its name. The released build gets `releasedWords`, if there are any. */
function searchRow(title, seeds, { words, releasedWords, peers = () => ({}), comparisons = [], caveat }) {
  return {
    title: `Search of ${title}: ${seeds} seeds on two threads`,
    answerTitle: 'runs',
    runs: seeds,
    caveat,
    comparisons: [['default', RELEASE], ['plain', RELEASE], ...comparisons],
    ours: (folder) => searchProgram('default', seeds, words(folder)),
    peers: (folder) => [
      searchProgram('plain', seeds, [...words(folder), ...PLAIN]),
      ...Object.entries(peers(folder)).map(([name, others]) => searchProgram(name, seeds, others)),
      ...(releasedWords === undefined ? [] : [searchProgram(RELEASE, seeds, releasedWords(folder), inRelease(BIN))]),
    ],
  };
}

function moduleRow(title, seeds, scenarioIn, module, { isNew = false } = {}) {
  return searchRow(title, seeds, {
    words: (folder) => [scenarioIn(folder), '--scheduler', module],
    releasedWords: isNew ? undefined : (folder) => [scenarioIn(folder), '--scheduler', inRelease(module)],
    peers: (folder) => ({ 'core, default': [scenarioIn(folder)], 'core, plain': [scenarioIn(folder), ...PLAIN] }),
    comparisons: [
      ['default', 'core, default'],
      ['plain', 'core, plain'],
    ],
  });
}

function threeStages(folder) {
  const file = join(folder, 'three-stages.json');
  const stage = { count: 48, duration: { uniform: ['1s', '10s'] } };
  const workload = [
    { bag: { name: 'first', ...stage } },
    { bag: { name: 'second', ...stage, afterEach: 'first' } },
    { bag: { name: 'third', ...stage, afterEach: 'second', cores: 2 } },
  ];
  writeFileSync(file, JSON.stringify({ version: 1, cluster: { workers: [{ count: 4, cores: 4 }] }, workload }));
  return file;
}

const withPython = (program) => ['bag', '--scheduler-command', `python3 '${program}'`];

export const SEARCHES = {
  mixed: (seeds) => searchRow('mixed', seeds, { words: () => ['mixed'], releasedWords: () => ['mixed'] }),
  module: (seeds) => moduleRow('144 tasks under minimal.ts', seeds, threeStages, MINIMAL_TS),
  second(seeds) {
    const module = join(SECOND, 'scheduler/index.mjs');
    return moduleRow('the second scheduler', seeds, () => join(SECOND, 'general.yaml'), module, { isNew: true });
  },
  command: (seeds) =>
    searchRow('bag under minimal.py', seeds, {
      words: () => withPython(MINIMAL_PY),
      releasedWords: () => withPython(inRelease(MINIMAL_PY)),
      peers: () => ({ 'plain, unbatched': [...withPython(inRelease(MINIMAL_PY)), ...PLAIN] }),
      comparisons: [['plain, unbatched', RELEASE]],
      caveat: "CPU and memory leave out Python's, so go by the runs a second.",
    }),
};
