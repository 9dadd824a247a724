import { replaceBy, withFix } from "../../base/advice.js";
import { listOf } from "../../base/words.js";
import { UNITS } from "../../language/units.js";
import { builtInName } from "../nodes/catalogue.js";
import type { CheckedNode } from "../nodes/node-type.js";
import type { Literal, Value } from "../value.js";
import type { Findings } from "./findings.js";

/** What is said of the way in which a number is written. */

const KEEP_THE_UNIT = ["+", "-", "min", "max", "abs"];

/**
 * The numbers that a value is made of, if it must be of their kind. A product need not be, and nor
 * need a sum with a reading in it: `front - 20cm` makes a fair speed.
 */
function termsOf(value: Value): Literal[] | undefined {
  if (value.kind === "literal") return [value];
  if (value.kind !== "operation") {
    const { constant, role, initial } = value.variable;
    const literal = constant ?? (role === "param" ? initial : undefined);
    return literal && value.kind === "variable" ? [literal] : undefined;
  }
  const terms = value.operands.map(termsOf);
  if (value.operator === "select") return terms.slice(1).flatMap((each) => each ?? []);
  const isSum = KEEP_THE_UNIT.includes(value.operator) && terms.every((each) => each !== undefined);
  return isSum ? terms.flat() : undefined;
}

export function reportWrongUnits(node: CheckedNode, findings: Findings): void {
  if (!builtInName(node.type)) return;
  for (const [port, value] of node.inputs) {
    const wanted = (node.type.otherPorts ?? node.type.ports![port]).measure;
    if (wanted === "any") continue;
    for (const { notation, span } of termsOf(value) ?? []) {
      const given = notation?.unit && UNITS[notation.unit].measure;
      if (!given || given === wanted) continue;
      const units = Object.entries(UNITS).filter(([, { measure }]) => measure === wanted);
      findings.error(
        "wrong-unit",
        span,
        `this is a ${given}, but \`${port}\` of \`${node.name}\` on line ${node.span.line} takes ${wanted ? `a ${wanted}` : "no unit"}`,
        wanted ? `Use ${listOf(units.map(([unit]) => `\`${unit}\``))}.` : "Write a plain number.",
      );
    }
  }
}

/** To be called once the literal's type is settled. */
export function reportIdlePoint(
  { notation, type, written, span }: Literal,
  findings: Findings,
): void {
  if (!notation?.idlePoint || type.settled !== "int") return;
  const value = Number(written);
  const seconds = findings.spellingAt(span).seconds?.(value);
  const hint = `Write \`${value}\` or \`${value * 1000}\`${seconds ? `, or \`${seconds}\` for seconds` : ""}.`;
  const meanings = [`${value}`, `${value * 1000}`, ...(seconds ? [seconds] : [])];
  findings.warn(
    "idle-point",
    span,
    `this is just ${value}: a point marks neither thousands nor seconds`,
    withFix(hint, ...meanings.map(replaceBy)),
  );
}
