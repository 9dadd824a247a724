import { alwaysReturns, binary, block, not, run, when } from "../../ir/build.js";
import type { Block, Expr, Loop, Routine, Statement } from "../../ir/types.js";
import { blocksOf, returnsOf } from "../../ir/walk.js";

/** A statement that begins by calling a routine. */
export interface CallSite {
  readonly routine: Routine;
  /** What is left of the statement once the routine has given `result`. */
  after(result: Expr): Block;
}

export function callSiteOf(statement: Statement): CallSite | undefined {
  if (statement.kind === "loop") return undefined;
  const { value } = statement;
  const site = (routine: Routine, around: (result: Expr) => Expr): CallSite => ({
    routine,
    after: (result) => withValue(statement, around(result)),
  });
  if (value.kind === "call") return site(value.routine, (result) => result);
  if (value.kind === "not" && value.operand.kind === "call") {
    return site(value.operand.routine, not);
  }
  if (value.kind === "binary" && value.left.kind === "call") {
    return site(value.left.routine, (result) => binary(result, value.operator, value.right));
  }
  return undefined;
}

function withValue(statement: Exclude<Statement, Loop>, value: Expr): Block {
  if (statement.kind === "run") return run(value);
  if (statement.kind === "if") return when(value, statement.then, statement.otherwise);
  if (statement.kind === "match" && value.kind === "constant") {
    const chosen = statement.cases.find(({ values }) => values.includes(value.value));
    return chosen?.body ?? statement.otherwise;
  }
  return [{ ...statement, value }];
}

export function withBlocks(statement: Statement, blocks: readonly Block[]): Block {
  switch (statement.kind) {
    case "if":
      return when(statement.value, blocks[0], blocks[1]);
    case "match": {
      const cases = statement.cases.map(({ values }, index) => ({ values, body: blocks[index] }));
      return [{ ...statement, cases, otherwise: blocks[cases.length] }];
    }
    case "loop":
      return [{ ...statement, body: blocks[0] }];
    default:
      return [statement];
  }
}

/**
 * A routine's body with `after` in place of each return. There is no jump to stand for a return, so
 * where `after` falls through, the rest of the body must fit into the other branch. If it does not,
 * this gives nothing.
 */
export function splice(body: Block, after: CallSite["after"]): Block | undefined {
  const spliced: Block[] = [];
  for (const [index, statement] of body.entries()) {
    if (statement.kind === "return") return block(spliced, after(statement.value));
    const takesRest = returnsOf([statement]).some((result) => !alwaysReturns(after(result)));
    const rest = takesRest ? body.slice(index + 1) : [];
    const blocks = blocksOf(statement);
    const open = blocks.filter((inner) => !alwaysReturns(inner));
    if (takesRest && (statement.kind === "loop" || (open.length > 1 && rest.length > 0))) {
      return undefined;
    }
    const inners = blocks.map((inner) => splice(block(inner, rest), after));
    if (!inners.every((inner) => inner !== undefined)) return undefined;
    spliced.push(withBlocks(statement, inners));
    if (takesRest) break;
  }
  return block(spliced);
}
