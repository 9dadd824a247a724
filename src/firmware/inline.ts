import type { CallExpression, FunctionDeclaration } from "acorn";
import { WRITTEN_CALL } from "../devices/code.js";
import { isCalled, isFunction, nodesIn, parse, variableName, type Node } from "./syntax.js";

/**
 * Puts the body of a one-expression function in place of each written call to it, and drops the
 * function if nothing else wants it. On Espruino a call costs more than reading a pin does.
 */
export function inlineWrittenCalls(code: string): string {
  const program = parse(code);
  const nodes = nodesIn(program);
  const edits = program.body.flatMap((declared): Edit[] => {
    if (declared.type !== "FunctionDeclaration") return [];
    const body = onlyExpressionOf(declared);
    if (!body) return [];
    const uses = nodes.filter(
      (node) => variableName(node) === declared.id.name && node !== declared.id,
    );
    const calls = uses.flatMap((use): Edit[] => {
      const call = use.parent as CallExpression;
      const isWritten = isCalled(use) && code.startsWith(`(${WRITTEN_CALL}`, use.end);
      const text = isWritten && substituted(code, body, declared, call);
      return text ? [[call, `(${text})`]] : [];
    });
    return calls.length > 0 && calls.length === uses.length ? [...calls, [declared, ""]] : calls;
  });
  return edited(code, program, edits);
}

type Edit = [node: Node, text: string];

function edited(code: string, { start, end }: Node, edits: Edit[]): string {
  return edits
    .toSorted(([a], [b]) => b.start - a.start)
    .reduce(
      (text, [node, replacement]) =>
        text.slice(0, node.start - start) + replacement + text.slice(node.end - start),
      code.slice(start, end),
    );
}

/** Unless it has a scope or a `this` of its own, or assigns to a variable. */
function onlyExpressionOf({ body }: FunctionDeclaration): Node | undefined {
  const [only, more] = body.body;
  if (!only || more) return undefined;
  const isTied = (node: Node): boolean =>
    isFunction(node) ||
    node.type === "ThisExpression" ||
    variableName(node) === "arguments" ||
    (node.type === "AssignmentExpression" && node.left.type === "Identifier") ||
    (node.type === "UpdateExpression" && node.argument.type === "Identifier");
  if (nodesIn(only).some(isTied)) return undefined;
  if (only.type === "ReturnStatement") return only.argument ?? undefined;
  return only.type === "ExpressionStatement" ? only.expression : undefined;
}

/** Nothing, if moving an argument could change what it means. */
function substituted(
  code: string,
  body: Node,
  { params }: FunctionDeclaration,
  call: CallExpression,
): string | undefined {
  if (call.arguments.length !== params.length) return undefined;
  const edits: Edit[] = [];
  for (const [place, given] of call.arguments.entries()) {
    const name = variableName(params[place]);
    const uses = nodesIn(body).filter((node) => name && variableName(node) === name);
    const isMade = given.type === "ArrayExpression" || given.type === "ObjectExpression";
    const calls = nodesIn(given).some(({ type }) => type === "CallExpression");
    if ((isMade && uses.length > 1) || calls) return undefined;
    edits.push(...uses.map((use): Edit => [use, `(${code.slice(given.start, given.end)})`]));
  }
  return edited(code, body, edits);
}
