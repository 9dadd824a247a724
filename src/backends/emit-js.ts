import { alwaysReturns, exit, isComparison, isConstant, routine } from "../ir/build.js";
import type { Block, Expr, Operator, Program, Routine, Statement } from "../ir/types.js";
import { callDepths, eachExpr } from "../ir/walk.js";

/*
 * Espruino scans every character that it runs or skips, so the output is as short as it can be.
 * Its names: `m` the pool, `c` the calls, `t` the tracer, `s` the value being matched, capitals
 * for routines, `u`... for scratch slots, and `v0`... for slots read once. A variable is much
 * quicker to reach than a word of the pool.
 */

const enum Precedence {
  Select,
  Or,
  And,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Order,
  Shift,
  Sum,
  Product,
  Unary,
}

const INFIX: Partial<Record<Operator, Precedence>> = {
  "|": Precedence.BitOr,
  "^": Precedence.BitXor,
  "&": Precedence.BitAnd,
  "==": Precedence.Equality,
  "!=": Precedence.Equality,
  "<": Precedence.Order,
  "<=": Precedence.Order,
  ">": Precedence.Order,
  ">=": Precedence.Order,
  "+": Precedence.Sum,
  "-": Precedence.Sum,
  "*": Precedence.Product,
  "/": Precedence.Product,
};

/** Espruino has no `Math.imul`, and a built-in takes longer to look up than these take to run. */
const HELPERS = {
  "*": ["p", "(a,b){return(a&65535)*b+((a>>16)*b<<16)|0}"],
  "%": ["r", "(a,b){return b+1?a%b|0:0}"],
  min: ["l", "(a,b){return a<b?a:b}"],
  max: ["h", "(a,b){return a>b?a:b}"],
  abs: ["d", "(a){return a<0?0-a|0:a}"],
} as const;

/** Has Espruino keep a function as tokens, which it reads faster than text. */
export const TOKENISE = '"ram";';

const SCRATCH_NAMES = ["u", "w"];

/** A word times a factor below this is exact in a double. */
const EXACT_FACTOR = 2 ** 21;
/** From this many uses, copying a slot to a local pays for itself. */
const USES_WORTH_A_LOCAL = 4;
/** From this many exits in a row, most are skipped on a given tick, so their bodies move out. */
const EXITS_WORTH_MOVING = 3;

interface Text {
  readonly text: string;
  readonly precedence: Precedence;
}

export interface JavaScriptCode {
  /** The body of a function of `m` and `c` (and `t`, if traced) that returns the step. */
  readonly source: string;
  /** How deeply its functions can nest when it runs. */
  readonly depth: number;
}

export function emitJavaScript(program: Program): JavaScriptCode {
  return new JavaScriptWriter(program).write();
}

class JavaScriptWriter {
  private readonly names = new Map<Routine, string>();
  private readonly depths = new Map<Routine, number>();
  private readonly functions: string[] = [];
  private readonly helpers = new Set<keyof typeof HELPERS>();
  private locals = new Map<number, string>();

  constructor(private readonly program: Program) {}

  write(): JavaScriptCode {
    const { main, argumentSlot, scratchSlots } = this.program;
    for (const each of callDepths(main).keys()) if (each !== main) this.define(each);
    const step = this.functionBody(main);
    const helpers = [...this.helpers].map((key) => `function ${HELPERS[key].join("")}`);
    const definitions = [...helpers, ...this.functions].join("");
    const variables = [...scratchSlots.map((slot) => this.place(slot)), "s"].join();
    return {
      source: `var ${variables};${definitions}return function(a){${TOKENISE}${this.place(argumentSlot)}=a|0;${step}}`,
      depth: this.depths.get(main)!,
    };
  }

  private define(each: Routine): void {
    const body = this.functionBody(each);
    const name = nameFor(this.names.size);
    this.names.set(each, name);
    this.functions.push(`function ${name}(){${TOKENISE}${body}}`);
  }

