/**
 * Stands in for `escalade/sync`, with which yargs lists the working folder and all above it, to guess our version from
 * some package.json. We tell it the version.
 */
export default function findNothing(): undefined {
  return undefined;
}
