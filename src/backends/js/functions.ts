import { alwaysReturns, exit, routine } from "../../ir/build.js";
import type { Block, Routine, Statement } from "../../ir/types.js";
import { callDepths, calleesOf } from "../../ir/walk.js";

/** The routines that become functions, each after those that it calls, with the body that it gets. */
export type Functions = ReadonlyMap<Routine, Block>;

/** From this many exits in a row, most are skipped on a given tick, so their bodies move out. */
const EXITS_WORTH_MOVING = 3;

/** A function for every routine, and for each of a row of long exits. */
export function functionsOf(main: Routine): Functions {
  const functions = new Map<Routine, Block>();
  const isLongExit = (statement: Statement): statement is Statement & { kind: "if" } =>
    statement.kind === "if" && statement.then.length > 2 && alwaysReturns(statement.then);
  const define = (each: Routine): void => {
    const movesExits = each.body.filter(isLongExit).length >= EXITS_WORTH_MOVING;
    const body = each.body.map((statement) => {
      if (!movesExits || !isLongExit(statement)) return statement;
      const call = routine(statement.then);
      define(call.routine);
      return { ...statement, then: [exit(call)] };
    });
    functions.set(each, body);
  };
  for (const each of callDepths(main).keys()) define(each);
  return functions;
}

/** How deeply the calls can nest. */
export function depthOf(functions: Functions, main: Routine): number {
  const depths = new Map<Routine, number>();
  for (const [each, body] of functions) {
    const deepest = calleesOf(body).reduce((most, call) => Math.max(most, depths.get(call)!), 0);
    depths.set(each, deepest + 1);
  }
  return depths.get(main)!;
}
