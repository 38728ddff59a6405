import { type Profiler, Session } from 'node:inspector';
import { fileURLToPath } from 'node:url';
import { getOrCreate } from '../../../../../src/support/maps.js';
import { shortPath } from './describe-error.js';

const LONGEST_LABEL = 200;

interface Span {
  readonly name: string;
  readonly startOffset: number;
  readonly endOffset: number;
}

/** Counts the calls and blocks that each function runs, by V8's precise coverage. It sees only code compiled after it. */
export class WorkCounter {
  private readonly session: Session = new Session();
  /** For each file, by where they start, the named functions that have run. */
  private readonly named: Map<string, Map<number, Span>> = new Map();

  constructor(private readonly isCounted: (path: string) => boolean) {
    this.session.connect();
    this.session.post('Profiler.enable');
    this.session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  }

  /** The steps since the last call, by label. */
  take(): Map<string, number> {
    const steps = new Map<string, number>();
    // A session on its own thread answers at once.
    this.session.post('Profiler.takePreciseCoverage', (_error, { result }) => {
      for (const { url, functions } of result) {
        const path = url.startsWith('file:') ? fileURLToPath(url) : url;
        for (const covered of this.isCounted(path) ? functions : []) {
          const count = covered.ranges.reduce((sum, range) => sum + range.count, 0);
          if (count > 0) {
            const label = `${shortPath(path)}:${this.nameOf(path, covered)}`.slice(-LONGEST_LABEL);
            steps.set(label, (steps.get(label) ?? 0) + count);
          }
        }
      }
    });
    return new Map([...steps].sort(([one], [other]) => (one < other ? -1 : 1)));
  }

  /** A callback counts for the named function around it, which must have run before, and which V8 lists first. */
  private nameOf(path: string, { functionName: name, ranges }: Profiler.FunctionCoverage): string {
    const { startOffset, endOffset } = ranges[0] as Profiler.CoverageRange;
    const spans = getOrCreate(this.named, path, () => new Map<number, Span>());
    if (name !== '') {
      spans.set(startOffset, { name, startOffset, endOffset });
      return name;
    }
    const around = [...spans.values()].filter((span) => span.startOffset <= startOffset && span.endOffset >= endOffset);
    return around.sort((one, other) => other.startOffset - one.startOffset)[0]?.name ?? '(anonymous)';
  }
}
