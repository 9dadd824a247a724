import { alwaysReturns, binary, exit, isConstant, routine, run } from "../../ir/build.js";
import type { Block, Routine, Statement } from "../../ir/types.js";
import { returnsOf } from "../../ir/walk.js";
import type { Functions } from "./functions.js";
import { callSiteOf } from "./splice.js";
import type { TokenCounter } from "./statements.js";

type If = Statement & { kind: "if" };

/** From this many tokens, skipping a branch that seldom runs costs more than calling it when it does. */
const TOKENS_WORTH_MOVING = 24;

/** Moves the long branches that seldom run out of the `busy` functions, and into their own. */
export function outline(
  functions: Functions,
  busy: ReadonlySet<Routine>,
  tokensIn: TokenCounter,
): Functions {
  const outlined = new Map<Routine, Block>();
  const moveOut = (statement: Statement): Statement => {
    if (statement.kind !== "if" || !(isGuard(statement) || isLatch(statement))) return statement;
    const { then } = statement;
    if (tokensIn(then) < TOKENS_WORTH_MOVING) return statement;
    const call = routine(then);
    outlined.set(call.routine, then);
    return { ...statement, then: alwaysReturns(then) ? [exit(call)] : run(call) };
  };
  for (const [each, body] of functions) {
    outlined.set(each, busy.has(each) ? body.map(moveOut) : body);
  }
  return outlined;
}

function isGuard(statement: If): boolean {
  return alwaysReturns(statement.then) && !callSiteOf(statement);
}

/** It never returns, and ends by making its own test false. */
function isLatch({ value, then }: If): boolean {
  const last = then.at(-1);
  if (value.kind !== "binary" || value.left.kind !== "load") return false;
  if (last?.kind !== "store" || last.slot !== value.left.slot) return false;
  const testAfter = binary(last.value, value.operator, value.right);
  return returnsOf(then).length === 0 && isConstant(testAfter, 0);
}
