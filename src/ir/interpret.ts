import type { Block, Entry, Expr, MachineOperation, Operator } from "./types.js";
import type { Program, Request, Statement } from "./types.js";

/* What a verified program means. It is written to be read, and shares no code with the backends. */

/** The world outside a program. */
export interface Host {
  /** Makes the call, which may write the pool, and gives its answer as a word. */
  request(request: Request): number;
  trace(tag: number, value: number): void;
  /** For a library. */
  machine?(operation: MachineOperation["operation"], operands: number[]): number;
}

/** Runs one step of the program on the pool. */
export function interpret(program: Program, pool: Int32Array, argument: number, host: Host): void {
  pool[program.argumentSlot] = argument;
  new Interpreter(pool, host).block(program.main.body);
}

/** Calls one of a library's functions. */
export function interpretEntry(
  { argumentSlots, body }: Entry,
  slots: Int32Array,
  given: readonly number[],
  host: Host,
): number | undefined {
  argumentSlots.forEach((slot, place) => (slots[slot] = given[place]));
  return new Interpreter(slots, host).block(body);
}

/** In numbers that cannot overflow. Division rounds towards zero. */
const MEANINGS: Record<Operator, (left: bigint, right: bigint) => bigint | boolean> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => (right === 0n ? 0n : left / right),
  "%": (left, right) => (right === 0n ? 0n : left % right),
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
  min: (left, right) => (left < right ? left : right),
  max: (left, right) => (left > right ? left : right),
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
};

function wrap(exact: bigint | boolean | number): number {
  return Number(BigInt.asIntN(32, BigInt(exact)));
}

/** The value of the `return` that was reached, if one was. */
type Returned = number | undefined;

class Interpreter {
  constructor(
    private readonly pool: Int32Array,
    private readonly host: Host,
  ) {}

  block(body: Block): Returned {
    for (const statement of body) {
      const returned = this.statement(statement);
      if (returned !== undefined) return returned;
    }
    return undefined;
  }

  private statement(statement: Statement): Returned {
    switch (statement.kind) {
      case "store":
        this.pool[statement.slot] = this.value(statement.value);
        return undefined;
      case "run":
        this.value(statement.value);
        return undefined;
      case "return":
        return this.value(statement.value);
      case "if":
        return this.block(this.value(statement.value) !== 0 ? statement.then : statement.otherwise);
      case "match": {
        const value = this.value(statement.value);
        const chosen = statement.cases.find(({ values }) => values.includes(value));
        return this.block(chosen?.body ?? statement.otherwise);
      }
      case "loop":
        for (let left = statement.times; left > 0; left--) {
          this.pool[statement.counter] = left;
          const returned = this.block(statement.body);
          if (returned !== undefined) return returned;
        }
        this.pool[statement.counter] = 0;
        return undefined;
    }
  }

  private value(expr: Expr): number {
    switch (expr.kind) {
      case "constant":
        return expr.value;
      case "load":
        return this.pool[expr.slot];
      case "binary": {
        const left = BigInt(this.value(expr.left));
        const right = BigInt(this.value(expr.right));
        return wrap(MEANINGS[expr.operator](left, right));
      }
      case "shift": {
        const unsigned = BigInt.asUintN(32, BigInt(this.value(expr.operand)));
        const bits = BigInt(expr.bits);
        return wrap(expr.operator === "<<" ? unsigned << bits : unsigned >> bits);
      }
      case "not":
        return wrap(this.value(expr.operand) === 0);
      case "abs":
        return wrap(Math.abs(this.value(expr.operand)));
      case "and":
      case "or": {
        let value = 0;
        for (const operand of expr.operands) {
          value = this.value(operand);
          if (expr.kind === "and" ? value === 0 : value !== 0) break;
        }
        return value;
      }
      case "select":
        return this.value(this.value(expr.test) !== 0 ? expr.then : expr.otherwise);
      case "call":
        // By the rules, the value of a routine that can fall off its end is never used.
        return this.block(expr.routine.body)!;
      case "request":
        return this.host.request(expr);
      case "machine": {
        const operands = expr.operands.map((operand) => this.value(operand));
        return this.host.machine!(expr.operation, operands);
      }
      case "trace": {
        const value = this.value(expr.operand);
        this.host.trace(expr.tag, value);
        return value;
      }
    }
  }
}
