import { alwaysReturns } from "../../ir/build.js";
import type { Block, Expr, Loop, Operator, Request, Routine, Statement } from "../../ir/types.js";
import { Op } from "../terms/arithmetic.js";
import { Way, type Pool } from "./pool.js";
import { all, any, atMost, choose, constant, equal, FALSE, less } from "../terms/terms.js";
import { minus, not, operation, TRUE, truth, type Term } from "../terms/terms.js";

/** The world outside a program. */
export interface Surroundings {
  /** Makes the call, which may write the pool, and gives its answer. */
  request(request: Request, way: Way): Term;
  /** Called before each statement. `value` works out an expression that has no effects. */
  visit?(statement: Statement, value: (expr: Expr) => Term): void;
}

/** Thrown for a step that would take too much memory to write out. */
export class TooLarge extends Error {}

const MOST_STATEMENTS = 40_000;

const by = (op: Op) => (a: Term, b: Term) => operation(op, a, b);

const OPERATORS: Record<Operator, (a: Term, b: Term) => Term> = {
  "+": by(Op.Plus),
  "-": by(Op.Minus),
  "*": by(Op.Times),
  "/": by(Op.Over),
  "%": by(Op.Remainder),
  "&": by(Op.And),
  "|": by(Op.Or),
  "^": by(Op.Xor),
  min: by(Op.Min),
  max: by(Op.Max),
  "<": less,
  "<=": atMost,
  ">": (a, b) => less(b, a),
  ">=": (a, b) => atMost(b, a),
  "==": by(Op.Equal),
  "!=": (a, b) => not(equal(a, b)),
};

interface Call {
  readonly routine: Routine;
  readonly way: Way;
}

/** Code that stops at each call, to be given its result. */
type Thread<Result = Term> = Generator<Call, Result, Term>;

/** One run of a routine. */
interface Activation {
  result?: Term;
  /** Branches that are certain to return, so that nothing has to wait for them. */
  readonly tails: Thread[];
}

/** Runs one step on every way at once: what `interpret` does with words, this does with terms. */
export function execute(main: Routine, pool: Pool, surroundings: Surroundings): void {
  new Execution(pool, surroundings).routine(main, new Way());
}

class Execution {
  private statements = 0;

  constructor(
    private readonly pool: Pool,
    private readonly surroundings: Surroundings,
  ) {}

  routine({ body }: Routine, way: Way): Term {
    const activation: Activation = { tails: [] };
    activation.tails.push(this.block(body, way, activation));
    while (activation.tails.length > 0) this.inStep(activation.tails.splice(0));
    return activation.result ?? FALSE;
  }

  /**
   * Runs threads whose ways exclude each other, and a routine once for all that call it. Each branch
   * of a reactive node may halt any other, and written out at every call that is quadratic.
   */
  private inStep(threads: readonly Thread[]): void {
    const waiting = new Map<Routine, { thread: Thread; way: Way }[]>();
    const resume = (thread: Thread, result: Term): void => {
      const { done, value: call } = thread.next(result);
      if (done) return;
      if (!waiting.has(call.routine)) waiting.set(call.routine, []);
      waiting.get(call.routine)!.push({ thread, way: call.way });
    };
    for (const thread of threads) resume(thread, FALSE);
    for (const [routine, callers] of waiting) {
      waiting.delete(routine);
      const ways = callers.map(({ way }) => way);
      const joined = ways.length > 1 ? new Way(any(ways.map(({ isTaken }) => isTaken))) : ways[0];
      const result = this.routine(routine, joined);
      for (const { thread } of callers) resume(thread, result);
    }
  }

  /** Gives whether its end is reached, if its start is. So do `statement`, `branch` and `loop`. */
  private *block(body: Block, way: Way, activation: Activation): Thread {
    let goesOn = TRUE;
    for (const statement of body) {
      if (way.isDead) return FALSE;
      const isPassed = yield* this.statement(statement, way, activation);
      goesOn = all([goesOn, isPassed]);
      way = way.where(isPassed);
    }
    return goesOn;
  }

