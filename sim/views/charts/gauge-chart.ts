import { escapeControls } from '../../input/quote.js';
import { counted, formatNumber, toSeconds } from '../../input/text/quantities.js';
import { capitalized } from '../../input/text/words.js';
import { amountAxis, composeFigure, type Figure, type Frame, layoutPanels, legendFor } from './figure.js';
import { type Gauge, type GaugeTrack, readingsIn } from './gauge-tracks.js';
import { hoverLayer, type Tip } from './hover.js';
import type { PlottedRun } from './run-plotter.js';
import { shortened } from './text-width.js';
import { COLOURS, FONT_PX, INK, SERIES_DASHES } from './theme.js';
import { describeTime, type TimeAxis, timeEncoding } from './time-axis.js';

const HEIGHT_PX = 150;
const PIXELS_PER_TIP = 6;
const OTHERS = 'other hosts';
const NAMED_COLOURS: readonly string[] = [COLOURS.vermilion, COLOURS.blue, COLOURS.green, COLOURS.purple];

interface Shown {
  readonly run: PlottedRun;
  readonly gauge: Gauge;
}

/** Those that reached their limit, or else the highest. */
function namedTracks({ tracks, fullCount }: Gauge): GaugeTrack[] {
  return tracks.slice(0, Math.min(NAMED_COLOURS.length, fullCount || Infinity));
}

function tipsOf({ run, gauge }: Shown, time: TimeAxis, plotPx: number): Tip[] {
  const stepUs = ((time.endUs - time.startUs) * PIXELS_PER_TIP) / plotPx;
  const starts = Array.from({ length: Math.ceil(plotPx / PIXELS_PER_TIP) }, (_, step) => time.startUs + step * stepUs);
  return starts
    .filter((startUs) => startUs <= run.endUs)
    .map((startUs) => {
      const lines = gauge.tracks.slice(0, 2 * NAMED_COLOURS.length).flatMap(({ hostName, readings, limit }) => {
        const reading = readings.findLast(({ timeUs }) => timeUs <= startUs);
        const share = limit === undefined ? '' : ` of ${formatNumber(limit)}`;
        return reading === undefined ? [] : `${hostName}: ${formatNumber(reading.value)}${share}`;
      });
      const endUs = Math.min(time.endUs, startUs + stepUs);
      return { startUs, endUs, lines: [describeTime(startUs, time.calendar), ...lines] };
    });
}

function limitLayers({ tracks }: Gauge, plotPx: number): object[] {
  const limits = [...new Set(tracks.flatMap(({ limit }) => limit ?? []))].slice(0, NAMED_COLOURS.length);
  const data = { values: limits.map((value) => ({ value, text: `limit ${formatNumber(value)}` })) };
  const label = { type: 'text', align: 'left', baseline: 'bottom', dx: 4, dy: -2, fontSize: FONT_PX.note, color: INK };
  return [
    {
      data,
      mark: { type: 'rule', color: INK, strokeWidth: 0.8 },
      encoding: { x: { value: 0 }, x2: { value: plotPx } },
    },
    { data, mark: label, encoding: { x: { value: 0 }, text: { field: 'text' } } },
  ];
}

function notesOn({ gauge: { tracks, hostCount, isThinned }, run }: Shown, isOneOfSeveral: boolean): string[] {
  return [
    ...(isOneOfSeveral ? [`Only ${run.label} has it.`] : []),
    ...(tracks.some(({ fullUs }) => fullUs !== undefined) ? ['A dot marks where a host reaches its limit.'] : []),
    ...(tracks.length < hostCount ? [`The ${tracks.length} highest of ${counted(hostCount, 'host')}.`] : []),
    ...(isThinned ? ['Of readings that lie close together, the highest and the last are drawn.'] : []),
    ...run.notes,
  ];
}

/** A line for each host, in a panel for each run that has the gauge. */
export function gaugeFigure(
  name: string,
  label: string,
  runs: readonly PlottedRun[],
  time: TimeAxis,
  frame: Frame,
): Figure {
  const shown = runs.flatMap((run) => run.gauges.filter((one) => one.label === label).map((gauge) => ({ run, gauge })));
  const layout = layoutPanels(frame, shown.length);
  const named = [...new Set(shown.flatMap(({ gauge }) => namedTracks(gauge).map(({ hostName }) => hostName)))].slice(
    0,
    NAMED_COLOURS.length,
  );
  const tracks = shown.flatMap(({ gauge }) => gauge.tracks);
  const hasOthers = tracks.some(({ hostName }) => !named.includes(hostName));
  const domain = [...named.map(escapeControls), ...(hasOthers ? [OTHERS] : [])];
  const legend = { ...legendFor(layout, domain), symbolType: 'stroke', symbolStrokeWidth: 1.6, symbolSize: 260 };
  const bySeries = (ofNamed: readonly unknown[], ofOthers: unknown): object => {
    const range = [...ofNamed.slice(0, named.length), ofOthers];
    return { field: 'series', type: 'nominal', scale: { domain, range }, legend };
  };
  const top = Math.max(...tracks.map(({ peak, limit = 0 }) => Math.max(peak, limit))) || 1;
  const title = capitalized(escapeControls(label));
  const y = {
    field: 'value',
    type: 'quantitative',
    scale: { domain: [0, 1.1 * top], nice: false },
    axis: amountAxis(layout, shortened(title, HEIGHT_PX, FONT_PX.label), top),
  };
  const panels = shown.map((one) => {
    const { run, gauge } = one;
    const lines = gauge.tracks.map((track) => ({ track, readings: readingsIn(track, time, run.endUs) }));
    // The named hosts come first, and are drawn last.
    const values = lines.toReversed().flatMap(({ track: { host, hostName }, readings }) => {
      const series = named.includes(hostName) ? escapeControls(hostName) : OTHERS;
      return readings.map(({ timeUs, value }) => ({ host, series, time: timeUs / time.unitUs, value }));
    });
    const dots = gauge.tracks.flatMap(({ fullUs = NaN, limit }) =>
      fullUs >= time.startUs && fullUs <= time.endUs ? { time: fullUs / time.unitUs, value: limit } : [],
    );
    const layer = [
      ...limitLayers(gauge, layout.plotPx),
      {
        data: { values },
        mark: { type: 'line', interpolate: 'step-after', strokeWidth: 1.5 },
        encoding: {
          color: bySeries(NAMED_COLOURS, '#b5b5b5'),
          strokeDash: bySeries(SERIES_DASHES, SERIES_DASHES[0]),
          detail: { field: 'host', type: 'nominal' },
        },
      },
      { data: { values: dots }, mark: { type: 'circle', size: 45, color: INK, opacity: 1 } },
      ...hoverLayer(frame, time, HEIGHT_PX, () => tipsOf(one, time, layout.plotPx)),
    ];
    return {
      run: run.label,
      heightPx: HEIGHT_PX,
      view: { encoding: { x: timeEncoding(time, layout.plotPx), y }, layer },
      rows: lines.flatMap(({ track: { hostName, limit = '' }, readings }) =>
        readings.map(({ timeUs, value }) => ({
          gauge: label,
          host: hostName,
          time_s: toSeconds(timeUs),
          value,
          limit,
        })),
      ),
      notes: notesOn(one, shown.length === 1 && runs.length > 1),
    };
  });
  const figure = composeFigure(name, title, layout, panels);
  return { ...figure, spec: { ...figure.spec, resolve: { scale: { strokeDash: 'shared' } } } };
}
