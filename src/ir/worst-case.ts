import type { Block, Expr, Routine } from "./types.js";
import { blocksOf, callDepths, operandsOf } from "./walk.js";

/** The most that one run of `main` can add up to, given what each expression weighs by itself. */
export function worstCase(main: Routine, weigh: (expr: Expr) => number): number {
  const totals = new Map<Routine, number>();

  const ofExpr = (expr: Expr): number =>
    operandsOf(expr).reduce(
      (sum, operand) => sum + ofExpr(operand),
      weigh(expr) + (expr.kind === "call" ? totals.get(expr.routine)! : 0),
    );

  /** The dearest way from the start of a block, where falling off its end costs `after`. */
  const ofBlock = (body: Block, after: number): number =>
    body.reduceRight((rest, statement) => {
      if (statement.kind === "loop") return rest + statement.times * ofBlock(statement.body, 0);
      if (statement.kind === "return") return ofExpr(statement.value);
      const ways = blocksOf(statement).map((inner) => ofBlock(inner, rest));
      return ofExpr(statement.value) + (ways.length ? Math.max(...ways) : rest);
    }, after);

  for (const routine of callDepths(main).keys()) totals.set(routine, ofBlock(routine.body, 0));
  return totals.get(main)!;
}
