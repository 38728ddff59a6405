import type { Config } from 'vega-lite';

/** From Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness. */
export const COLOURS = {
  blue: '#0072b2',
  green: '#009e73',
  orange: '#e69f00',
  vermilion: '#d55e00',
  purple: '#cc79a7',
  black: '#000000',
  grey: '#8c8c8c',
  yellow: '#f0e442',
} as const;

/** For series that have no colour of their own, the most distinct first. */
export const SERIES_COLOURS: readonly string[] = [
  COLOURS.blue,
  COLOURS.orange,
  COLOURS.green,
  COLOURS.purple,
  COLOURS.vermilion,
  COLOURS.grey,
  COLOURS.black,
];

/** For areas that touch. Each has its own lightness, so that they differ in print without colour. */
export const STACK_COLOURS: readonly string[] = [COLOURS.blue, COLOURS.orange, '#004d38', '#b35c93', '#d4d4d4'];

/**
 * For kinds of task and for users. They leave orange, green and black to waits and transfers. Each has its own
 * lightness, and the first ones lie furthest apart.
 */
export const GROUP_COLOURS: readonly string[] = [
  '#3a6fb0',
  '#d46c7d',
  '#93d3f2',
  '#6c2674',
  '#f5eab0',
  '#858522',
  '#5fbbaa',
  '#844b0a',
  '#dcccf8',
];

/** So that lines differ in print without colour, and where one lies on another. */
export const SERIES_DASHES: readonly (readonly number[])[] = [
  [],
  [4, 2],
  [1.5, 2],
  [8, 2, 2, 2],
  [12, 3],
  [6, 2, 1.5, 2, 1.5, 2],
  [3, 5],
];

export const SERIES_SHAPES: readonly string[] = [
  'circle',
  'square',
  'triangle-up',
  'diamond',
  'triangle-down',
  'triangle-right',
  'triangle-left',
];

/** The report's style sheet swaps this and the other greys for a dark page. */
export const INK = '#222222';

/** At 96 pixels to the inch, the smallest is 7.5 points in print. */
export const FONT_PX = { title: 13, label: 11, note: 10 } as const;

/** Side by side, two legends are wider than the chart. Vega-Lite passes this on to Vega, but its types leave it out. */
const STACKED_LEGENDS: object = { layout: { bottom: { direction: 'vertical', margin: 4, offset: 8 } } };

export const THEME: Config = {
  font: 'Helvetica, Arial, Liberation Sans, sans-serif',
  background: 'white',
  padding: 16,
  view: { stroke: null },
  // A description of each mark would triple the file's size and help no reader.
  mark: { aria: false },
  title: {
    anchor: 'start',
    color: INK,
    fontSize: FONT_PX.title,
    subtitleColor: '#555555',
    subtitleFontSize: FONT_PX.note,
    offset: 10,
  },
  axis: {
    domainColor: '#888888',
    tickColor: '#888888',
    gridColor: '#e6e6e6',
    labelColor: INK,
    labelFontSize: FONT_PX.label,
    labelLimit: 240,
    titleColor: INK,
    titleFontSize: FONT_PX.label,
    titleFontWeight: 'normal',
  },
  legend: {
    orient: 'bottom',
    ...STACKED_LEGENDS,
    title: null,
    direction: 'horizontal',
    labelColor: INK,
    labelFontSize: FONT_PX.label,
    labelLimit: 320,
    columnPadding: 16,
  },
};
