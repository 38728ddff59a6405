import { MANAGER } from '../../../../../../src/protocol/ids.js';
import type { Wire } from '../../../film/film.js';

const SVG = 'http://www.w3.org/2000/svg';
/** The gutters' own units, which are stretched to the rows' height. */
const ROW = 52;
const WIDTH = 30;

function svgElement(tag: string, attributes: Readonly<Record<string, string | number>>): SVGElement {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
  return made;
}

/** Messages to and from the manager pass on the left of the workers, and files on the right. */
export class Gutter {
  readonly root: SVGElement;
  private drawn: Map<string, SVGElement> = new Map();

  constructor(
    private readonly side: 'left' | 'right',
    private readonly rowCount: number,
  ) {
    const viewBox = `0 0 ${WIDTH} ${rowCount * ROW}`;
    this.root = svgElement('svg', { class: 'gutter', viewBox, preserveAspectRatio: 'none', 'aria-hidden': 'true' });
  }

  /** A transfer that goes on keeps its element, and so its motion. */
  show(wires: readonly Wire[], timeUs: number): void {
    const own = wires.filter(({ from, to, kind }) => {
      const isOrder = (from === MANAGER || to === MANAGER) && (kind === 'message' || kind === 'failure');
      return isOrder === (this.side === 'left');
    });
    const next = new Map<string, SVGElement>();
    for (const wire of own) {
      const isLasting = wire.kind === 'transfer' || wire.kind === 'awaited';
      const key = `${wire.from} ${wire.to} ${wire.kind} ${isLasting ? '' : timeUs}`;
      next.set(key, this.drawn.get(key) ?? this.root.appendChild(this.draw(wire)));
    }
    for (const [key, shape] of this.drawn) {
      if (!next.has(key)) {
        shape.remove();
      }
    }
    this.drawn = next;
  }

  private draw({ from, to, kind }: Wire): SVGElement {
    const [inner, outwards] = this.side === 'left' ? [WIDTH, -1] : [0, 1];
    // What leaves a worker does so a little above where things arrive.
    const [fromY, toY] = [from * ROW + ROW / 2 - 6, to * ROW + ROW / 2 + 6];
    const reach = Math.abs(Math.max(from, -1) - Math.max(to, -1)) / this.rowCount;
    const x = inner + outwards * (12 + (WIDTH - 15) * reach);
    const leave = from < 0 ? `M${x} 0` : `M${inner} ${fromY} Q${x} ${fromY} ${x} ${fromY + (to > from ? 10 : -10)}`;
    const arrive = to < 0 ? 'V0' : `V${toY + (to > from ? -10 : 10)} Q${x} ${toY} ${inner} ${toY}`;
    const tip = to < 0 ? `M${x} 0 l-4 7 h8 z` : `M${inner} ${toY} l${outwards * 7} -4 v8 z`;
    const route = `${leave} ${arrive}`;
    const dot = svgElement('circle', { r: 3.5 });
    dot.style.offsetPath = `path("${route}")`;
    const group = svgElement('g', { class: `wire ${kind}` });
    group.append(svgElement('path', { d: route, class: 'route' }), svgElement('path', { d: tip }), dot);
    return group;
  }
}
