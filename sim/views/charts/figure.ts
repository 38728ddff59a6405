import type { TopLevelSpec } from 'vega-lite';
import { escapeControls } from '../../input/quote.js';
import { shortened, textWidthPx, wrapToWidth } from './text-width.js';
import { FONT_PX, THEME } from './theme.js';

/** The room that a figure has. */
export interface Frame {
  /** Of the whole figure, with its axes. */
  readonly widthPx: number;
  /** If not, whoever shows the figure must show its title and notes. */
  readonly isTitled: boolean;
  /** If so, lines get unseen marks to point at. */
  readonly hasTooltips?: boolean;
}

/** For the charts that a command leaves in its folder. */
export const FOLDER_FRAME: Frame = { widthPx: 820, isTitled: true };

export type DataRow = Readonly<Record<string, string | number>>;

export interface Figure {
  /** Fit for a file's name. */
  readonly name: string;
  readonly title: string;
  /** How to read it, and all that it sums or leaves out. */
  readonly notes: readonly string[];
  /** Users' text is only ever a value, a title or an escaped string in it. */
  readonly spec: TopLevelSpec;
  /** What it shows, with units in the keys. */
  readonly rows: readonly DataRow[];
}

/** One plot of a figure. A figure of several runs has one for each. */
export interface Panel {
  readonly run: string;
  readonly heightPx: number;
  /** The rest of a layered vega-lite view. */
  readonly view: object;
  readonly rows: readonly DataRow[];
  readonly notes?: readonly string[];
}

export interface PanelLayout extends Frame {
  readonly columns: number;
  /** The width of each plot, and of the labels to its left. */
  readonly plotPx: number;
  readonly labelsPx: number;
}

const PADDING_PX = 5;
const GAP_PX = 18;
const AXIS_TITLE_PX = 17;
const NARROWEST_PAIR_PX = 600;
const LEGEND_ENTRY_PX = 36;

/** Panels stand two abreast if there is room. Equal `labelsPx` make the plots of several figures line up. */
export function layoutPanels(frame: Frame, count: number, labelsPx: number = 56): PanelLayout {
  const columns = count > 1 && frame.widthPx >= NARROWEST_PAIR_PX ? 2 : 1;
  const columnPx = (frame.widthPx - 2 * PADDING_PX - (columns - 1) * GAP_PX) / columns;
  return { ...frame, columns, labelsPx, plotPx: Math.floor(columnPx - labelsPx - AXIS_TITLE_PX) - 1 };
}

/** For panels that have no axes. */
export function layoutBarePanels(frame: Frame, count: number): PanelLayout {
  return layoutPanels(frame, count, -AXIS_TITLE_PX);
}

export function leftAxis({ labelsPx }: PanelLayout, title: string): object {
  return { title, minExtent: labelsPx, maxExtent: labelsPx };
}

/** For amounts up to `top`. Millions written out would run into the title. */
export function amountAxis(layout: PanelLayout, title: string, top: number, tickCount: number = 4): object {
  return { ...leftAxis(layout, title), tickCount, format: top < 1e6 ? ',~f' : '~s' };
}

/** Such as `mean_wait_s`, from an axis's title. */
export function columnName(title: string): string {
  const words = title
    .replaceAll('/', ' per ')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join('_') ?? 'value';
}

/** An axis for a scale that runs from 0 at the top of the first row to the number of rows. */
export function rowAxis(layout: PanelLayout, title: string, labels: readonly string[], heightPx: number): object {
  const rowsPerLabel = Math.ceil((labels.length * (FONT_PX.label + 3)) / heightPx);
  const shown = labels.flatMap((label, row) => (row % rowsPerLabel === 0 ? [{ label, row }] : []));
  const texts = shown.map(({ label }) => shortened(escapeControls(label), layout.labelsPx - 5, FONT_PX.label));
  // All but letters and digits are escaped, so that no name can end its string.
  const literals = texts.map((text) => `'${text.replace(/[^\w ]/g, unicodeEscape)}'`);
  return {
    ...leftAxis(layout, title),
    values: shown.map(({ row }) => row + 0.5),
    labelExpr: `[${literals.join()}][floor(datum.value / ${rowsPerLabel})]`,
    labelOverlap: false,
    labelPadding: 5,
    grid: false,
    ticks: false,
  };
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** As many columns as fit. */
export function legendFor({ widthPx, labelsPx }: PanelLayout, labels: readonly string[]): object {
  const roomPx = widthPx - labelsPx - AXIS_TITLE_PX - 2 * PADDING_PX;
  const widths = labels.map((label) => textWidthPx(label, FONT_PX.label) + LEGEND_ENTRY_PX);
  const fitsOneLine = widths.reduce((total, width) => total + width, 0) <= roomPx;
  const columns = fitsOneLine ? labels.length : Math.max(1, Math.floor(roomPx / Math.max(...widths)));
  return { columns, labelLimit: roomPx - LEGEND_ENTRY_PX };
}

function titleOf({ widthPx, isTitled }: Frame, title: string, notes: readonly string[]): object {
  const roomPx = 0.96 * widthPx - 2 * PADDING_PX;
  const subtitle = notes.flatMap((note) => wrapToWidth(escapeControls(note), roomPx, FONT_PX.note));
  const text = wrapToWidth(escapeControls(title), 0.92 * roomPx, FONT_PX.title);
  return isTitled ? { title: { text, subtitle } } : {};
}

/** A note that holds for every panel stands once. Any other names its run. */
function notesOf(panels: readonly Panel[]): string[] {
  const isShared = (note: string): boolean => panels.every(({ notes = [] }) => notes.includes(note));
  const own = panels.flatMap(({ run, notes = [] }) => {
    const text = notes.filter((note) => !isShared(note)).join(' ');
    return text === '' ? [] : `${run}: ${text}`;
  });
  return [...new Set([...(panels[0]?.notes ?? []).filter(isShared), ...own])];
}

export function composeFigure(name: string, title: string, layout: PanelLayout, panels: readonly Panel[]): Figure {
  const notes = notesOf(panels);
  const caption = (run: string): object => {
    const text = shortened(escapeControls(run), 0.9 * layout.plotPx, FONT_PX.label);
    return panels.length > 1 && run !== ''
      ? { title: { text, fontSize: FONT_PX.label, frame: 'group', offset: 8 } }
      : {};
  };
  const spec = {
    config: THEME,
    padding: PADDING_PX,
    ...titleOf(layout, title, notes),
    columns: layout.columns,
    spacing: GAP_PX,
    concat: panels.map(({ run, heightPx, view }) => ({
      ...caption(run),
      width: layout.plotPx,
      height: heightPx,
      ...view,
    })),
  } as TopLevelSpec;
  const rows = panels.flatMap((panel) => panel.rows.map((row) => ({ run: panel.run, ...row })));
  return { name, title, notes, spec, rows };
}

/** Several untitled figures, one above another. */
export function stackFigures(frame: Frame, title: string, figures: readonly Figure[]): TopLevelSpec {
  const notes = [...new Set(figures.flatMap((figure) => figure.notes))];
  return {
    config: THEME,
    padding: PADDING_PX,
    ...titleOf(frame, title, notes),
    resolve: { scale: { color: 'independent', strokeDash: 'independent' } },
    vconcat: figures.map(({ spec: { config: _config, padding: _padding, ...view } }) => view),
  } as TopLevelSpec;
}
