import { ANY_OF } from '../../../../src/protocol/task.js';
import { LIMITS } from '../../../input/limits.js';

/** A node must have one feature of each list. */
type Clauses = string[][];

const TOKEN = /[&,|()[\]]|\*\d+|[^&,|()[\]*\s]+|\S/g;
const FEATURE = /^[\p{L}\d_][\p{L}\d_.:=+/@-]*$/u;
const CLOSERS: ReadonlyMap<string, string> = new Map([
  ['(', ')'],
  ['[', ']'],
]);
const MOST_CLAUSES = 64;

/** Reads Slurm's `--constraint`, whose operators apply from left to right. A method gives undefined if it cannot. */
class ConstraintParser {
  /** Whether the expression relates a job's nodes to one another, which a demand on each node cannot express. */
  isApproximate: boolean = false;
  private position: number = 0;

  constructor(
    private readonly tokens: readonly string[],
    private readonly nodes: number,
  ) {}

  expression(closer: string | undefined): Clauses | undefined {
    let clauses = this.term();
    while (clauses !== undefined && this.tokens[this.position] !== closer) {
      const operator = this.tokens[this.position++] ?? '';
      const right = /^[&,|]$/.test(operator) ? this.term() : undefined;
      // Within brackets, "&" joins groups of nodes, so each node is of one group or another.
      this.isApproximate ||= closer === ']' && this.nodes > 1;
      const isEither = operator === '|' || (closer === ']' && this.nodes > 1);
      clauses = right && joined(clauses, right, isEither);
    }
    this.position += 1;
    return clauses;
  }

  private term(): Clauses | undefined {
    const token = this.tokens[this.position++] ?? '';
    const closer = CLOSERS.get(token);
    const feature = FEATURE.test(token) ? [[token]] : undefined;
    const clauses = closer === undefined ? feature : this.expression(closer);
    const count = /^\*(\d+)$/.exec(this.tokens[this.position] ?? '')?.[1];
    if (count !== undefined) {
      this.position += 1;
      this.isApproximate ||= Number(count) < this.nodes;
    }
    return clauses;
  }
}

function joined(left: Clauses, right: Clauses, isEither: boolean): Clauses | undefined {
  const clauses = isEither ? left.flatMap((one) => right.map((other) => [...one, ...other])) : [...left, ...right];
  return clauses.length > MOST_CLAUSES ? undefined : clauses;
}

/** What each of a job's nodes must have, as `TaskSpec.features`. */
export function parseConstraints(text: string, nodes: number, changes: string[]): string[] {
  const tokens = text.length > LIMITS.nameLength ? [] : (text.match(TOKEN) ?? []);
  const parser = new ConstraintParser(tokens, nodes);
  const clauses = parser.expression(undefined);
  if (clauses === undefined) {
    changes.push('a constraint that cannot be read, so it is left out');
    return [];
  }
  if (parser.isApproximate) {
    changes.push('a constraint on its nodes as a set, so each node must have one of the features');
  }
  return [...new Set(clauses.map((clause) => [...new Set(clause)].join(ANY_OF)))];
}
