import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vitest/config';

const ROOT = fileURLToPath(new URL('.', import.meta.url));
const DIST = join(ROOT, 'dist');

/** Tests import the compiled modules, which Node runs several times faster than it does vitest's transforms of them. */
const compiledModules: Plugin = {
  name: 'compiled-modules',
  enforce: 'pre',
  resolveId(source, importer) {
    if (importer === undefined || !source.startsWith('.')) {
      return undefined;
    }
    const compiled = join(DIST, relative(ROOT, resolve(dirname(importer), source)));
    return existsSync(compiled) ? compiled : undefined;
  },
};

export default defineConfig({
  plugins: [compiledModules],
  resolve: {
    alias: [
      { find: /^clustersim$/, replacement: join(DIST, 'sim/index.js') },
      { find: /^clustersim\/vitest$/, replacement: join(DIST, 'sim/vitest.js') },
    ],
  },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build-if-stale.ts',
    server: { deps: { external: [/\/dist\/(src|sim|scenarios)\//] } },
    // Files share their modules, and with them the compiler's work.
    isolate: false,
    // Node reads these certificates at every start, which takes as long as a small run. Only npm needs them.
    env: { NODE_EXTRA_CA_CERTS: '', CERTIFICATES_FOR_NPM: process.env.NODE_EXTRA_CA_CERTS ?? '' },
    maxWorkers: '100%',
    // The timeouts only stop a hang. No test measures time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
