import { printable } from '../../input/quote.js';
import { table, wrap } from '../../input/text/text-layout.js';
import type { RunResult } from '../../verdict/result.js';
import { describeVerdict, type Judged } from './verdict-text.js';

type RunIdentity = Pick<RunResult, 'version' | 'digest'> &
  Judged & { readonly system?: RunResult['system'] | undefined };

/** What `replay --json` prints. */
interface ReplayComparison {
  /** Whether the digests are equal. */
  readonly same: boolean;
  readonly sameVersion: boolean;
  readonly recorded: RunIdentity;
  readonly replayed: RunIdentity;
}

function identityOf({ version, verdict, tasks: { failed, cancelled }, digest, system }: RunIdentity): RunIdentity {
  return { version, verdict, tasks: { failed, cancelled }, digest, ...(system && { system }) };
}

export function compareRuns(recorded: RunIdentity, replayed: RunIdentity): ReplayComparison {
  return {
    same: recorded.digest === replayed.digest,
    sameVersion: recorded.version === replayed.version,
    recorded: identityOf(recorded),
    replayed: identityOf(replayed),
  };
}

function conclusion({ same, sameVersion, recorded, replayed }: ReplayComparison): string {
  const versions = `clustersim ${recorded.version} made the folder, and this is ${replayed.version}`;
  if (same) {
    return sameVersion ? 'The replay is the same.' : `The replay is the same, though the versions differ: ${versions}.`;
  }
  if (!sameVersion) {
    const advice = `A digest holds for one version only, so replay it with ${recorded.version}.`;
    return `The replay differs, and so do the versions: ${versions}. ${advice}`;
  }
  if (recorded.system !== undefined && recorded.system.version !== replayed.system?.version) {
    const { name, version } = recorded.system;
    return printable(
      `The replay differs: ${name} ${version} made the folder, and this is ${replayed.system?.version}.`,
    );
  }
  return 'The replay differs. Either the folder or the scheduler was changed, or the scheduler is not deterministic.';
}

export function replayReport(comparison: ReplayComparison): string[] {
  const rows = (['recorded', 'replayed'] as const).map((which) => {
    const run = comparison[which];
    return [which, `digest ${run.digest}, verdict ${describeVerdict(run)}`];
  });
  return [...wrap(conclusion(comparison)), ...table(rows, '  ')];
}
