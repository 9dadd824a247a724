/** XML does not list its enums, so a slip in one shows only in how it is compared. */

import { reachable } from "../../base/reachable.js";
import { looksLikeEnum } from "../../language/loose-text.js";
import { dialectOf } from "../../language/source.js";
import { ASSIGN } from "../nodes/language.js";
import type { CheckedNode } from "../nodes/node-type.js";
import type { Literal, Value, Variable } from "../value.js";
import type { Blackboard } from "./scope.js";

type Text = Literal & { written: string };

/** The two sides of an `==` or a `!=`. */
export type Comparison = readonly Value[];

export function comparisonsIn(nodes: readonly CheckedNode[]): Comparison[] {
  const within = (value: Value): Comparison[] => {
    if (value.kind !== "operation") return [];
    const { operator, operands } = value;
    const inner = operands.flatMap(within);
    return operator === "==" || operator === "!=" ? [operands, ...inner] : inner;
  };
  return nodes.flatMap(({ inputs }) => [...inputs.values()].flatMap(within));
}

/** Warns of an enum that a key can never equal, if one that is set is spelt much like it. */
export function reportMisspeltEnums(nodes: readonly CheckedNode[], blackboard: Blackboard): void {
  const { findings } = blackboard;
  const { given, open } = textsIn(nodes, blackboard);
  const compared = comparisonsIn(nodes).flatMap((sides) =>
    sides.some((side) => side.kind === "variable" && !open.has(side.variable))
      ? sides.filter(isText)
      : [],
  );
  const matched = new Set(compared.map(({ written }) => written));
  for (const { written, span } of compared) {
    if (given.has(written) || dialectOf(span.file) !== "xml") continue;
    // One that has a test of its own is more likely another of the same kind.
    const isCandidate = (other: string): boolean =>
      [written, other].some(looksLikeEnum) && (!matched.has(other) || isSlip(written, other));
    const hint = findings.suggest(written, "enums", () => [...given].filter(isCandidate));
    const message = `nothing is ever set to \`${written}\`, so this never matches`;
    if (hint) findings.warn("never-matches", span, message, hint);
  }
}

/** Letters swapped, doubled, dropped or in the wrong case, unlike `ON` and `OFF`, or `A1` and `A2`. */
function isSlip(one: string, other: string): boolean {
  const [a, b] = [one, other].map((text) => [...text.toUpperCase()].sort().join(""));
  const lacksOne = (short: string, long: string): boolean =>
    [...new Set(long.match(/[A-Z_]/g))].some((letter) => long.replace(letter, "") === short);
  return a === b || lacksOne(a, b) || lacksOne(b, a);
}

function isText(value: Value): value is Text {
  return value.kind === "literal" && value.type.settled === "symbol";
}

/** The only operation that gives text chooses between its later operands. */
function choicesOf(value: Value): Value[] {
  return value.kind === "operation" ? value.operands.slice(1).flatMap(choicesOf) : [value];
}

/** The texts that the tree gives its variables, and the variables that may hold any other. */
function textsIn(
  nodes: readonly CheckedNode[],
  { variables, shared }: Blackboard,
): { given: Set<string>; open: Set<Variable> } {
  const values: Value[] = variables.flatMap(({ initial }) => initial ?? []);
  const uses = new Map(variables.map((each) => [each, { writes: 0, copies: [] as Variable[] }]));
  for (const { inputs, outputs } of nodes.filter(({ type }) => type === ASSIGN)) {
    const target = outputs.get("target")!;
    uses.get(target)!.writes++;
    for (const value of choicesOf(inputs.get("value")!)) {
      if (value.kind === "variable") uses.get(value.variable)!.copies.push(target);
      else values.push(value);
    }
  }
  const isOpen = (variable: Variable): boolean => {
    const { name, initial, writers } = variable;
    return shared.has(name) || uses.get(variable)!.writes < writers || (!initial && writers === 0);
  };
  return {
    given: new Set(values.filter(isText).map(({ written }) => written)),
    open: reachable(variables.filter(isOpen), (each) => uses.get(each)!.copies),
  };
}
