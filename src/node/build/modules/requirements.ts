import ts from "typescript";
import type { Span } from "../../../base/span.js";
import { spanAt, valueNodes } from "../syntax.js";

/** One use of Espruino's `require`. */
export interface Requirement {
  /** Missing if it cannot be told from the code. */
  readonly name?: string;
  readonly span: Span;
  /** The line's file, for showing it. */
  readonly text: string;
  /** It is in a `try`, so the code is ready for a board that lacks the module. */
  readonly isGuarded: boolean;
  /** It is outside any function, so it runs as soon as its file does. */
  readonly isImmediate: boolean;
}

export function requirementsIn(file: ts.SourceFile, checker: ts.TypeChecker): Requirement[] {
  return valueNodes(file).flatMap((node): Requirement[] => {
    if (!isRequire(node, checker) || ts.isTypeOfExpression(node.parent)) return [];
    const { parent } = node;
    const given = ts.isCallExpression(parent) && parent.expression === node && parent.arguments[0];
    const around = ts.findAncestor(node, (up) => ts.isFunctionLike(up) || isTried(up));
    const use = {
      span: spanAt(file, (given || node).getStart(), (given || node).getWidth()),
      text: file.text,
      isGuarded: !!around && isTried(around),
      isImmediate: !ts.findAncestor(node, ts.isFunctionLike),
    };
    const names = given && textsOf(checker.getTypeAtLocation(given));
    return names ? names.map((name) => ({ ...use, name })) : [use];
  });
}

function isTried(node: ts.Node): boolean {
  const { parent } = node;
  return !!parent && ts.isTryStatement(parent) && parent.tryBlock === node && !!parent.catchClause;
}

function isRequire(node: ts.Node, checker: ts.TypeChecker): boolean {
  if (ts.isPropertyAccessExpression(node))
    return node.name.text === "require" && /^global(This)?$/.test(node.expression.getText());
  if (!ts.isIdentifier(node) || node.text !== "require") return false;
  const isShorthand = ts.isShorthandPropertyAssignment(node.parent);
  if (!isShorthand && (node.parent as ts.NamedDeclaration).name === node) return false;
  const symbol = isShorthand
    ? checker.getShorthandAssignmentValueSymbol(node.parent)
    : checker.getSymbolAtLocation(node);
  return (symbol?.declarations ?? []).every(
    (declared) =>
      declared.getSourceFile().isDeclarationFile ||
      ts.getCombinedModifierFlags(declared) & ts.ModifierFlags.Ambient,
  );
}

/** Every text that a value of this type can be, if they can be counted. */
function textsOf(type: ts.Type): string[] | undefined {
  const choices = type.isUnion() ? type.types : [type];
  return choices.every((choice) => choice.isStringLiteral())
    ? choices.map(({ value }) => value)
    : undefined;
}
