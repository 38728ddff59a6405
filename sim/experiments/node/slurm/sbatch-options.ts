import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';

const FLAG = { file: '--sbatch' };
const SET_HERE = 'clustersim sets it, to find its jobs and their logs again.';
const NO_JOB = 'clustersim needs sbatch to submit its script and to answer at once.';

const RESERVED: readonly { readonly long: string; readonly short?: string; readonly why: string }[] = [
  { long: '--array', short: '-a', why: 'Give the number of shards with --shards.' },
  { long: '--job-name', short: '-J', why: SET_HERE },
  { long: '--output', short: '-o', why: SET_HERE },
  { long: '--error', short: '-e', why: SET_HERE },
  { long: '--open-mode', why: SET_HERE },
  { long: '--chdir', short: '-D', why: 'The shards run in the folder that you are in.' },
  { long: '--clusters', short: '-M', why: 'Set SLURM_CLUSTERS instead, which squeue and scancel also read.' },
  { long: '--wait', short: '-W', why: NO_JOB },
  { long: '--quiet', short: '-Q', why: NO_JOB },
  { long: '--help', short: '-h', why: NO_JOB },
  { long: '--version', short: '-V', why: NO_JOB },
  { long: '--usage', why: NO_JOB },
  { long: '--wrap', why: NO_JOB },
  { long: '--test-only', why: NO_JOB },
];

const WORD = /(?:'[^']*'|"[^"]*"|[^\s'"])+/g;

/** Spaces part words unless they are in quotes. Nothing is expanded. */
function splitWords(text: string): string[] {
  if (text.replace(WORD, '').trim() !== '') {
    throw new InputError(`a quote is not closed in ${quote(text)}`, 'Close it, or put it in the other kind.', FLAG);
  }
  return (text.match(WORD) ?? []).map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
}

function refuseReserved(word: string): void {
  const name = word.startsWith('--') ? word.replace(/=.*/s, '') : word.slice(0, 2);
  // sbatch accepts the start of a long name.
  const reserved = RESERVED.find(({ long, short }) => name === short || (name.length > 2 && long.startsWith(name)));
  if (reserved !== undefined) {
    throw new InputError(`${reserved.long} cannot be passed on`, reserved.why, FLAG);
  }
}

/** The words for sbatch. It judges them itself, but for those that would lose us the jobs. */
export function parseSbatchOptions(texts: readonly string[]): string[] {
  const words = texts.flatMap(splitWords);
  let mayBeValue = false;
  for (const word of words) {
    const isOption = /^--?[a-z]/i.test(word);
    if (isOption) {
      refuseReserved(word);
    } else if (!mayBeValue) {
      const hint = "Give sbatch's options, as in --sbatch '--partition=short --time=30'.";
      throw new InputError(`${quote(word)} is not an option`, hint, FLAG);
    }
    mayBeValue = isOption && !word.includes('=');
  }
  return words;
}
