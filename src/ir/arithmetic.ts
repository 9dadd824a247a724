import { binary, type Operand } from "./build.js";
import type { Expr } from "./types.js";

/** Short names for code that has many sums. */

export const plus = (...terms: Operand[]): Expr => terms.reduce(join("+")) as Expr;
export const minus = join("-");
export const times = join("*");
export const over = join("/");

function join(operator: "+" | "-" | "*" | "/") {
  return (left: Operand, right: Operand): Expr => binary(left, operator, right);
}
