/** A test keeps this equal to the version in package.json, which the browser cannot read. */
export const VERSION = '0.2.0';
