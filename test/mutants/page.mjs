import { CPU_SECONDS, MOST_RACE_RUNS, RACE_STARTS } from './sets.mjs';

const count = (number) => number.toLocaleString('en-US');
const total = (rows, key) => rows.reduce((sum, row) => sum + row[key], 0);
const isFound = ({ cause, isAlsoInCorrect }) => cause !== undefined && !isAlsoInCorrect;
const found = (rows) => `${rows.filter(isFound).length} of ${rows.length}`;
const foundAgainst = (rows) => `${rows.filter((row) => isFound(row) || isFound(row.against)).length} of ${rows.length}`;

function table(titles, rows) {
  return [titles, titles.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function bugTable(rows, kindTitle) {
  const cells = rows.map((row) => {
    const { name, kind, cause, runs, cpuSeconds } = row;
    return [name, kind, isFound(row) ? `\`${cause}\`` : '**missed**', count(runs), cpuSeconds.toFixed(1)];
  });
  return table(['Bug', kindTitle, 'Finding', 'Runs', 'CPU seconds'], cells);
}

function againstTable(rows) {
  const missed = rows.filter((row) => !isFound(row));
  return bugTable(
    missed.map(({ name, kind, against }) => ({ name, kind, ...against })),
    'Kind',
  );
}

/** A start that found nothing would have needed more than its limit, so a median among those is a lower bound. */
function median(counts) {
  const sorted = counts.map((runs) => runs ?? Infinity).sort((a, b) => a - b);
  const [low, high] = sorted.slice(sorted.length / 2 - 1);
  return { runs: (Math.min(low, MOST_RACE_RUNS) + Math.min(high, MOST_RACE_RUNS)) / 2, isBound: high === Infinity };
}

function gain(guided, unguided) {
  const times = `${(unguided.runs / guided.runs).toFixed(1)} times`;
  return guided.isBound ? 'unknown' : `${unguided.isBound ? 'over ' : ''}${times}`;
}

function raceTable(rows) {
  const cellsOf = (counts) => [
    `${median(counts).isBound ? 'over ' : ''}${count(median(counts).runs)}`,
    counts.filter((runs) => runs !== null).length,
  ];
  const cells = rows.map(({ name, guided, unguided }) => [
    name,
    ...cellsOf(guided),
    ...cellsOf(unguided),
    gain(median(guided), median(unguided)),
  ]);
  return table(
    ['Bug', 'Guided: median runs', 'Starts that found it', 'Unguided: median runs', 'Starts that found it', 'Gain'],
    cells,
  );
}

function soundTable(rows) {
  const cells = rows.map(({ name, runs, cause, inconclusive }) => {
    return [name, count(runs), cause === undefined ? 'none' : `\`${cause}\``, inconclusive];
  });
  const all = ['All', count(total(rows, 'runs')), '', total(rows, 'inconclusive')];
  return table(['Scheduler', 'Runs', 'Finding', 'Inconclusive runs'], [...cells, all]);
}

export function page(figures) {
  const { 'held-out': heldOut, seen, core, races, sound } = figures;
  return `# Planted bugs

| Bugs | Found | With \`--against\` the correct version too | Limit for each search |
| --- | --- | --- | --- |
| A second scheduler's, held out | ${found(heldOut)} | ${foundAgainst(heldOut)} | ${CPU_SECONDS.heldOut} CPU seconds |
| A second scheduler's, seen | ${found(seen)} | ${foundAgainst(seen)} | ${CPU_SECONDS.seen} CPU seconds |
| Our own scheduler's, seen | ${found(core)} | Not tried | ${CPU_SECONDS.seen} CPU seconds |

All the bugs are model-written. Only the first row says what to expect of a new bug: the search and the checks were
improved with the others in view. \`npm run mutants\` rewrites this page.

Each search runs on one thread, from seed 1 to its first failure, with \`--no-shrink\`. Findings and their runs are the same
on every machine, for one version. CPU seconds are for the whole command,
and rise on a busy machine. A minute on two cores gives at most 120.

## The second scheduler

[It and its ${heldOut.length + seen.length} bugs](../test/second-scheduler/README.md) were written from the manual alone, with no sight of the search.
Each bug has a witness that it does harm. The search is \`clustersim explore --scheduler BUGGY\`, with no scenario.
A finding counts only if the correct scheduler does not have it in the same run. A bug that is missed is searched for
again, \`--against\` the correct scheduler, as one would compare a change with the version before it.

### Held out

These were first opened after a search for each, and nothing was changed for them. A change that is made with them in
view needs new bugs to measure it.

${bugTable(heldOut, 'Kind')}

The misses, with \`--against\`:

${againstTable(heldOut)}

### Seen

${bugTable(seen, 'Kind')}

The misses, with \`--against\`:

${againstTable(seen)}

## Our own scheduler

Each bug of [the list](../test/mutants/mutants.mjs) is built into a temporary copy of the command line, which then runs
\`clustersim explore mixed\`.

${bugTable(core, 'In')}

## What guidance gains

These four took the most seeds before the search had guidance. Each is searched from ${RACE_STARTS} starts, for at most
${count(MOST_RACE_RUNS)} runs, with \`explore mixed --no-vary\`, and again with \`--no-guide\`.

${raceTable(races)}

## Sound schedulers

Each is searched with no scenario.

${soundTable(sound)}
`;
}
