import { Result } from "../../runtime/abi.js";
import { setting } from "../checked.js";
import { binary, block, exit, load, not, slotIs, store, when, type Parts } from "../../ir/build.js";
import { valueOf } from "../check/scope.js";
import { on, RESULT_NAMES, testOf, type Code, type Lowered } from "../lower/code.js";
import type { Catalogue, CheckedNode, NodeType, PortSpec } from "./node-type.js";

const [Failure, Success, Running] = [Result.Failure, Result.Success, Result.Running] as const;

/** The results that take the place of the child's failure, success and running. */
type Mapping = readonly [Result, Result, Result];

function mapped(child: Code, [failure, success, running]: Mapping): Lowered {
  if (child.test && failure === Success && success === Failure) return testOf(not(child.test));
  return {
    tick: on(child, {
      failure: exit(failure),
      success: exit(success),
      running: [running !== Running && child.halt, exit(running)],
    }),
    halt: child.halt,
  };
}

function mapping(...results: Mapping): NodeType {
  return {
    kind: "decorator",
    commits: results[Running] === Running,
    haltsWhatItTicks: () => results[Running] !== Running,
    lower: (node, lowering) => mapped(lowering.children(node)[0], results),
  };
}

const COUNTER: PortSpec = { direction: "out", type: "int", optional: true };

function awaited(node: CheckedNode): Result {
  return RESULT_NAMES.findIndex((name) => name === setting(node, "status"));
}

/** Decorators that change their child's result, or take note of it. */
export const DECORATORS: Catalogue = {
  Inverter: mapping(Success, Failure, Running),
  ForceSuccess: mapping(Success, Success, Running),
  ForceFailure: mapping(Failure, Failure, Running),
  FailureIsSuccess: mapping(Success, Success, Running),
  SuccessIsFailure: mapping(Failure, Failure, Running),
  FailureIsRunning: mapping(Running, Success, Running),
  SuccessIsRunning: mapping(Failure, Running, Running),
  RunningIsFailure: mapping(Failure, Success, Failure),
  RunningIsSuccess: mapping(Failure, Success, Success),
  PassThrough: mapping(Failure, Success, Running),

  Forever: {
    kind: "decorator",
    takesTime: true,
    lower(node, lowering) {
      const [child] = lowering.children(node);
      return { tick: block(on(child, { otherwise: () => [] }), exit(Running)), halt: child.halt };
    },
  },

  WaitUntil: {
    kind: "decorator",
    ports: {
      status: {
        direction: "in",
        type: "symbol",
        default: "success",
        fixed: true,
        choices: RESULT_NAMES.slice(0, Result.Skipped),
      },
    },
    haltsWhatItTicks: (_, node) => awaited(node) === Running,
    lower(node, lowering) {
      const [child] = lowering.children(node);
      const wanted = awaited(node);
      const otherwise = (result: Result): Parts =>
        result === wanted ? [result === Running && child.halt, exit(Success)] : [];
      return { tick: block(on(child, { otherwise }), exit(Running)), halt: child.halt };
    },
  },

  OneShot: {
    kind: "decorator",
    commits: true,
    ports: {
      after: {
        direction: "in",
        type: "symbol",
        default: "success",
        fixed: true,
        choices: ["success", "completion"],
      },
    },
    lower(node, lowering) {
      const [child] = lowering.children(node);
      // It holds one more than the result that is final, or else 0.
      const kept = lowering.state();
      const finals: Result[] =
        setting(node, "after") === "success" ? [Success] : [Success, Failure];
      const keep = (result: Result): Parts => [
        finals.includes(result) && store(kept, result + 1),
        exit(result),
      ];
      const replay = finals
        .filter((result) => child.outcomes.has(result))
        .map((result) => when(slotIs(kept, "==", result + 1), exit(result)));
      return { tick: block(replay, on(child, { otherwise: keep })), halt: child.halt };
    },
  },

  Count: {
    kind: "decorator",
    commits: true,
    ports: {
      ticks: COUNTER,
      successes: COUNTER,
      failures: COUNTER,
      running: COUNTER,
      halts: COUNTER,
    },
    lower(node, lowering) {
      const [child] = lowering.children(node);
      const count = (port: string | undefined): Parts => {
        const counter = port === undefined ? undefined : node.outputs.get(port);
        return (
          counter && lowering.update(counter, binary(lowering.value(valueOf(counter)), "+", 1))
        );
      };
      const running = node.outputs.has("halts") ? lowering.state() : undefined;
      const otherwise = (result: Result): Parts => [
        count(["failures", "successes", "running"][result]),
        running !== undefined && store(running, Number(result === Running)),
        exit(result),
      ];
      return {
        tick: block(count("ticks"), on(child, { otherwise })),
        halt: block(
          child.halt,
          running !== undefined && when(load(running), [store(running, 0), count("halts")]),
        ),
      };
    },
  },

  StatusToBlackboard: {
    kind: "decorator",
    commits: true,
    ports: { status: { direction: "out", type: "symbol" } },
    lower(node, lowering) {
      const [child] = lowering.children(node);
      const otherwise = (result: Result): Parts => [
        lowering.assign(node.outputs.get("status")!, lowering.slots.symbol(RESULT_NAMES[result])),
        exit(result),
      ];
      return { tick: on(child, { otherwise }), halt: child.halt };
    },
  },
};
