import { lines, pageText, table } from './markdown.js';
import type { Listing } from './publication.js';
import { STUDIES, VALIDATIONS, WRITTEN_ELSEWHERE } from './publications.js';

function listingTable(listings: readonly Listing[]): string {
  return table(
    ['Result', 'How it is made', 'Fitted or predicted'],
    listings.map(({ name, title, method, basis }) => [`[${title}](${name}.md)`, method, basis]),
  );
}

export function indexPage(): string {
  return pageText('Results', [
    lines(
      'Each page gives its method, and each figure is an SVG beside a CSV of its data. A *fitted* result had values chosen',
      'to match what it is compared with, so its agreement is no prediction. To cite one, see',
      '[assumptions and limits](../docs/limits.md).',
    ),
    '## Studies',
    listingTable([...STUDIES, ...WRITTEN_ELSEWHERE]),
    '## Validation',
    listingTable(VALIDATIONS),
    '## Rewriting and checking',
    lines(
      '```sh',
      'npm run results                # rewrites this folder',
      'npm run results -- flux slurm  # only these pages',
      'npm run results -- --check     # writes nothing, and exits with 1 on a stale, missing or stray file',
      '```',
    ),
    lines(
      'The tests run the check, which makes every file again and compares it byte for byte. To stay quick, it repeats only a',
      'sample of the runs behind the costliest tables, and takes the other rows from their CSV files. Those pages say how',
      "large the sample is. Each row holds its run's makespan or mean wait in full, so a change of behaviour shows even where",
      'no verdict changes.',
    ),
    lines(
      'The archive logs are not in the repository. Unless `CLUSTERSIM_PUBLIC_DATA` names their folder, their page is neither',
      "rewritten nor compared, and a note says so. `runs/` is for users' own runs, and is ignored.",
    ),
    'To add a result, write a `Publication` in `scenarios/results/` and list it in `publications.ts`.',
  ]);
}
