import { Result } from "../../../runtime/abi.js";
import { setting } from "../../checked.js";
import { and, binary, block, dispatch, exit, increase, load, loop } from "../../../ir/build.js";
import { slotIs, store, when, type Parts } from "../../../ir/build.js";
import type { Expr } from "../../../ir/types.js";
import { mayRun, on, RESULT_NAMES, tickOnce } from "../../lower/code.js";
import { literalOf } from "../../value.js";
import type { Catalogue, NodeType } from "../node-type.js";

const ENDLESS = -1;

const enum Run {
  Idle,
  BetweenRounds,
  InChild,
}

/** Runs the child for as long as it gives `again`, and gives that itself after the last round. */
function rounds(again: Result.Success | Result.Failure, port: string): NodeType {
  return {
    kind: "decorator",
    commits: true,
    ports: {
      [port]: { direction: "in", type: "int" },
      yield: { direction: "in", type: "bool", default: true, fixed: true },
    },

    validate(node, findings) {
      const isBounded = literalOf(node.inputs.get(port)) && setting(node, port) !== ENDLESS;
      if (setting(node, "yield") !== false || isBounded) return;
      const message = `with no \`yield\`, \`${port}\` must be a plain number, so that a tick ends`;
      findings.error("not-constant", node.span, message, "Give a number, or leave `yield` out.");
    },

    lower(node, lowering) {
      const [child] = lowering.children(node);
      const [done, run] = [lowering.state(), lowering.state()];
      const given = lowering.input(port);
      // BehaviorTree.CPP's repeat reads its port once a tick, and its retry after each failure too.
      const kept = given.kind !== "constant" && again === Result.Success && lowering.state();
      const limit: Expr = kept === false ? given : load(kept);
      const isOver = and([binary(limit, "!=", ENDLESS), slotIs(done, ">=", limit)]);
      const reset = [store(done, 0), store(run, Run.Idle)];
      const yields = setting(node, "yield") === true;
      const pause = [store(run, Run.BetweenRounds), exit(Result.Running)];

      const round = on(child, {
        [RESULT_NAMES[again]]: [
          increase(done),
          when(isOver, [reset, exit(again)]),
          yields && when(slotIs(run, "!=", Run.InChild), pause),
          store(run, Run.BetweenRounds),
        ],
        running: [store(run, Run.InChild), exit(Result.Running)],
        skipped: [store(run, Run.Idle), exit(Result.Skipped)],
        otherwise: (result) => [reset, exit(result)],
      });
      // A round that starts and ends in one tick yields, so two rounds are the most in a tick.
      const most = yields ? 1 + Number(mayRun(child)) : Number(setting(node, port));
      const mayBeOver = given.kind !== "constant" || given.value <= 0;
      const runsOut = !yields && [...child.outcomes].every((result) => result === again);
      const facts = yields ? {} : { runsOut, node: lowering.number };
      return {
        tick: block(
          kept !== false && store(kept, given),
          mayBeOver && when(isOver, [child.halt, reset, exit(again)]),
          most > 1 ? loop(most, lowering.state(), round, facts) : round,
          // Without `yield` this is never reached, but it counts among the node's outcomes.
          exit(runsOut ? again : Result.Running),
        ),
        halt: when(load(run), [child.halt, reset]),
      };
    },
  };
}

/** Each item has code of its own. */
const MOST_ITEMS = 255;

export const LOOPS: Catalogue = {
  RepeatUntilFailure: rounds(Result.Success, "num_cycles"),
  RetryUntilSuccessful: rounds(Result.Failure, "num_attempts"),

  KeepRunningUntilFailure: {
    kind: "decorator",
    lower(node, lowering) {
      const [child] = lowering.children(node);
      const tick = on(child, { failure: exit(Result.Failure), otherwise: () => [] });
      return { tick: block(tick, exit(Result.Running)), halt: child.halt };
    },
  },

  ForEach: {
    kind: "composite",
    childCount: [1, MOST_ITEMS + 1],
    haltsWhatItTicks: (index, node) => index < node.children.length - 1,
    ports: {
      if_empty: {
        direction: "in",
        type: "symbol",
        default: "success",
        fixed: true,
        choices: RESULT_NAMES,
      },
    },
    lower(node, lowering) {
      const steps = lowering.children(node);
      const body = steps.pop()!;
      const [taken, inBody] = [lowering.state(), lowering.state()];
      const reset = [store(taken, 0), store(inBody, 0)];
      const last: Result = RESULT_NAMES.findIndex((name) => name === setting(node, "if_empty"));
      const begin: Parts = [
        when(slotIs(taken, "==", steps.length), [last !== Result.Running && reset, exit(last)]),
        dispatch(
          taken,
          steps.map((step, index) => [index, tickOnce(step)]),
        ),
        increase(taken),
      ];
      const turn = on(body, {
        failure: [reset, exit(Result.Failure)],
        otherwise: (result) => store(inBody, Number(result === Result.Running)),
      });
      return {
        tick: block(when(slotIs(inBody, "==", 0), begin), turn, exit(Result.Running)),
        halt: block(body.halt, reset),
      };
    },
  },
};
