import { append } from '../../../../src/support/maps.js';
import { listSome } from '../../../input/text/quantities.js';
import type { Film, Frame, Holding, Presence } from './film.js';

const FILE_WORDS: Readonly<Record<Presence, string>> = {
  there: 'is on',
  coming: 'is on its way to',
  absent: 'is not on',
};
const TRUE_FILE_WORDS: Readonly<Record<Presence, string>> = {
  there: 'it is there',
  coming: 'it is on its way',
  absent: 'it is neither there nor coming',
};

function claimOf({ name, cores, belief, truth }: Holding): [believed: string, truly: string] {
  if (cores === 0) {
    return [`${name} ${FILE_WORDS[belief]}`, TRUE_FILE_WORDS[truth]];
  }
  return belief === 'there' ? [`${name} runs on`, 'it does not'] : [`${name} does not run on`, 'it does'];
}

/** Where the manager is wrong at this moment, in sentences. The followed task and its inputs come first. */
export function describeDifferences({ workers }: Pick<Film, 'workers'>, frame: Frame): string[] {
  const wrong = frame.workers.flatMap(({ tasks, files }, worker) =>
    [...tasks, ...files].filter(({ isAtOdds }) => isAtOdds).map((holding) => ({ holding, worker })),
  );
  const workersByClaim = new Map<string, string[]>();
  for (const { holding, worker } of wrong.sort((a, b) => Number(b.holding.isFollowed) - Number(a.holding.isFollowed))) {
    append(workersByClaim, JSON.stringify(claimOf(holding)), workers[worker]?.name ?? '');
  }
  return [...workersByClaim].map(([claim, names]) => {
    const [believed, truly] = JSON.parse(claim) as [string, string];
    return `The manager believes that ${believed} ${listSome(names, 3)}. In truth ${truly}.`;
  });
}
