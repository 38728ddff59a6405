import type { ExportFormat } from './export-format.js';

/** By the name that `--format` takes. */
export const EXPORT_FORMATS = {
  taskvine: async (): Promise<ExportFormat> => (await import('./taskvine/taskvine.js')).writeTransactions,
  swf: async (): Promise<ExportFormat> => (await import('./swf.js')).writeSwf,
  perfetto: async (): Promise<ExportFormat> => (await import('./perfetto/perfetto.js')).writePerfetto,
} as const;

export type ExportFormatName = keyof typeof EXPORT_FORMATS;
