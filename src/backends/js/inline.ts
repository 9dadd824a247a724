import { alwaysReturns, block } from "../../ir/build.js";
import type { Block, Routine, Statement } from "../../ir/types.js";
import { blocksOf, calleesOf } from "../../ir/walk.js";
import type { Functions } from "./functions.js";
import { callSiteOf, splice, withBlocks } from "./splice.js";
import type { TokenCounter } from "./statements.js";

/* Sizes and costs are in tokens, each of which takes Espruino about 380 cycles to skip. */

/** A call takes about 65, with its return and the test of its result. Its function takes memory too. */
const CALL = 80;
/** The text of a function's definition, and of a call. */
const DEFINITION = 16;
/** Nothing larger is copied, which keeps the work linear. */
const LARGEST = 240;
const MOST_STATEMENTS_AT_A_CALL = 24;
/** The longest ending of a block, in statements, that may be copied to each of a routine's returns. */
const LONGEST_ENDING = 3;

/** How often a guard is taken to fire. Any other branch is taken to be as likely as its fellows. */
const GUARD_CHANCE = 0.25;

/** Writes a routine out at its only call, where skipping it is likely to cost less than calling it. */
export function inline(functions: Functions, tokensIn: TokenCounter): Functions {
  return new Inliner(functions, tokensIn).functions;
}

interface Rewritten {
  readonly body: Block;
  /** The chance, once its function has been called, of getting to its end. */
  readonly chanceAfter: number;
}

class Inliner {
  readonly functions = new Map<Routine, Block>();
  private readonly callCounts = new Map<Routine, number>();

  constructor(
    given: Functions,
    private readonly tokensIn: TokenCounter,
  ) {
    for (const callee of [...given.values()].flatMap(calleesOf)) {
      this.callCounts.set(callee, (this.callCounts.get(callee) ?? 0) + 1);
    }
    for (const [routine, body] of given) this.functions.set(routine, this.block(body, 1).body);
  }

  private block(body: Block, chanceBefore: number): Rewritten {
    const parts: Block[] = [];
    let chance = chanceBefore;
    for (const [index, given] of body.entries()) {
      const { statement, chanceAfter } = this.branches(given, chance);
      const isNearEnd = body.length - index - 1 <= LONGEST_ENDING;
      const ending = isNearEnd ? body.slice(index + 1) : [];
      const inlined = this.inlined(statement, chance, canBeCopied(ending) ? ending : []);
      parts.push(inlined ?? [statement]);
      chance = chanceAfter;
    }
    return { body: block(parts), chanceAfter: chance };
  }

  private branches(given: Statement, chance: number) {
    const blocks = blocksOf(given);
    if (blocks.length === 0) {
      return { statement: given, chanceAfter: given.kind === "return" ? 0 : chance };
    }
    const shares = sharesOf(given);
    const inners = blocks.map((inner, index) => this.block(inner, chance * shares[index]));
    const bodies = inners.map(({ body }) => body);
    const statement: Statement =
      given.kind === "if"
        ? { ...given, then: bodies[0], otherwise: bodies[1] }
        : withBlocks(given, bodies)[0];
    return { statement, chanceAfter: inners.reduce((sum, inner) => sum + inner.chanceAfter, 0) };
  }

  /** What replaces the statement. If that always returns, it has taken in the `ending` too. */
  private inlined(statement: Statement, chance: number, ending: Block): Block | undefined {
    const site = callSiteOf(statement);
    if (!site || this.callCounts.get(site.routine) !== 1) return undefined;
    const body = this.functions.get(site.routine)!;
    const size = this.tokensIn(body);
    if (size > LARGEST || (1 - chance) * size > chance * CALL) return undefined;
    if (!hasFewStatements(statement)) return undefined;

    for (const taken of ending.length ? [[], ending] : [[]]) {
      const spliced = splice(body, (result) => block(site.after(result), taken));
      const room = size + this.tokensIn([statement, ...taken]) + DEFINITION;
      if (spliced && this.tokensIn(spliced) <= room) {
        this.functions.delete(site.routine);
        return spliced;
      }
    }
    return undefined;
  }
}

/** A guess at how often each of a statement's blocks runs. */
function sharesOf(statement: Statement): number[] {
  if (statement.kind === "if" && alwaysReturns(statement.then)) {
    // What follows a routine's result is taken to be seldom reached, so it is left out of line.
    return callSiteOf(statement) ? [1, 0] : [GUARD_CHANCE, 1 - GUARD_CHANCE];
  }
  if (isSetAside(statement)) return [0, 1];
  return blocksOf(statement).map((_, __, { length }) => 1 / length);
}

/** An `if` that only runs a routine, which is how lowerings write what seldom runs. */
function isSetAside(statement: Statement): boolean {
  if (statement.kind !== "if" || statement.otherwise.length > 0) return false;
  return statement.then.length === 1 && statement.then[0].kind === "run";
}

/** Stops counting early, as a statement may hold most of a tree. */
function hasFewStatements(statement: Statement): boolean {
  const found = [statement];
  for (const each of found) {
    for (const inner of blocksOf(each)) {
      if (found.length + inner.length > MOST_STATEMENTS_AT_A_CALL) return false;
      found.push(...inner);
    }
  }
  return true;
}

function canBeCopied(ending: Block): boolean {
  const isFlat = ending.every((statement) => blocksOf(statement).length === 0);
  return isFlat && alwaysReturns(ending) && calleesOf(ending).length === 0;
}
