/** A small structured language over 32-bit words. It knows nothing of trees. */

export type Comparison = "<" | "<=" | ">" | ">=" | "==" | "!=";
/** The right side of a shift is a constant from 1 to 31. */
export type Shift = "<<" | ">>>";
export type Operator =
  Comparison | Shift | "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "min" | "max";

/**
 * A `call` or `request` is never inside the right side of a `binary`: Thumb code can leave for
 * JavaScript only while it holds no half-finished sum.
 */
export type Expr =
  | { readonly kind: "constant"; readonly value: number }
  | { readonly kind: "load"; readonly slot: number }
  | {
      readonly kind: "binary";
      readonly operator: Operator;
      readonly left: Expr;
      readonly right: Expr;
    }
  | { readonly kind: "not" | "abs"; readonly operand: Expr }
  /** Stops at the operand that decides. Operands and result are 0 or 1. */
  | { readonly kind: "and" | "or"; readonly operands: readonly Expr[] }
  | { readonly kind: "select"; readonly test: Expr; readonly then: Expr; readonly otherwise: Expr }
  | { readonly kind: "call"; readonly routine: Routine }
  /** Has the runtime make this `Call`, and gives its `Answer`. */
  | { readonly kind: "request"; readonly call: number }
  /** Tells the host the operand's value, and gives it. Never in code for a board. */
  | { readonly kind: "trace"; readonly tag: number; readonly operand: Expr };

export type Block = readonly Statement[];

export interface Case {
  /** Each from 0 to 255. */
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

/** Runs the body `times` times, at least once, counting in a slot. */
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

/** Takes no arguments and never calls itself. Falling off its end gives no defined value. */
export interface Routine {
  readonly body: Block;
}

export interface Program {
  readonly main: Routine;
  /** Where the step's argument is stored before `main` runs. */
  readonly argumentSlot: number;
  /** Slots that nothing changes during a step. */
  readonly steadySlots: ReadonlySet<number>;
  /** Slots that hold nothing from one step to the next, and that only this program looks at. */
  readonly scratchSlots: readonly number[];
  /** One more than the highest slot used. */
  readonly words: number;
}