  private functionBody(each: Routine): string {
    const body = this.moveExitsOut(each.body);
    const uses = new Map<number, number>();
    let deepest = 0;
    eachExpr(body, (expr) => {
      if (expr.kind === "call") deepest = Math.max(deepest, this.depths.get(expr.routine)!);
      if (expr.kind === "load" && this.program.steadySlots.has(expr.slot)) {
        uses.set(expr.slot, (uses.get(expr.slot) ?? 0) + 1);
      }
    });
    this.depths.set(each, deepest + 1);
    const slots = [...uses.keys()].filter((slot) => uses.get(slot)! >= USES_WORTH_A_LOCAL);
    this.locals = new Map(slots.map((slot, index) => [slot, `v${index}`]));
    const copies = slots.map((slot) => `${this.locals.get(slot)}=m[${slot}]`).join(",");
    return (copies && `var ${copies};`) + this.block(body).replace(/;$/, "");
  }

  private moveExitsOut(body: Block): Block {
    const isLongExit = (statement: Statement): statement is Statement & { kind: "if" } =>
      statement.kind === "if" && statement.then.length > 2 && alwaysReturns(statement.then);
    if (body.filter(isLongExit).length < EXITS_WORTH_MOVING) return body;
    return body.map((statement) => {
      if (!isLongExit(statement)) return statement;
      const call = routine(statement.then);
      this.define(call.routine);
      return { ...statement, then: [exit(call)] };
    });
  }

  private block(body: Block): string {
    return body.map((statement) => this.statement(statement)).join("");
  }

  private nested(body: Block): string {
    const text = this.block(body);
    const isOneLine = body.length === 1 && ["store", "run", "return"].includes(body[0].kind);
    return isOneLine ? text : `{${text.replace(/;$/, "")}}`;
  }

  private otherwise(body: Block): string {
    return body.length ? keyword("else", this.nested(body)) : "";
  }

  private statement(statement: Statement): string {
    switch (statement.kind) {
      case "store":
        return `${this.store(statement)};`;
      case "run": {
        const { value } = statement;
        return `${value.kind === "request" ? `c[${value.call}]()` : this.unwrapped(value).text};`;
      }
      case "return":
        return `${keyword("return", this.expr(statement.value).text)};`;
      case "if": {
        const { value, then, otherwise } = statement;
        return `if(${this.test(value).text})${this.nested(then)}${this.otherwise(otherwise)}`;
      }
      case "match": {
        let subject = `(s=${this.expr(statement.value).text})`;
        const arms = statement.cases.map(({ values, body }) => {
          const tests = values.map((value, index) => `${index ? "s" : subject}==${value}`);
          subject = "s";
          return `if(${tests.join("||")})${this.nested(body)}`;
        });
        return arms.join("else ") + this.otherwise(statement.otherwise);
      }
      case "loop": {
        const counter = this.place(statement.counter);
        return `for(${counter}=${statement.times};${counter};${counter}--)${this.nested(statement.body)}`;
      }
    }
  }

  private place(slot: number): string {
    const scratch = this.program.scratchSlots.indexOf(slot);
    return SCRATCH_NAMES[scratch] ?? this.locals.get(slot) ?? `m[${slot}]`;
  }

  private store({ slot, value }: Statement & { kind: "store" }): string {
    const place = this.place(slot);
    if (SCRATCH_NAMES.includes(place)) return `${place}=${this.expr(value).text}`;
    if (value.kind === "binary" && value.operator === "+") {
      const { left, right } = value;
      if (left.kind === "load" && left.slot === slot) {
        return isConstant(right, 1) ? `${place}++` : `${place}+=${this.expr(right).text}`;
      }
    }
    return `${place}=${this.unwrapped(value).text}`;
  }

  /** An expression of which only the truth matters. */
  private test(expr: Expr): Text {
    if (expr.kind === "and" || expr.kind === "or") {
      return this.chain(expr, (operand) => this.test(operand));
    }
    if (expr.kind === "binary" && isConstant(expr.right, 0)) {
      if (expr.operator === "!=") return this.expr(expr.left);
      if (expr.operator === "==") return this.expr({ kind: "not", operand: expr.left });
    }
    return this.expr(expr);
  }

