import { Simulation } from '../../sim/run/simulation.js';
import { RecordKind } from '../../sim/trace/record.js';
import { lines, table } from './markdown.js';
import type { Page, Publication, Sources } from './publication.js';

interface Recording {
  readonly pools: readonly { name: string; minShare: number; weight: number; running: number }[];
  readonly picks: readonly string[];
}

/** The pools of the tasks that start when each pool, with its `running` tasks under way, asks for every free core. */
function simulatedPicks(sources: Sources, { pools, picks }: Recording): string[] {
  const bag = (name: string, pool: string, count: number, at: string): object[] =>
    count === 0 ? [] : [{ bag: { name, pool, count, at, duration: '1h' } }];
  const runningCount = pools.reduce((sum, { running }) => sum + running, 0);
  const scenario = sources.scenarioFromData({
    cluster: { workers: [{ cores: runningCount + picks.length }] },
    scheduler: { queue: 'fair', pools: pools.map(({ name, minShare, weight }) => ({ name, minShare, weight })) },
    workload: pools.flatMap(({ name, running }) => [
      ...bag(`running-${name}`, name, running, '0s'),
      ...bag(name, name, picks.length, '1s'),
    ]),
  });
  const run = new Simulation(scenario);
  const started: string[] = [];
  run.trace.on(RecordKind.ProcessStarted, ({ task }) => started.push(run.names.task(task).replace(/-\d+$/, '')));
  run.result();
  return started.slice(runningCount, runningCount + picks.length);
}

export const sparkOrder: Publication = {
  name: 'spark-order',
  title: 'Fair scheduling against Spark',
  method: "The order in which tasks start under `fair`, beside the picks of Spark 4.1.2's comparator",
  basis: "Predicted: the rule is read from Spark's source",
  make(sources: Sources): Page {
    const { cases } = sources.readJson<{ cases: Recording[] }>('test/data/spark/fair-order-recorded.json');
    const rows = cases.map((recording, index) => {
      const simulated = simulatedPicks(sources, recording);
      const { pools, picks } = recording;
      const agreeing = picks.filter((pool, position) => pool === simulated[position]).length;
      return { case: index, pools: pools.length, picks: picks.length, agreeing };
    });
    const total = (column: 'picks' | 'agreeing'): number => rows.reduce((sum, row) => sum + row[column], 0);
    const poolCounts = rows.map(({ pools }) => pools);
    return {
      tables: { 'spark-order': rows },
      blocks: [
        table(
          ['Cases', 'Pools in a case', 'Picks', 'Picks of the same pool'],
          [
            [
              rows.length,
              `${Math.min(...poolCounts)} to ${Math.max(...poolCounts)}`,
              total('picks'),
              total('agreeing'),
            ],
          ],
        ),
        lines(
          'In each [recorded case](../test/data/spark/README.md), sibling pools with their own minimum shares, weights and running',
          "tasks ask for more cores than there are. It runs as a whole scenario, and the order of the starts is compared with Spark's.",
          '[spark-order.csv](spark-order.csv) has each case. This checks the order alone, and',
          '[not the rest of Spark](../docs/model.md#fair-scheduling).',
        ),
      ],
    };
  },
};
