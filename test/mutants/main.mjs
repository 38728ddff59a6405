// Plants each bug, lets `explore` look for it, and writes results/planted-bugs.md.
// `npm run mutants -- SET...` measures only those sets again, and takes the others from figures.json.
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { inScratchFolder } from './hunt.mjs';
import { page } from './page.mjs';
import { SETS } from './sets.mjs';

const FIGURES = new URL('figures.json', import.meta.url);
const PAGE = new URL('../../results/planted-bugs.md', import.meta.url);

const readFigures = () => JSON.parse(readFileSync(FIGURES, 'utf8'));

async function measureSet({ entries, measure }, jobs) {
  const rows = [];
  const waiting = entries().entries();
  async function work() {
    for (const [position, entry] of waiting) {
      rows[position] = { name: entry.name, ...(await inScratchFolder((folder) => measure(entry, folder))) };
      console.log(JSON.stringify(rows[position]));
    }
  }
  await Promise.all(Array.from({ length: jobs }, work));
  return rows;
}

const options = { jobs: { type: 'string', default: String(availableParallelism()) } };
const { values, positionals: asked } = parseArgs({ options, allowPositionals: true });
if (asked.some((name) => !Object.hasOwn(SETS, name))) {
  console.error(`The sets are ${Object.keys(SETS).join(', ')}.`);
  process.exit(2);
}
for (const name of asked.length === 0 ? Object.keys(SETS) : asked) {
  const rows = await measureSet(SETS[name], Number(values.jobs));
  writeFileSync(FIGURES, `${JSON.stringify({ ...readFigures(), [name]: rows }, null, 2)}\n`);
}
writeFileSync(PAGE, page(readFigures()));
