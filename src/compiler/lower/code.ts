import { Result } from "../../runtime/abi.js";
import { block, exit, match, not, routine, select, when, type Parts } from "../../ir/build.js";
import type { Block, Case, Expr, Routine } from "../../ir/types.js";
import { returnsOf } from "../../ir/walk.js";

export type Outcomes = ReadonlySet<Result>;

/** What a node's lowering gives. */
export interface Lowered {
  /** One tick. Every way through it returns a `Result`. */
  readonly tick: Block;
  /** Stops the node and resets it. It must do nothing to a node that is not running. */
  readonly halt?: Block;
  /** While this is false the node just fails, so its parent can skip `tick` altogether. */
  readonly guard?: Expr;
  /** Set if all that the node does is work out this truth. */
  readonly test?: Expr;
}

/** A lowered child. Its `halt` may be used any number of times; to tick it twice, see `reusable`. */
export interface Code extends Lowered {
  readonly halt: Block;
  /** The results that it can give. */
  readonly outcomes: Outcomes;
}

export function testOf(test: Expr): Lowered {
  return { tick: [exit(test)], test };
}

export function mayRun({ outcomes }: Code): boolean {
  return outcomes.has(Result.Running);
}

/** How many of the children can give one of these results. */
export function countAble(children: readonly Code[], ...results: Result[]): number {
  return children.filter(({ outcomes }) => results.some((result) => outcomes.has(result))).length;
}

/** What to do after each result of a child. An empty list goes on to the next statement. */
export interface Handlers {
  readonly failure?: Parts;
  readonly success?: Parts;
  readonly running?: Parts;
  readonly skipped?: Parts;
  /** For the results not listed. By default they are returned as they are. */
  readonly otherwise?: (result: Result) => Parts;
}

export const RESULT_NAMES = ["failure", "success", "running", "skipped"] as const;

/** Ticks a child and acts on its result. Handlers of results that it cannot give are left out. */
export function on(child: Code, handlers: Handlers = {}): Block {
  const listed = (result: Result): Parts => handlers[RESULT_NAMES[result]];
  const handler = (result: Result): Block =>
    block(listed(result) ?? (handlers.otherwise ?? exit)(result));

  if (child.guard) {
    const outcomes = outcomesOf({ tick: child.tick });
    const failure = handler(Result.Failure);
    // Otherwise the handler of failure would be written out twice.
    if (failure.length <= 1 || !outcomes.has(Result.Failure)) {
      return when(child.guard, on({ ...child, guard: undefined, outcomes }, handlers), failure);
    }
  }

  const { steps, value } = straighten(child);
  const results = [...child.outcomes].sort();
  if (!handlers.otherwise && !results.some(listed)) return block(steps, exit(value));
  if (results.length === 2 && results[1] === Result.Success) {
    return block(steps, when(value, handler(Result.Success), handler(Result.Failure)));
  }
  const cases: Case[] = results.map((result) => ({ values: [result], body: handler(result) }));
  const busy = cases.filter(({ body }) => body.length > 0);
  const otherwise = busy.length === cases.length ? (busy.pop()?.body ?? []) : [];
  return block(steps, match(value, busy, otherwise));
}

/** Gives a child one tick, halts it if that was not enough, and goes on whatever its result. */
export function tickOnce(child: Code): Block {
  return on(child, { running: child.halt, otherwise: () => [] });
}

/** The child as statements that do not return, and then its result. */
function straighten({ tick, guard }: Lowered): { steps: Block; value: Expr } {
  const steps = tick.slice(0, -1);
  const last = tick.at(-1);
  const isStraight = last?.kind === "return" && returnsOf(steps).length === 0;
  if (!guard)
    return isStraight ? { steps, value: last.value } : { steps: [], value: routine(tick) };
  return { steps: [], value: select(guard, valueOf({ tick }), Result.Failure) };
}

/** One expression that ticks the node and gives its result. */
export function valueOf(lowered: Lowered): Expr {
  const { steps, value } = straighten(lowered);
  return steps.length ? routine([...steps, exit(value)]) : value;
}

/** The same child in a form that can be ticked from several places without copying its code. */
export function reusable(child: Code): Code {
  const fails = child.guard ? when(not(child.guard), exit(Result.Failure)) : [];
  const tick = [exit(routine(block(fails, child.tick)))];
  return { tick, halt: child.halt, outcomes: child.outcomes };
}

export function outcomesOf({ tick, guard }: Lowered): Outcomes {
  const results = returnsOf(tick).flatMap(resultsOf);
  return new Set(guard ? [Result.Failure, ...results] : results);
}

const routineOutcomes = new WeakMap<Routine, Outcomes>();

/** A result is a constant, a routine's result, a choice between results, or else a truth. */
function resultsOf(value: Expr): Result[] {
  switch (value.kind) {
    case "constant":
      return [value.value];
    case "trace":
      return resultsOf(value.operand);
    case "select":
      return [...resultsOf(value.then), ...resultsOf(value.otherwise)];
    case "call": {
      const known = routineOutcomes.get(value.routine) ?? outcomesOf({ tick: value.routine.body });
      routineOutcomes.set(value.routine, known);
      return [...known];
    }
    default:
      return [Result.Failure, Result.Success];
  }
}
