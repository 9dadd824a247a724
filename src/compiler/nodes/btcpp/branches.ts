import { Result } from "../../../runtime/abi.js";
import { setting } from "../../checked.js";
import { block, exit, load, shared, slotIs, store, when, type Parts } from "../../../ir/build.js";
import { mayRun, on, reusable, tickOnce, type Code } from "../../lower/code.js";
import type { Catalogue, NodeType } from "../node-type.js";

export const WHILE_DO_ELSE: NodeType = {
  kind: "composite",
  childCount: [2, 3],
  lower(node, lowering) {
    const children = lowering.children(node);
    const [condition, then] = children;
    const otherwise = children.at(2);
    const choose = on(condition, {
      success: [otherwise?.halt, on(then)],
      failure: [],
      otherwise: (result) => [then.halt, otherwise?.halt, exit(result)],
    });
    return {
      tick: block(choose, then.halt, otherwise ? on(otherwise) : exit(Result.Failure)),
      halt: block(children.map(({ halt }) => halt)),
    };
  },
};

const enum Run {
  Idle,
  Working,
  Catching,
  Halting,
}

const SECOND = 1;

const TRY_CATCH: NodeType = {
  kind: "composite",
  childCount: [2, 2],
  commits: true,
  ports: { catch_on_halt: { direction: "in", type: "bool", default: false, fixed: true } },
  haltsWhatItTicks: (index) => index === SECOND,
  lower(node, lowering) {
    const work = lowering.child(node.children[0]);
    const state = lowering.state();
    const onHalt = setting(node, "catch_on_halt") === true;
    const lowerRescue = (): Code => lowering.child(node.children[SECOND]);
    const rescue = onHalt
      ? reusable(lowering.haltHandler(slotIs(state, "==", Run.Halting), lowerRescue))
      : lowerRescue();
    const idle = store(state, Run.Idle);
    const attempt = on(work, {
      failure: store(state, Run.Catching),
      running: [store(state, Run.Working), exit(Result.Running)],
      otherwise: (result) => [idle, exit(result)],
    });
    return {
      tick: block(
        work.outcomes.has(Result.Failure)
          ? [
              when(slotIs(state, "!=", Run.Catching), attempt),
              on(rescue, { running: exit(Result.Running), otherwise: () => [] }),
              [idle, exit(Result.Failure)],
            ]
          : attempt,
      ),
      halt: block(
        work.halt,
        rescue.halt,
        onHalt &&
          when(slotIs(state, "==", Run.Working), [store(state, Run.Halting), tickOnce(rescue)]),
        idle,
      ),
    };
  },
};

const HANDLER = {
  kind: "composite",
  childCount: [2, 2],
  commits: true,
  haltsWhatItTicks: (index) => index === SECOND,
} satisfies Partial<NodeType>;

/** Acts as its first child, and gives the second one tick after any of these results. */
function after(...results: Result[]): NodeType {
  return {
    ...HANDLER,
    lower(node, lowering) {
      const [work, handler] = lowering.children(node);
      const handle = shared(tickOnce(handler));
      const otherwise = (result: Result): Parts => [
        results.includes(result) && handle,
        exit(result),
      ];
      return { tick: on(work, { otherwise }), halt: work.halt };
    },
  };
}

const ON_HALTED: NodeType = {
  ...HANDLER,
  lower(node, lowering) {
    const work = lowering.child(node.children[0]);
    const state = lowering.state();
    const handler = lowering.haltHandler(slotIs(state, "==", Run.Halting), () =>
      lowering.child(node.children[SECOND]),
    );
    if (!mayRun(work)) return work;
    const otherwise = (result: Result): Parts => [
      store(state, result === Result.Running ? Run.Working : Run.Idle),
      exit(result),
    ];
    return {
      tick: on(work, { otherwise }),
      halt: when(load(state), [
        work.halt,
        store(state, Run.Halting),
        tickOnce(handler),
        store(state, Run.Idle),
      ]),
    };
  },
};

export const BRANCHES: Catalogue = {
  WhileDoElse: WHILE_DO_ELSE,
  TryCatch: TRY_CATCH,
  OnSuccess: after(Result.Success),
  OnFailure: after(Result.Failure),
  OnFinish: after(Result.Success, Result.Failure),
  OnTick: after(Result.Success, Result.Failure, Result.Running, Result.Skipped),
  OnHalted: ON_HALTED,
};
