import ts from "typescript";
import type { Member } from "../../../compiler/leaf-glue.js";
import type { Leaf } from "../../../runtime/leaf.js";
import { isPropertyName, valueNodes } from "../syntax.js";

export type LeafFunction = ts.ArrowFunction | ts.FunctionExpression | ts.MethodDeclaration;

/** One value of a leaf's context. */
export type Taken = Member | `inputs.${string}`;

/** A place where a function takes one: in an expression, or in its parameter's pattern. */
export interface ContextUse {
  readonly taken: Taken;
  readonly node: ts.Expression | ts.BindingElement;
}

/** Thrown at the first use of the context that could tell if it were not there. */
class NotPlain extends Error {}

/** Every use that a function makes of its context, unless any is more than a plain one. */
export function plainUses(written: LeafFunction, leaf: Leaf): ContextUse[] | undefined {
  try {
    return new UseFinder(written, leaf).all();
  } catch (error) {
    if (error instanceof NotPlain) return undefined;
    throw error;
  }
}

function insist(isPlain: unknown): asserts isPlain {
  if (!isPlain) throw new NotPlain();
}

/** It goes by names alone, so one that is declared again inside counts as a use, and no plain one. */
class UseFinder {
  private readonly nodes: readonly ts.Node[];

  constructor(
    private readonly written: LeafFunction,
    private readonly leaf: Leaf,
  ) {
    this.nodes = [...written.parameters.slice(1), written.body!].flatMap(valueNodes);
  }

  all(): ContextUse[] {
    const [context] = this.written.parameters;
    insist(!this.nodes.some(({ kind }) => kind === ts.SyntaxKind.ThisKeyword));
    insist(this.named("arguments").length === 0 && this.named("eval").length === 0);
    // A type for `this` stands where the context would.
    insist(context?.name.getText() !== "this");
    return context ? this.declared(context, []) : [];
  }

  private named(name: string): ts.Identifier[] {
    return this.nodes
      .filter(ts.isIdentifier)
      .filter((node) => node.text === name && !isPropertyName(node));
  }

  private declared(
    node: ts.ParameterDeclaration | ts.BindingElement,
    path: string[],
  ): ContextUse[] {
    const { name, initializer, dotDotDotToken } = node;
    insist(!initializer && !dotDotDotToken);
    if (ts.isIdentifier(name)) {
      const uses = this.named(name.text);
      const taken = this.valueAt(path);
      if (!taken) return uses.map((use) => this.followed(use, path));
      // An input becomes an argument, which the function may do with as it likes.
      insist(path[0] === "inputs" || uses.map(withWrappers).every(isOnlyRead));
      return uses.length > 0 ? [{ taken, node: node as ts.BindingElement }] : [];
    }
    insist(ts.isObjectBindingPattern(name) && !this.valueAt(path));
    const keys = name.elements.map((element) => element.propertyName ?? element.name);
    insist(new Set(keys.map((key) => key.getText())).size === keys.length);
    return name.elements.flatMap((element, place) => {
      const key = keys[place];
      insist(ts.isIdentifier(key));
      return this.declared(element, [...path, key.text]);
    });
  }

  private followed(node: ts.Expression, path: string[]): ContextUse {
    const taken = this.valueAt(path);
    const { parent } = node;
    if (!taken) {
      insist(ts.isPropertyAccessExpression(parent) && parent.expression === node);
      // TypeScript cannot lower the rest of a chain that has lost its `?.`.
      insist(!parent.questionDotToken);
      return this.followed(parent, [...path, parent.name.text]);
    }
    const whole = withWrappers(node);
    insist(path[0] === "inputs" ? !ts.isDeleteExpression(whole.parent) : isOnlyRead(whole));
    // A function or a class inside may run later, and would then see a later tick's inputs.
    insist(path[0] !== "inputs" || ts.findAncestor(node, canRunLater) === this.written);
    // The project's own function would lose its `this`.
    insist(path[0] === "outputs" || taken === "drive" || !isCalled(whole));
    return { taken, node };
  }

  /** Nothing for the context itself, or its `inputs` or `outputs`. */
  private valueAt([first, second]: string[]): Taken | undefined {
    if (first === "state" || first === "robot" || first === "drive") return first;
    if (first === undefined) return undefined;
    insist(first === "inputs" || first === "outputs");
    if (second === undefined) return undefined;
    insist(Object.hasOwn(this.leaf[first] ?? {}, second));
    return `${first}.${second}`;
  }
}

const canRunLater = (node: ts.Node): boolean => ts.isFunctionLike(node) || ts.isClassLike(node);

/** With the brackets and assertions around it. */
function withWrappers(node: ts.Node): ts.Node {
  const { parent } = node;
  const isWrapped =
    ts.isParenthesizedExpression(parent) ||
    ts.isAssertionExpression(parent) ||
    ts.isNonNullExpression(parent) ||
    ts.isSatisfiesExpression(parent);
  return isWrapped ? withWrappers(parent) : node;
}

function isCalled(node: ts.Node): boolean {
  const { parent } = node;
  return ts.isCallExpression(parent)
    ? parent.expression === node
    : ts.isTaggedTemplateExpression(parent);
}

function isOnlyRead(node: ts.Node): boolean {
  const { parent } = node;
  return (
    ts.isCallExpression(parent) ||
    ts.isPropertyAccessExpression(parent) ||
    ts.isElementAccessExpression(parent) ||
    (ts.isVariableDeclaration(parent) && parent.initializer === node)
  );
}
