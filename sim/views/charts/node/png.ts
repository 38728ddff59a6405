import type * as Library from '@resvg/resvg-js';
import { InputError } from '../../../input/input-error.js';
import { requireLibrary } from '../../../input/node/require-library.js';
import { describeThrown } from '../../../input/quote.js';

const DOTS_PER_INCH = 300;
const MM_PER_INCH = 25.4;
/** If the theme's fonts are missing, the first of these that is installed stands in. */
const FALLBACK_FAMILIES: readonly string[] = ['Liberation Sans', 'Arial', 'Helvetica', 'DejaVu Sans', 'Noto Sans'];
const PROBE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24"><text y="20" font-size="20" font-family="sans-serif">H</text></svg>';

type FontOptions = NonNullable<Library.ResvgRenderOptions['font']>;

function loadLibrary(): typeof Library {
  try {
    return requireLibrary('@resvg/resvg-js');
  } catch (thrown) {
    const hint = 'Export as svg, or reinstall clustersim with its optional dependencies.';
    throw new InputError(`the PNG renderer does not load on this machine: ${describeThrown(thrown)}`, hint);
  }
}

/** Gives a function that draws an SVG at print resolution. Without a font the renderer would drop all text. */
export function pngRenderer(fonts: FontOptions = {}): (svg: string, widthMm: number) => Uint8Array {
  const { Resvg } = loadLibrary();
  const font = FALLBACK_FAMILIES.map((family) => ({
    ...fonts,
    defaultFontFamily: family,
    sansSerifFamily: family,
  })).find((candidate) =>
    new Resvg(PROBE, { font: candidate, logLevel: 'off' }).render().pixels.some((byte) => byte > 0),
  );
  if (font === undefined) {
    const hint = 'Install one (on Debian, fonts-liberation), or export as svg.';
    throw new InputError('this machine has no font, so a PNG would lack all its text', hint);
  }
  return (svg, widthMm): Uint8Array => {
    const fitTo = { mode: 'width', value: Math.round((widthMm / MM_PER_INCH) * DOTS_PER_INCH) } as const;
    return new Resvg(svg, { font, fitTo, background: 'white', logLevel: 'off' }).render().asPng();
  };
}
