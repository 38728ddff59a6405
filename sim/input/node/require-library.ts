import { createRequire } from 'node:module';

/** Loads a CommonJS library at the moment it is needed, which `import` cannot do synchronously. */
export const requireLibrary: NodeJS.Require = createRequire(import.meta.url);
