import { buffer } from 'node:stream/consumers';
import type PdfDocument from 'pdfkit';
import { requireLibrary } from '../../../input/node/require-library.js';

type DrawSvg = (document: PDFKit.PDFDocument, svg: string, x: number, y: number, options: object) => void;

const POINTS_PER_MM = 72 / 25.4;

/** One page of exactly the figure's size. The same figure always gives the same bytes. */
export function pdfOf(svg: string, title: string, widthMm: number, heightMm: number): Promise<Buffer> {
  const Document: typeof PdfDocument = requireLibrary('pdfkit');
  const drawSvg: DrawSvg = requireLibrary('svg-to-pdfkit');
  const [width, height] = [widthMm * POINTS_PER_MM, heightMm * POINTS_PER_MM];
  const info = { Title: title, Creator: 'clustersim', CreationDate: new Date(0) };
  const document = new Document({ size: [width, height], margin: 0, info, pdfVersion: '1.4' });
  drawSvg(document, svg, 0, 0, { width, height, preserveAspectRatio: 'xMinYMin meet' });
  document.end();
  return buffer(document);
}
