import { WRITTEN_CALL } from "../../devices/code.js";
import { isPropertyName } from "./shrink.js";
import { assignedBy } from "./syntax.js";
import ts from "typescript";

/**
 * Puts the body of a one-expression function in place of each written call to it, and drops the
 * function if nothing else wants it. On Espruino a call costs more than reading a pin does.
 */
export function inlineWrittenCalls(code: string): string {
  const file = ts.createSourceFile("bundle.js", code, ts.ScriptTarget.ES5, true);
  const nodes = nodesIn(file);
  const edits = file.statements.filter(ts.isFunctionDeclaration).flatMap((declared): Edit[] => {
    const body = onlyExpressionOf(declared);
    if (!body) return [];
    const uses = nodes.filter(
      (node) => isVariable(node) && node.text === declared.name!.text && node !== declared.name,
    );
    const calls = uses.flatMap(({ parent: call }): Edit[] => {
      const isWritten =
        ts.isCallExpression(call) &&
        code.startsWith(WRITTEN_CALL, call.arguments.pos) &&
        uses.includes(call.expression);
      const text = isWritten && substituted(body, declared, call);
      return text ? [[call, `(${text})`]] : [];
    });
    return calls.length > 0 && calls.length === uses.length ? [...calls, [declared, ""]] : calls;
  });
  return edited(file, edits);
}

type Edit = [node: ts.Node, text: string];

function edited(root: ts.Node, edits: Edit[]): string {
  const start = root.getStart();
  return edits
    .toSorted(([a], [b]) => b.pos - a.pos)
    .reduce(
      (text, [node, replacement]) =>
        text.slice(0, node.getStart() - start) + replacement + text.slice(node.end - start),
      root.getText(),
    );
}

function nodesIn(root: ts.Node): ts.Node[] {
  const nodes = [root];
  for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
  return nodes;
}

function isVariable(node: ts.Node): node is ts.Identifier {
  return ts.isIdentifier(node) && !isPropertyName(node);
}

/** Unless it has a scope or a `this` of its own, or assigns to a variable. */
function onlyExpressionOf({ body }: ts.FunctionDeclaration): ts.Expression | undefined {
  const [only, more] = body!.statements;
  if (!only || more || !(ts.isReturnStatement(only) || ts.isExpressionStatement(only)))
    return undefined;
  const isTied = (node: ts.Node): boolean => {
    const target = assignedBy(node);
    return (
      ts.isFunctionLike(node) ||
      node.kind === ts.SyntaxKind.ThisKeyword ||
      (isVariable(node) && node.text === "arguments") ||
      (!!target && ts.isIdentifier(target))
    );
  };
  return nodesIn(only).some(isTied) ? undefined : only.expression;
}

/** Nothing, if moving an argument could change what it means. */
function substituted(
  body: ts.Expression,
  { parameters }: ts.FunctionDeclaration,
  call: ts.CallExpression,
): string | undefined {
  if (call.arguments.length !== parameters.length) return undefined;
  const edits: Edit[] = [];
  for (const [place, given] of call.arguments.entries()) {
    const uses = nodesIn(body).filter(
      (node) => isVariable(node) && node.text === parameters[place].name.getText(),
    );
    const isMade = ts.isArrayLiteralExpression(given) || ts.isObjectLiteralExpression(given);
    if ((isMade && uses.length > 1) || nodesIn(given).some(ts.isCallExpression)) return undefined;
    edits.push(...uses.map((use): Edit => [use, `(${given.getText()})`]));
  }
  return edited(body, edits);
}
