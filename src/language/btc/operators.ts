import type { BinaryOperator, Direction } from "../model.js";

/** How tightly each operator binds. `? :` is looser than all of these, and `- ! ~` tighter. */
export const PRECEDENCE: Readonly<Record<BinaryOperator, number>> = {
  "||": 1,
  "&&": 2,
  "==": 3,
  "!=": 3,
  "<": 4,
  "<=": 4,
  ">": 4,
  ">=": 4,
  "|": 5,
  "^": 6,
  "&": 7,
  "+": 8,
  "-": 8,
  "*": 9,
  "/": 9,
  "%": 9,
};

export const ARROWS: Readonly<Record<Direction, string>> = { in: "<-", out: "->", inout: "<->" };

const DIRECTIONS = new Map(
  Object.entries(ARROWS).map(([direction, arrow]) => [arrow, direction as Direction]),
);

/** Nothing, for a token that is no arrow. */
export function directionOf(token?: { readonly text: string }): Direction | undefined {
  return token && DIRECTIONS.get(token.text);
}

/** The functions whose names a program may have for something else: see `FreeWords`. */
export const YIELDING_FUNCTIONS = ["sign", "map"];

export const FUNCTIONS = [
  ...["abs", "min", "max", "clamp", "int", "bool", "isSet", "writes"],
  ...YIELDING_FUNCTIONS,
];

/** Only a rule may call it. Its operand is a node's label or name, and no value. */
export const RUNNING = "running";

export function isName(text: string): boolean {
  return /^[A-Za-z_]\w*$/.test(text);
}

const RESERVED = ["if", "else", "var", "param", "tree", "true", "false"];

/** A `.btc` name, as near to `wanted` as can be, that is not taken. */
export function uniqueName(wanted: string, isTaken: (name: string) => boolean): string {
  const plain = wanted.replace(/\W/g, "_").replace(/^(?=\d|$)/, "_");
  let name = plain;
  for (let n = 2; RESERVED.includes(name) || isTaken(name); n++) name = `${plain}_${n}`;
  return name;
}
