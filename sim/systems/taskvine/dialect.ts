const SECOND_US = 1_000_000;

/** The versions of the wire protocol that the simulated workers speak: those of 7.10 to 7.11, and of 7.14 to 7.17. */
export const PROTOCOLS: readonly number[] = [9, 12, 13];

/** How the `vine_worker` of one release behaves. The workers are always of the manager's own release. */
export interface Dialect {
  readonly version: string;
  readonly protocol: number;
  /** Whether results wait for the manager to ask. If so, an output's size is not reported either. */
  readonly holdsResults: boolean;
  /** Whether a file from the manager is confirmed like any other. If so, it and an output have no type, and each file has its time. */
  readonly confirmsPuts: boolean;
  /** Whether a file that failed to arrive is never fetched again. */
  readonly keepsFailedFiles: boolean;
  readonly connectTimeoutUs: number;
  readonly mostFetches: number;
  readonly mostUploads: number;
}

/** The first three numbers of a version, as one that can be compared. */
function rankOf(version: string): number {
  const [major = 0, minor = 0, patch = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  return (major * 1000 + minor) * 1000 + patch;
}

export function dialectOf(version: string, protocol: number): Dialect {
  const isBefore = (release: string): boolean => rankOf(version) < rankOf(release);
  return {
    version,
    protocol,
    holdsResults: protocol === 9,
    confirmsPuts: protocol >= 13,
    keepsFailedFiles: isBefore('7.15.3'),
    connectTimeoutUs: (isBefore('7.15.4') ? 15 : 300) * SECOND_US,
    mostFetches: isBefore('7.15.0') ? Infinity : 10,
    mostUploads: isBefore('7.14.5') ? 8 : 128,
  };
}
