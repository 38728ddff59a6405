import type * as Library from '@resvg/resvg-js';
import { InputError } from '../../../input/input-error.js';
import { requireLibrary } from '../../../input/node/require-library.js';
import { describeThrown } from '../../../input/quote.js';
import { pdfOf } from './pdf.js';
import { withResolution } from './png-resolution.js';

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
    throw new InputError(`the renderer of PNG and PDF does not load on this machine: ${describeThrown(thrown)}`, hint);
  }
}

export interface PrintRenderer {
  png(svg: string, widthMm: number): Uint8Array;
  /** Its letters are outlines, so that it needs no font wherever it is printed. */
  pdf(svg: string, widthMm: number, title: string): Promise<Uint8Array>;
}

/** Without a font the renderer would drop all text. */
export function printRenderer(fonts: FontOptions = {}): PrintRenderer {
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
    throw new InputError('this machine has no font, so a PNG or a PDF would lack all its text', hint);
  }
  return {
    png(svg, widthMm): Uint8Array {
      const fitTo = { mode: 'width', value: Math.round((widthMm / MM_PER_INCH) * DOTS_PER_INCH) } as const;
      const png = new Resvg(svg, { font, fitTo, background: 'white', logLevel: 'off' }).render().asPng();
      return withResolution(png, DOTS_PER_INCH);
    },
    pdf(svg, widthMm, title): Promise<Uint8Array> {
      const [, width, height] = /viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg) ?? [];
      const outlined = new Resvg(svg, { font, logLevel: 'off' }).toString();
      // With no size of its own, it fills the page.
      const fitted = outlined.replace(/(<svg[^>]*?) width="[^"]*" height="[^"]*"/, '$1');
      return pdfOf(fitted, title, widthMm, (widthMm * Number(height)) / Number(width));
    },
  };
}
