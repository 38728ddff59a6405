import { TaskState } from '../../../src/protocol/task-state.js';
import { formatCount } from '../../input/text/quantities.js';
import { Diagram, type Stroke } from './diagram.js';
import { composeFigure, type Figure, type Frame, layoutBarePanels, type Panel } from './figure.js';
import { COLOURS, FONT_PX } from './theme.js';

export interface MoveCount {
  readonly from: TaskState;
  readonly to: TaskState;
  readonly count: number;
}

export interface CountedMoves {
  readonly label: string;
  readonly moves: readonly MoveCount[];
  /** The states of a livelock's cycle, with the first again at the end. Empty if there is none. */
  readonly cycle: readonly string[];
}

const BOX = { halfWidth: 68, halfHeight: 12, pitch: 52 };
const PLAIN: Stroke = { colour: '#666666', widthPx: 1 };
const CIRCLING: Stroke = { colour: COLOURS.vermilion, widthPx: 2.4 };

function isOnCycle(cycle: readonly string[], { from, to }: MoveCount): boolean {
  return cycle.some((state, index) => state === TaskState[from] && cycle[index + 1] === TaskState[to]);
}

/** The states stand in a column. Moves that go back pass on its left, and those that skip ahead on its right. */
function panelOf({ label, moves, cycle }: CountedMoves, states: readonly TaskState[], widthPx: number): Panel {
  const diagram = new Diagram();
  const middle = widthPx / 2;
  const yOf = (state: TaskState): number => BOX.halfHeight + 2 + states.indexOf(state) * BOX.pitch;
  const stride = ({ from, to }: MoveCount): number => states.indexOf(to) - states.indexOf(from);
  const look = (move: MoveCount): [Stroke, { colour: string; isBold: boolean; sizePx: number }] => {
    const stroke = isOnCycle(cycle, move) ? CIRCLING : PLAIN;
    return [
      stroke,
      { colour: stroke === PLAIN ? '#444444' : stroke.colour, isBold: stroke !== PLAIN, sizePx: FONT_PX.label },
    ];
  };
  for (const move of moves.filter((one) => stride(one) === 1)) {
    const [stroke, style] = look(move);
    const [top, bottom] = [yOf(move.from) + BOX.halfHeight, yOf(move.to) - BOX.halfHeight];
    diagram.arrow(
      [
        [middle, top],
        [middle, bottom],
      ],
      stroke,
    );
    diagram.text([middle + 8, (top + bottom) / 2], formatCount(move.count), { ...style, align: 'left' });
  }
  for (const side of [-1, 1]) {
    const passing = moves
      .filter((move) => (side < 0 ? stride(move) <= 0 : stride(move) > 1))
      .sort((a, b) => Math.abs(stride(a)) - Math.abs(stride(b)));
    const edge = middle + side * BOX.halfWidth;
    const lanePx = Math.min(44, (middle - BOX.halfWidth - 6) / Math.max(1, passing.length));
    for (const [lane, move] of passing.entries()) {
      const [stroke, style] = look(move);
      const x = edge + side * lanePx * (lane + 1);
      // A move leaves a box on the side that it heads for, and so never meets one that arrives.
      const [fromY, toY] = [yOf(move.from) + side * 6, yOf(move.to) - side * 6];
      diagram.arrow(
        [
          [edge, fromY],
          [x, fromY],
          [x, toY],
          [edge, toY],
        ],
        stroke,
      );
      const labelY = stride(move) === 0 ? fromY - 8 : fromY + side * (14 + 11 * (lane % 2));
      diagram.text([x - side * 4, labelY], formatCount(move.count), { ...style, align: side < 0 ? 'left' : 'right' });
    }
  }
  for (const state of states) {
    const isCircled = cycle.includes(TaskState[state]);
    const y = yOf(state);
    const stroke = isCircled ? { ...CIRCLING, widthPx: 1.5 } : PLAIN;
    diagram.box(
      [middle - BOX.halfWidth, y - BOX.halfHeight],
      [middle + BOX.halfWidth, y + BOX.halfHeight],
      isCircled ? '#fdeee3' : '#f5f5f5',
      stroke,
    );
    diagram.text([middle, y], TaskState[state]);
  }
  return {
    run: label,
    heightPx: yOf(states.at(-1) ?? TaskState.INITIAL) + BOX.halfHeight + 2,
    view: diagram.view(),
    rows: moves.map((move) => {
      return {
        from: TaskState[move.from],
        to: TaskState[move.to],
        moves: move.count,
        on_cycle: String(isOnCycle(cycle, move)),
      };
    }),
    notes: [
      'Each number counts the moves of all tasks, as the manager believes them.',
      ...(cycle.length > 0 ? ['The cycle is drawn heavy and red.'] : []),
    ],
  };
}

export function stateFigure(runs: readonly CountedMoves[], frame: Frame): Figure {
  const layout = layoutBarePanels(frame, runs.length);
  const met = runs.flatMap(({ moves }) => moves.flatMap(({ from, to }) => [from, to]));
  const states = [...new Set(met)].sort((a, b) => a - b);
  return composeFigure(
    'states',
    'Task states and moves',
    layout,
    runs.map((run) => panelOf(run, states, layout.plotPx)),
  );
}
