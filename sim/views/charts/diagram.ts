import { escapeControls } from '../../input/quote.js';
import { FONT_PX, INK } from './theme.js';

type Point = readonly [x: number, y: number];

export interface Stroke {
  readonly colour: string;
  readonly widthPx: number;
}

interface TextStyle {
  readonly align?: 'left' | 'center' | 'right';
  readonly colour?: string;
  readonly isBold?: boolean;
  readonly sizePx?: number;
}

const HEAD_PX = 7;

function inPixels(field: string): object {
  return { field, type: 'quantitative', scale: null, axis: null };
}

function fromDatum(...keys: string[]): object {
  return Object.fromEntries(keys.map((key) => [key, { expr: `datum.${key}` }]));
}

/** Boxes, arrows and text at given pixels, as a vega-lite view, so that a diagram is exported like any chart. */
export class Diagram {
  private readonly lines: object[] = [];
  private readonly heads: object[] = [];
  private readonly boxes: object[] = [];
  private readonly texts: object[] = [];

  line([x, y]: Point, [x2, y2]: Point, { colour, widthPx }: Stroke): void {
    this.lines.push({ x, y, x2, y2, stroke: colour, strokeWidth: widthPx });
  }

  /** Its last stretch must be level or upright. */
  arrow(points: readonly [Point, Point, ...Point[]], stroke: Stroke): void {
    const [[fromX, fromY], [toX, toY]] = points.slice(-2) as [Point, Point];
    const [across, down] = [Math.sign(toX - fromX), Math.sign(toY - fromY)];
    const neck: Point = [toX - (across * HEAD_PX * 2) / 3, toY - (down * HEAD_PX * 2) / 3];
    const shaft = [...points.slice(0, -1), neck];
    for (const [index, point] of shaft.slice(1).entries()) {
      this.line(shaft[index] as Point, point, stroke);
    }
    this.heads.push({ x: neck[0], y: neck[1], fill: stroke.colour, angle: down > 0 ? 180 : 90 * across });
  }

  box([x, y]: Point, [x2, y2]: Point, fill: string, { colour, widthPx }: Stroke): void {
    this.boxes.push({ x, y, x2, y2, fill, stroke: colour, strokeWidth: widthPx });
  }

  text(
    [x, y]: Point,
    text: string,
    { align = 'center', colour = INK, isBold, sizePx = FONT_PX.label }: TextStyle = {},
  ): void {
    const fontWeight = isBold ? 'bold' : 'normal';
    this.texts.push({ x, y, text: escapeControls(text), align, fill: colour, fontWeight, fontSize: sizePx });
  }

  view(): object {
    const corner = { x2: { field: 'x2' }, y2: { field: 'y2' } };
    const head = { type: 'point', shape: 'triangle', filled: true, opacity: 1, size: 1.6 * HEAD_PX * HEAD_PX };
    return {
      encoding: { x: inPixels('x'), y: inPixels('y') },
      layer: [
        {
          data: { values: this.lines },
          mark: { type: 'rule', strokeCap: 'round', ...fromDatum('stroke', 'strokeWidth') },
          encoding: corner,
        },
        { data: { values: this.heads }, mark: { ...head, ...fromDatum('fill', 'angle') } },
        {
          data: { values: this.boxes },
          mark: { type: 'rect', cornerRadius: 4, ...fromDatum('fill', 'stroke', 'strokeWidth') },
          encoding: corner,
        },
        {
          data: { values: this.texts },
          mark: { type: 'text', baseline: 'middle', ...fromDatum('align', 'fill', 'fontWeight', 'fontSize') },
          encoding: { text: { field: 'text' } },
        },
      ],
    };
  }
}
