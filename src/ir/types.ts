/** A small structured language over 32-bit words. docs/ir.md gives its meaning and its rules. */

export type Comparison = "<" | "<=" | ">" | ">=" | "==" | "!=";
export type Operator = Comparison | "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "min" | "max";
export type Shift = "<<" | ">>>";

type Below<Limit, Found extends number[] = []> = Found["length"] extends Limit
  ? Found[number]
  : Below<Limit, [...Found, Found["length"]]>;
export type ShiftBits = Exclude<Below<32>, 0>;

/** Has the runtime make a call, and gives its answer. */
export interface Request {
  readonly kind: "request";
  readonly call: number;
  /** The call may write these slots, and no other. */
  readonly writes: readonly number[];
}

/** Only a `Library` may reach beyond its slots. */
export interface MachineOperation {
  readonly kind: "machine";
  readonly operation: "origin" | "peek" | "poke" | "pokeHalf" | "invoke";
  /** An address, if it takes one, is the last. */
  readonly operands: readonly Expr[];
}

export type Expr =
  | { readonly kind: "constant"; readonly value: number }
  | { readonly kind: "load"; readonly slot: number }
  | {
      readonly kind: "binary";
      readonly operator: Operator;
      readonly left: Expr;
      /** Holds no `call` or `request`. */
      readonly right: Expr;
    }
  | {
      readonly kind: "shift";
      readonly operand: Expr;
      readonly operator: Shift;
      readonly bits: ShiftBits;
    }
  | { readonly kind: "not" | "abs"; readonly operand: Expr }
  /** Stops at the operand that decides, or else the last, and gives that operand's value. */
  | { readonly kind: "and" | "or"; readonly operands: readonly Expr[] }
  | { readonly kind: "select"; readonly test: Expr; readonly then: Expr; readonly otherwise: Expr }
  | { readonly kind: "call"; readonly routine: Routine }
  | Request
  | MachineOperation
  /** Tells the host the operand's value, and gives it. Never in code for a board. */
  | { readonly kind: "trace"; readonly tag: number; readonly operand: Expr };

export type Block = readonly Statement[];

export interface Case {
  readonly values: readonly number[];
  readonly body: Block;
}

export type Statement =
  | { readonly kind: "store"; readonly slot: number; readonly value: Expr }
  | { readonly kind: "run"; readonly value: Expr }
  | { readonly kind: "return"; readonly value: Expr }
  | { readonly kind: "if"; readonly value: Expr; readonly then: Block; readonly otherwise: Block }
  | {
      readonly kind: "match";
      readonly value: Expr;
      readonly cases: readonly Case[];
      readonly otherwise: Block;
    }
  | Loop;

/** Runs the body `times` times, at least once, counting down in a slot of its own. */
export interface Loop {
  readonly kind: "loop";
  readonly times: number;
  readonly counter: number;
  readonly body: Block;
  /** Set if no round but the last can return. */
  readonly runsOut?: boolean;
  /** What to blame if it takes too long: a node's number, if the user chose `times` there. */
  readonly node?: number;
}

/** Takes no arguments and never calls itself. Falling off its end gives no value. */
export interface Routine {
  readonly body: Block;
}

export interface Program {
  readonly main: Routine;
  /** Where the step's argument is stored before `main` runs. */
  readonly argumentSlot: number;
  /** Slots that no statement or request writes, so a backend may keep a copy for the step. */
  readonly steadySlots: ReadonlySet<number>;
  /** Slots that only this program looks at, within a step, so a backend may keep them elsewhere. */
  readonly scratchSlots: readonly number[];
  /** One more than the highest slot used. */
  readonly words: number;
}

/** A function that C can call, with up to four arguments, which are stored before its body runs. */
export interface Entry extends Routine {
  readonly argumentSlots: readonly number[];
}

/** Functions that share their slots, for a place in memory that never changes. */
export interface Library {
  readonly entries: readonly Entry[];
  readonly words: number;
}
