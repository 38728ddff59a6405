import type { Scenario } from '../../scenario/scenario.js';
import type { RunFacts } from '../../verdict/ledger/facts.js';
import type { StoryWorkload } from '../explain/subject.js';

/** What a report needs that a trace does not say. */
export interface ReportFacts extends Pick<RunFacts, 'workers' | 'cluster' | 'warmUpUs' | 'hostedSystem'> {
  readonly workload: StoryWorkload;
}

export function factsOfScenario({ workload, cluster, warmUpUs }: Scenario): ReportFacts {
  return { workload, cluster, workers: cluster.workers, warmUpUs };
}
