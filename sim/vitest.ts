// `import 'clustersim/vitest'` adds these matchers to vitest's `expect`.
import { expect } from 'vitest';
import type { FindingKind, Verdict } from './scenario/verdicts.js';
import { MATCHERS } from './views/explain/matchers.js';

declare module 'vitest' {
  // biome-ignore lint/suspicious/noExplicitAny: it must match vitest's own declaration.
  interface Matchers<T = any> {
    /** Passes if `clustersim run` would exit with 0: the scenario's `expect` holds, and every fault fired. */
    toMeetExpectation(): void;
    toHaveVerdict(verdict: Verdict): void;
    /** Passes if any finding is of this kind, whatever the verdict. */
    toHaveFinding(kind: FindingKind): void;
  }
}

expect.extend(MATCHERS);