  private *statement(statement: Statement, way: Way, activation: Activation): Thread {
    if (++this.statements > MOST_STATEMENTS) throw new TooLarge();
    this.surroundings.visit?.(statement, (expr) => this.value(expr, way).next().value as Term);
    if (statement.kind === "loop") return yield* this.loop(statement, way, activation);
    const value = yield* this.value(statement.value, way);
    switch (statement.kind) {
      case "store":
        this.pool.write(statement.slot, value, way);
        return TRUE;
      case "run":
        return TRUE;
      case "return":
        activation.result = choose(way.isTaken, value, activation.result ?? value);
        return FALSE;
      case "if":
        return yield* this.branch(
          [[truth(value), statement.then]],
          statement.otherwise,
          way,
          activation,
        );
      case "match": {
        const cases = statement.cases.map(({ values, body }): [Term, Block] => [
          any(values.map((each) => equal(value, constant(each)))),
          body,
        ]);
        return yield* this.branch(cases, statement.otherwise, way, activation);
      }
    }
  }

  /** Runs the first block whose test holds, or else the last. */
  private *branch(
    cases: readonly [Term, Block][],
    otherwise: Block,
    way: Way,
    activation: Activation,
  ): Thread {
    const passes: [test: Term, isPassed: Term][] = [];
    for (const [test, body] of [...cases, [TRUE, otherwise] as const]) {
      const thread = this.block(body, way.where(test), activation);
      if (alwaysReturns(body)) activation.tails.push(thread);
      passes.push([test, alwaysReturns(body) ? FALSE : yield* thread]);
      way = way.where(not(test));
    }
    return passes.reduceRight((later, [test, isPassed]) => choose(test, isPassed, later), FALSE);
  }

  private *loop({ times, counter, body }: Loop, way: Way, activation: Activation): Thread {
    let goesOn = TRUE;
    for (let left = times; left > 0 && !way.isDead; left--) {
      this.pool.write(counter, constant(left), way);
      const isPassed = yield* this.block(body, way, activation);
      goesOn = all([goesOn, isPassed]);
      way = way.where(isPassed);
    }
    this.pool.write(counter, FALSE, way);
    return goesOn;
  }

  private *value(expr: Expr, way: Way): Thread {
    if (way.isDead) return FALSE;
    switch (expr.kind) {
      case "constant":
        return constant(expr.value);
      case "load":
        return this.pool.read(expr.slot, way);
      case "binary":
        return OPERATORS[expr.operator](
          yield* this.value(expr.left, way),
          yield* this.value(expr.right, way),
        );
      case "shift": {
        const operand = yield* this.value(expr.operand, way);
        return operation(expr.operator === "<<" ? Op.Left : Op.Right, operand, constant(expr.bits));
      }
      case "not":
        return not(yield* this.value(expr.operand, way));
      case "abs": {
        const operand = yield* this.value(expr.operand, way);
        return operation(Op.Max, operand, minus(FALSE, operand));
      }
      case "and":
      case "or":
        return yield* this.chain(expr.kind, expr.operands, way);
      case "select": {
        const test = truth(yield* this.value(expr.test, way));
        const then = yield* this.value(expr.then, way.where(test));
        return choose(test, then, yield* this.value(expr.otherwise, way.where(not(test))));
      }
      case "call":
        return yield { routine: expr.routine, way };
      case "request":
        return this.surroundings.request(expr, way);
      case "trace":
        return yield* this.value(expr.operand, way);
      case "machine":
        throw new Error("Only a library has machine operations.");
    }
  }

  private *chain(kind: "and" | "or", operands: readonly Expr[], way: Way): Thread {
    const values: Term[] = [];
    for (const operand of operands) {
      const value = yield* this.value(operand, way);
      values.push(value);
      way = way.where(kind === "and" ? truth(value) : not(value));
    }
    return values.reduceRight((later, value) =>
      kind === "and" ? choose(truth(value), later, FALSE) : choose(truth(value), value, later),
    );
  }
}
