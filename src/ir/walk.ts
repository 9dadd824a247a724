import type { Block, Expr, Routine, Statement } from "./types.js";

export function operandsOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "binary":
      return [expr.left, expr.right];
    case "shift":
    case "not":
    case "abs":
    case "trace":
      return [expr.operand];
    case "and":
    case "or":
    case "machine":
      return expr.operands;
    case "select":
      return [expr.test, expr.then, expr.otherwise];
    default:
      return [];
  }
}

export function blocksOf(statement: Statement): readonly Block[] {
  switch (statement.kind) {
    case "if":
      return [statement.then, statement.otherwise];
    case "match":
      return [...statement.cases.map(({ body }) => body), statement.otherwise];
    case "loop":
      return [statement.body];
    default:
      return [];
  }
}

/** Visits every statement of a block, but none of the routines that it calls. */
export function eachStatement(body: Block, visit: (statement: Statement) => void): void {
  for (const statement of body) {
    visit(statement);
    for (const inner of blocksOf(statement)) eachStatement(inner, visit);
  }
}

export function eachExpr(body: Block, visit: (expr: Expr) => void): void {
  const descend = (expr: Expr): void => {
    visit(expr);
    operandsOf(expr).forEach(descend);
  };
  eachStatement(body, (statement) => {
    if (statement.kind !== "loop") descend(statement.value);
  });
}

/** The value of each `return` that is written in the block. */
export function returnsOf(body: Block): Expr[] {
  const values: Expr[] = [];
  eachStatement(body, (statement) => {
    if (statement.kind === "return") values.push(statement.value);
  });
  return values;
}

/** One entry for each call that is written in the block. */
export function calleesOf(body: Block): Routine[] {
  const callees: Routine[] = [];
  eachExpr(body, (expr) => {
    if (expr.kind === "call") callees.push(expr.routine);
  });
  return callees;
}

/** Every routine that `main` can reach, each after those it calls, with its depth of calls. */
export function callDepths(main: Routine): Map<Routine, number> {
  const depths = new Map<Routine, number>();
  const measure = (routine: Routine): number => {
    let depth = depths.get(routine);
    if (depth === undefined) {
      const callees = calleesOf(routine.body);
      depth = 1 + callees.reduce((deepest, callee) => Math.max(deepest, measure(callee)), 0);
      depths.set(routine, depth);
    }
    return depth;
  };
  measure(main);
  return depths;
}