  private chain(expr: Expr & { kind: "and" | "or" }, write: (operand: Expr) => Text): Text {
    const precedence = expr.kind === "and" ? Precedence.And : Precedence.Or;
    const operands = expr.operands.map((operand) => bracket(write(operand), precedence + 1));
    return { text: operands.join(expr.kind === "and" ? "&&" : "||"), precedence };
  }

  private expr(expr: Expr): Text {
    const plain = this.unwrapped(expr);
    const mayLeaveWord =
      plain.precedence === Precedence.Sum || plain.precedence === Precedence.Product;
    return mayLeaveWord ? { text: `${plain.text}|0`, precedence: Precedence.BitOr } : plain;
  }

  /** An expression before it is cut to a word, which a store into the pool does by itself. */
  private unwrapped(expr: Expr): Text {
    switch (expr.kind) {
      case "constant":
        // The brackets keep `a-(-1)` from reading as a decrement.
        return atom(expr.value < 0 ? `(${expr.value})` : `${expr.value}`);
      case "load":
        return atom(this.place(expr.slot));
      case "binary":
        return this.binary(expr);
      case "shift": {
        const operand = bracket(this.expr(expr.operand), Precedence.Shift + 1);
        return { text: operand + expr.operator + expr.bits, precedence: Precedence.Shift };
      }
      case "not":
        return atom(`!${bracket(this.test(expr.operand), Precedence.Unary)}`);
      case "abs":
        return this.helper("abs", expr.operand);
      case "and":
      case "or":
        return this.chain(expr, (operand) => this.expr(operand));
      case "select": {
        const [test, then, otherwise] = [
          this.test(expr.test),
          this.expr(expr.then),
          this.expr(expr.otherwise),
        ].map((part) => bracket(part, Precedence.Or));
        return { text: `${test}?${then}:${otherwise}`, precedence: Precedence.Select };
      }
      case "call":
        return atom(`${this.names.get(expr.routine)}()`);
      case "request":
        return { text: `c[${expr.call}]()+1`, precedence: Precedence.Sum };
      case "machine":
        throw new Error("JavaScript has no machine operations.");
      case "trace":
        return atom(`t(${expr.tag},${this.expr(expr.operand).text})`);
    }
  }

  private binary(expr: Expr & { kind: "binary" }): Text {
    const { operator, left, right } = expr;
    if (needsHelper(expr)) return this.helper(operator as keyof typeof HELPERS, left, right);
    const precedence = INFIX[operator]!;
    // Espruino ranks all comparisons alike, so one inside another always gets brackets.
    const tighter = isComparison(operator) ? Precedence.Shift : precedence + 1;
    const sides = [left, right].map((side) => bracket(this.expr(side), tighter));
    return { text: sides.join(operator), precedence };
  }

  private helper(key: keyof typeof HELPERS, ...operands: Expr[]): Text {
    this.helpers.add(key);
    return atom(`${HELPERS[key][0]}(${operands.map((each) => this.expr(each).text).join(",")})`);
  }
}

/** Whether it is written as a call of one of the `HELPERS`. */
export function needsHelper(expr: Expr): boolean {
  if (expr.kind !== "binary") return expr.kind === "abs";
  const isExact = [expr.left, expr.right].some(
    (side) => side.kind === "constant" && Math.abs(side.value) < EXACT_FACTOR,
  );
  return INFIX[expr.operator] === undefined || (expr.operator === "*" && !isExact);
}

function atom(text: string): Text {
  return { text, precedence: Precedence.Unary };
}

function bracket({ text, precedence }: Text, least: Precedence): string {
  return precedence < least ? `(${text})` : text;
}

function keyword(word: string, rest: string): string {
  return /^\w/.test(rest) ? `${word} ${rest}` : word + rest;
}

function nameFor(index: number): string {
  const letter = String.fromCharCode("A".charCodeAt(0) + (index % 26));
  return index < 26 ? letter : letter + Math.floor(index / 26).toString(36);
}
