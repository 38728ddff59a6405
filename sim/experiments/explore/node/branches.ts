import { hashOfText } from '../guide/coverage.js';

/** Instrumented code calls the global of this name with the id of each branch that it takes. */
const HOOK = 'clustersimBranch';

/** The little of Babel's syntax tree that is used here. */
interface Node {
  readonly type: string;
  readonly start?: number;
  consequent?: Node | Node[];
  alternate?: Node | null;
}

type Visit = (path: { readonly node: Node }, state: { readonly filename: string }) => void;

interface Babel {
  readonly types: Record<
    'blockStatement' | 'expressionStatement' | 'callExpression' | 'identifier' | 'numericLiteral',
    (...parts: unknown[]) => Node
  >;
}

let listener: ((branch: number) => void) | undefined;

// A thread may run code that another has instrumented.
Object.assign(globalThis, { [HOOK]: (branch: number): void => listener?.(branch) });

/** Has the branches of users' modules reported to `next`, until this is called again. */
export function listenToBranches(next: typeof listener): void {
  listener = next;
}

/** A Babel plug-in that reports each arm of an `if` or a `switch`. It moves no line, so errors keep their places. */
export function reportBranches({ types }: Babel): { readonly visitor: Readonly<Record<string, Visit>> } {
  const report = (filename: string, { start }: Node, arm: number): Node => {
    const id = types.numericLiteral(hashOfText(`${filename} ${start} ${arm}`) >>> 2);
    return types.expressionStatement(types.callExpression(types.identifier(HOOK), [id]));
  };
  return {
    visitor: {
      IfStatement({ node }, { filename }): void {
        // Without a place, it is code that another plug-in made.
        if (node.start !== undefined) {
          node.consequent = types.blockStatement([report(filename, node, 0), node.consequent]);
          node.alternate = types.blockStatement([report(filename, node, 1), node.alternate ?? []].flat());
        }
      },
      SwitchCase({ node }, { filename }): void {
        node.consequent = [report(filename, node, 0), node.consequent ?? []].flat();
      },
    },
  };
}
