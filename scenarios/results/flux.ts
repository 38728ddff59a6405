import type { TopLevelSpec } from 'vega-lite';
import { formatCount, formatNumber } from '../../sim/input/text/quantities.js';
import { Simulation } from '../../sim/run/simulation.js';
import { COLOURS } from '../../sim/views/charts/theme.js';
import { label, titled, VARIANT_COLOURS, type Variant } from './chart-parts.js';
import { caseLink, commands, figure, lines, percent, signedPercent, table } from './markdown.js';
import type { Page, Publication, Sources } from './publication.js';

const CASE = 'throughput-decay';

/** The rates are in jobs a second. */
interface Batch extends Readonly<Record<Variant, number>> {
  readonly batch: number;
  readonly reported: number;
}

function errorOf({ faulty, reported }: Batch): number {
  return faulty / reported - 1;
}

function rmsError(batches: readonly Batch[]): number {
  return Math.sqrt(batches.map(errorOf).reduce((sum, error) => sum + error * error, 0) / batches.length);
}

function fluxChart(batches: readonly Batch[], batchSize: number): TopLevelSpec {
  const x = {
    field: 'batch',
    type: 'quantitative',
    scale: { domain: [0.5, batches.length + 0.5], nice: false, zero: false },
    axis: {
      title: `Batch of ${formatCount(batchSize)} jobs`,
      values: batches.map(({ batch }) => batch),
      grid: false,
      format: 'd',
    },
  };
  const series = (field: keyof Batch, mark: object): object => ({
    mark,
    encoding: { x, y: { field, type: 'quantitative', axis: { title: 'Throughput (jobs/s)', tickCount: 6 } } },
  });
  const [middle, late, last] = [batches[5], batches[7], batches.at(-1)] as [Batch, Batch, Batch];
  const fall = (rate: 'reported' | 'faulty'): string =>
    `${formatNumber(Math.round((batches[0] as Batch)[rate]))} to ${Math.round(last[rate])} jobs/s`;
  const notes = [
    'Flux searched its job history from the wrong end (flux-core issue 6419).',
    `Step counts are exact. Four costs are fitted to the reported rates, with ${percent(rmsError(batches))} RMS error.`,
  ];
  return titled('Throughput decays when each job walks past every job before it', notes, {
    width: 740,
    height: 290,
    data: { values: batches },
    layer: [
      series('fixed', { type: 'line', color: VARIANT_COLOURS.fixed, strokeWidth: 2, strokeDash: [6, 3] }),
      series('faulty', { type: 'line', color: VARIANT_COLOURS.faulty, strokeWidth: 2.5 }),
      series('reported', { type: 'point', color: COLOURS.black, size: 70, strokeWidth: 1.6, opacity: 1 }),
      label(last.batch, last.fixed, `Simulated, fixed: ${formatNumber(last.fixed)} jobs/s`, {
        color: VARIANT_COLOURS.fixed,
        align: 'right',
        dy: 15,
      }),
      label(late.batch, late.reported, `Reported from Flux: ${fall('reported')}`, { dx: 2, dy: -16 }),
      label(middle.batch, middle.faulty, `Simulated, faulty: ${fall('faulty')}`, {
        color: VARIANT_COLOURS.faulty,
        align: 'right',
        dy: 14,
      }),
    ],
  });
}

export const flux: Publication = {
  name: 'flux',
  title: 'Throughput decay against Flux',
  method: 'The rate of each batch of `throughput-decay`, beside the rates in flux-core issue 6419',
  basis: 'Fitted: four costs, to the twelve rates',
  make(sources: Sources): Page {
    const reported = sources.readJson<{ jobsPerSecond: number[] }>('test/data/flux-throughput.json').jobsPerSecond;
    const [faulty = [], fixed = []] = ['faulty', 'fixed'].map(
      (variant) => new Simulation(sources.scenario(CASE, { variant })).result().batches,
    );
    const batches = reported.map((rate, index) => ({
      batch: index + 1,
      reported: rate,
      faulty: Number(faulty[index]?.tasksPerSecond.toFixed(2)),
      fixed: Number(fixed[index]?.tasksPerSecond.toFixed(2)),
    }));
    const worstError = Math.max(...batches.map((batch) => Math.abs(errorOf(batch))));
    return {
      figures: { flux: fluxChart(batches, faulty[0]?.tasks ?? 0) },
      tables: { flux: batches },
      blocks: [
        figure('flux', 'The simulated rate of each batch, over the reported one'),
        table(
          ['Batch', 'Reported (jobs/s)', 'Faulty (jobs/s)', 'Error', 'Fixed (jobs/s)'],
          batches.map((each) => [
            each.batch,
            each.reported.toFixed(1),
            each.faulty.toFixed(1),
            signedPercent(errorOf(each)),
            each.fixed.toFixed(1),
          ]),
        ),
        lines(
          `The error is ${percent(rmsError(batches))} RMS, and ${percent(worstError)} at worst. The four costs of ${caseLink(CASE)}`,
          'are **fitted** to these rates, so the agreement is no prediction. The fixed variant pays the same costs. It is not',
          'compared with a real run, and the real system still slowed somewhat after its fix.',
        ),
        commands(`run ${CASE}`, `run ${CASE} --variant fixed`),
      ],
    };
  },
};
