// How clustersim knows its own files, so that one command neither overwrites nor mistakes another's.

/** Stands in the first line of every export. */
export const EXPORT_MARK = 'Exported by clustersim';

export const SWEEP_FORMAT = 'clustersim-sweep';
export const SWEEP_MANIFEST = 'manifest.json';
