// Plants each bug in turn, lets `explore` look for it, and writes the table of what it found.
// `npm run mutants -- WORDS` tries only the bugs with those words in their names.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { MUTANTS } from './mutants.mjs';
import { plant } from './plant.mjs';

const PAGE = new URL('../../results/planted-bugs.md', import.meta.url);
const PUBLISHED_BUDGET = '60s';
const TARGET_SHARE = 0.9;

async function hunt(mutant, budget) {
  const folder = mkdtempSync(join(tmpdir(), 'clustersim-mutant-'));
  try {
    const words = [await plant(mutant, folder), 'explore', 'mixed', '--budget', budget, '--fail-fast'];
    const startMs = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, [...words, '--out', 'found', '--json'], {
      cwd: folder,
      encoding: 'utf8',
    });
    if (status !== 0 && status !== 1) {
      throw new Error(`"${mutant.name}": explore exited with ${status}.\n${stderr}`);
    }
    const { runs, failures } = JSON.parse(stdout);
    return { mutant, runs, failure: failures[0], seconds: (performance.now() - startMs) / 1000 };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function tableRow({ mutant, runs, failure, seconds }) {
  const place = mutant.file.replace(/^src\/|\.ts$/g, '');
  const outcome =
    failure === undefined
      ? [`**missed** in ${runs} seeds`, '', '']
      : [`\`${failure.cause}\``, failure.seeds[0], `${failure.size.tasks}, ${failure.size.faults}`];
  return `| ${[mutant.name, place, ...outcome, seconds.toFixed(1)].join(' | ')} |`;
}

function noteOnMiss({ mutant, failure }) {
  return failure === undefined && mutant.note !== undefined ? `\nOn "${mutant.name}": ${mutant.note}\n` : '';
}

function page(hunts, foundCount) {
  return `# Planted bugs

\`explore\` found ${foundCount} of ${hunts.length} one-line bugs. \`npm run mutants\` rewrites this page.

Each bug of [the list](../test/mutants/mutants.mjs) is built into a temporary copy of the command line, which then runs
\`clustersim explore mixed --budget ${PUBLISHED_BUDGET} --fail-fast\`. [That scenario](../scenarios/examples/mixed.yaml) lists no faults.
The list was written by a model, from reading the core, before the search first ran. The search and three checks were then
improved with the misses in view, so expect a lower share on other bugs.

The finding, the seed and the shrunk size are the same on every machine. Seconds are real time for the whole command,
shrinking included, with Node ${process.versions.node} on ${availableParallelism()} cores.

| Bug | In | Finding | First seed | Shrunk tasks, faults | Seconds |
|---|---|---|---|---|---|
${hunts.map(tableRow).join('\n')}
${hunts.map(noteOnMiss).join('')}`;
}

const options = { budget: { type: 'string', default: PUBLISHED_BUDGET } };
const { values, positionals: filters } = parseArgs({ options, allowPositionals: true });
const isChosen = ({ name, file }) => filters.some((text) => name.includes(text) || basename(file, '.ts') === text);
const hunts = [];
for (const mutant of filters.length === 0 ? MUTANTS : MUTANTS.filter(isChosen)) {
  hunts.push(await hunt(mutant, values.budget));
  console.log(tableRow(hunts.at(-1)));
}
const foundCount = hunts.filter(({ failure }) => failure !== undefined).length;
console.log(`Found ${foundCount} of ${hunts.length}.`);
if (filters.length === 0 && values.budget === PUBLISHED_BUDGET) {
  writeFileSync(PAGE, page(hunts, foundCount));
}
process.exitCode = hunts.length > 0 && foundCount >= TARGET_SHARE * hunts.length ? 0 : 1;
