import { formatCount } from '../../sim/input/text/quantities.js';
import { Simulation } from '../../sim/run/simulation.js';
import { commands, lines, signedPercent, table } from './markdown.js';
import type { Page, Publication, Sources } from './publication.js';

const FOLDER = 'test/data/slurm-sites';
const SEEDS = 10;
const SITES = ['campus', 'condo'] as const;

const CHANGES = [
  { site: 'campus', run: 'more-cpu', partition: 'batch', flag: 'site.nodes.cpu.add=3' },
  { site: 'campus', run: 'more-gpu', partition: 'gpu', flag: 'site.nodes.gpu.add=1' },
  { site: 'condo', run: 'no-preemption', partition: 'scavenge', flag: 'site.settings.PreemptType=preempt/none' },
] as const;

/** Mean waits in seconds, by partition and for `all`. */
type Waits = Readonly<Record<string, number>>;

interface Replay {
  readonly waits: Waits;
  readonly correlation: number;
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Spearman's. */
export function rankCorrelation(left: readonly number[], right: readonly number[]): number {
  const [x = [], y = []] = [left, right].map((values) => {
    const sorted = values.toSorted((a, b) => a - b);
    return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value) - values.length + 1) / 2);
  });
  const product = (a: number[], b: number[]): number => mean(a.map((value, index) => value * (b[index] ?? 0)));
  return product(x, y) / Math.sqrt(product(x, x) * product(y, y));
}

function replays(sources: Sources, site: string, ...set: string[]): Replay[] {
  const read = (name: string): [string, string] => [name, sources.readText(`${FOLDER}/${site}/${name}`)];
  const files = Object.fromEntries(['slurm.conf', 'associations.psv', 'qos.psv', 'reservations.txt'].map(read));
  return Array.from({ length: SEEDS }, (_, index) => {
    const scenario = sources.scenario(`${FOLDER}/${site}/sacct.psv`, {
      seed: index + 1,
      set: [`site.files=${JSON.stringify(files)}`, ...set],
    });
    const simulation = new Simulation(scenario);
    const { metrics, queues } = simulation.result();
    const recordedUs = [...(scenario.workload.histories[0]?.recordedWaitsUs ?? [])];
    const waitsUs = recordedUs
      .map((_, task) => simulation.taskSummary(task))
      .map(({ startUs, submitUs }) => startUs - submitUs);
    const byPartition = Object.entries(queues).map(([name, { meanWaitSeconds }]) => [name, meanWaitSeconds]);
    return {
      waits: { all: metrics.meanWaitSeconds, ...Object.fromEntries(byPartition) },
      correlation: rankCorrelation(waitsUs, recordedUs),
    };
  });
}

function across(runs: readonly (Waits | undefined)[], partition: string): number[] {
  return runs.map((waits) => waits?.[partition] ?? Number.NaN);
}

function seconds(value: number): string {
  return formatCount(Math.round(value));
}

function range(values: readonly number[], format: (value: number) => string): string {
  return `${format(Math.min(...values))} to ${format(Math.max(...values))}`;
}

export const slurmSites: Publication = {
  name: 'slurm-sites',
  title: 'Sites against Slurm',
  method: `Two recorded sites run from their own files, as they were and with changes: ${SEEDS} seeds beside real runs`,
  basis: "Predicted: the rules are read from Slurm's source",
  make(sources: Sources): Page {
    const recorded = sources.readJson<Record<string, Record<string, Waits>>>(`${FOLDER}/waits.json`);
    const simulated = { campus: replays(sources, 'campus'), condo: replays(sources, 'condo') };
    const real = (site: string, partition: string): number[] =>
      across([recorded[site]?.base, recorded[site]?.repeat], partition);
    const model = (runs: readonly Replay[], partition: string): number[] =>
      across(
        runs.map(({ waits }) => waits),
        partition,
      );

    const baselines = SITES.flatMap((site) =>
      Object.keys(recorded[site]?.base ?? {}).map((partition) => {
        const [theirs, ours] = [real(site, partition), model(simulated[site], partition)];
        return [
          site,
          partition,
          theirs.map(seconds).join(' and '),
          seconds(mean(ours)),
          range(ours, seconds),
          signedPercent(mean(ours) / mean(theirs) - 1),
        ];
      }),
    );
    const changes = CHANGES.map(({ site, run, partition, flag }) => {
      const theirs = mean(across([recorded[site]?.[run]], partition)) - mean(real(site, partition));
      const ours = mean(model(replays(sources, site, flag), partition)) - mean(model(simulated[site], partition));
      return [site, `\`${flag}\``, partition, seconds(theirs), seconds(ours), signedPercent(ours / theirs - 1)];
    });
    const correlations = SITES.map(
      (site) =>
        `${range(
          simulated[site].map(({ correlation }) => correlation),
          (value) => value.toFixed(2),
        )} for \`${site}\``,
    );

    return {
      blocks: [
        lines(
          `[The recordings](../${FOLDER}/README.md) are of Slurm 22.05.8, with about 500 synthetic jobs on 10 or 11 nodes.`,
          'Waits are means in seconds, from the first submission to the start of the run that completed.',
        ),
        table(['Site', 'Partition', 'Two real runs', 'Simulated', 'Range over seeds', 'Error'], baselines),
        `The rank correlation of the jobs' waits with the first real run is ${correlations.join(', and ')}.`,
        '## Changes',
        'Each change was also made on the real site, which then ran the same jobs once.',
        table(['Site', 'Change', 'Partition', 'Real change in wait', 'Simulated', 'Error'], changes),
        '## Repeating it',
        commands(`run ${FOLDER}/condo/sacct.psv --site ${FOLDER}/condo`),
      ],
    };
  },
};
