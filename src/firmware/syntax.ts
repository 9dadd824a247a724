import { Parser, type AnyNode, type Program, type Token } from "acorn";

/** JavaScript that is ready for the board. Reading it takes no TypeScript, which is too large for a page. */

export type Node = AnyNode & { parent?: Node };

/** Espruino minds none of the errors that a parser can go on from, such as a name declared twice. */
const Lenient = Parser.extend(
  (Strict) =>
    class extends Strict {
      raiseRecoverable(): void {}
    },
);

/** `tokens` is filled with the code's tokens. */
export function parse(code: string, tokens?: Token[]): Program {
  const program = Lenient.parse(code, {
    ecmaVersion: "latest",
    allowReturnOutsideFunction: true,
    preserveParens: true,
    onToken: tokens,
  });
  (function adopt(parent: Node): void {
    for (const child of childrenOf(parent)) adopt(Object.assign(child, { parent }));
  })(program);
  return program;
}

function childrenOf(node: Node): Node[] {
  return Object.entries(node)
    .flatMap(([key, value]) => (key === "parent" ? [] : (value as Node | null)))
    .filter((value): value is Node => typeof value?.type === "string")
    .sort((a, b) => a.start - b.start);
}

/** The root and all within it, in the order of the text. */
export function nodesIn(root: Node): Node[] {
  const nodes: Node[] = [];
  (function visit(node: Node): void {
    nodes.push(node);
    childrenOf(node).forEach(visit);
  })(root);
  return nodes;
}

export function isFunction({ type }: Node): boolean {
  return /^(FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/.test(type);
}

export function functionAround({ parent }: Node): Node | undefined {
  return !parent || isFunction(parent) ? parent : functionAround(parent);
}

/** Nothing, for a property's name or for what is no name at all. */
export function variableName(node: Node): string | undefined {
  if (node.type !== "Identifier") return undefined;
  const { parent } = node;
  const isProperty =
    (parent?.type === "MemberExpression" && !parent.computed && parent.property === node) ||
    (parent?.type === "Property" && !parent.computed && parent.key === node);
  return isProperty ? undefined : node.name;
}

export function isCalled(node: Node): boolean {
  return node.parent?.type === "CallExpression" && node.parent.callee === node;
}
