import { NONE } from '../../src/protocol/ids.js';
import { toSeconds } from '../input/text/quantities.js';
import type { Scenario } from '../scenario/scenario.js';
import type { SystemReport } from '../scenario/system.js';
import type { Workload } from '../scenario/workload/workload.js';
import type { StopReason } from '../trace/record.js';
import { VERSION } from '../version.js';
import { unmetExpectations } from './expectations.js';
import type { Ledger } from './ledger/ledger.js';
import { type UseTotals, useTotalsAt } from './ledger/use-totals.js';
import { historyMetrics } from './metrics/history-metrics.js';
import { batchRates, countTasks, makespanUs, measure } from './metrics/metrics.js';
import { type Finding, RESULT_FORMAT_VERSION, type RunResult } from './result.js';

interface FinishedRun {
  readonly scenario: Pick<Scenario, 'name' | 'variant' | 'seed' | 'expect' | 'faults' | 'site'> & {
    readonly workload?: Pick<Workload, 'imports' | 'histories'>;
  };
  /** For a run that has no workload of its own, such as an analysed log. */
  readonly imports?: RunResult['imports'];
  readonly system?: SystemReport | undefined;
  readonly ledger: Ledger;
  readonly stoppedBy: StopReason;
  readonly faults: RunResult['faults'];
  /** The gravest first. */
  readonly findings: readonly Finding[];
}

function workByLabel({ samples }: Ledger): RunResult['work'] {
  const entries = [...samples.steps].map(([label, steps]) => {
    return [label, { steps, seconds: toSeconds(samples.busyUs.get(label) ?? 0) }] as const;
  });
  return Object.fromEntries(entries);
}

function fetchFailures({ files, names }: Ledger): RunResult['fetchFailures'] {
  return [...files.failureCounts.values()]
    .map(({ cause, peer, count }) => ({ cause, peer: peer === NONE ? null : names.host(peer), count }))
    .sort((a, b) => b.count - a.count);
}

/** How long a stuck run goes on depends on its timers, faults and limits, and says nothing of its work. */
function totalsAtEnd(ledger: Ledger, findings: readonly Finding[]): UseTotals {
  const isStuck = !ledger.facts.isFromLog && findings.some(({ kind }) => kind === 'stall' || kind === 'blocked');
  const whenStuck = isStuck ? ledger.lastActivity.totals : undefined;
  return whenStuck ?? useTotalsAt(ledger, ledger.samples.all.at(-1)?.timeUs ?? 0);
}

export function buildResult({
  scenario,
  ledger,
  stoppedBy,
  faults,
  findings,
  imports,
  system,
}: FinishedRun): RunResult {
  const totals = totalsAtEnd(ledger, findings);
  const { counts, failureReasons } = countTasks(ledger.tasks);
  const verdict = findings[0]?.kind ?? 'ok';
  const result: Omit<RunResult, 'expectation'> = {
    formatVersion: RESULT_FORMAT_VERSION,
    version: VERSION,
    name: scenario.name,
    variant: scenario.variant ?? null,
    seed: scenario.seed,
    ...system,
    ...(scenario.site && { site: { unmodelled: scenario.site.unmodelled } }),
    verdict,
    digest: ledger.trace.digestHex(),
    makespanSeconds: toSeconds(makespanUs(ledger.tasks, totals.timeUs)),
    stoppedBy,
    tasks: counts,
    failureReasons,
    findings,
    metrics: measure(ledger, { counts, failureReasons }, totals),
    busiestLink: ledger.links?.busiest?.name ?? null,
    imports: imports ?? scenario.workload?.imports ?? [],
    ...historyMetrics(ledger.tasks, scenario.workload?.histories ?? []),
    work: workByLabel(ledger),
    peakSizes: Object.fromEntries(ledger.samples.peakSizes),
    faults,
    fetchFailures: fetchFailures(ledger),
    batches: batchRates(ledger),
  };
  const problems = unmetExpectations(scenario.expect, scenario.faults, result);
  return { ...result, expectation: { met: problems.length === 0, problems } };
}
