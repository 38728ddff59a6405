export const SWEEP_LIMITS = {
  /** Combinations of values. Each is checked before any run starts, and is kept in the manifest. */
  points: 100_000,
  /** Points times seeds. */
  runs: 1_000_000,
  axes: 16,
  shards: 100_000,
  searchSeeds: 10_000_000,
  threads: 256,
} as const;
