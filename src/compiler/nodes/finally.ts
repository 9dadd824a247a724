import { Result } from "../../runtime/abi.js";
import { flatten } from "../checked.js";
import { block, exit, load, shared, slotIs, store, when } from "../../ir/build.js";
import { on, tickOnce } from "../lower/code.js";
import type { Catalogue, NodeType } from "./node-type.js";

const enum Run {
  Idle,
  Running,
  Halting,
}

const CLEAN_UP = 1;

const FINALLY: NodeType = {
  kind: "composite",
  childCount: [2, 2],
  commits: true,
  haltsWhatItTicks: (index) => index === CLEAN_UP,
  cleansUpWith: (index) => index === CLEAN_UP,

  validate({ children }, findings) {
    for (const { type, name, span } of children.slice(CLEAN_UP).flatMap(flatten)) {
      if (!type.takesTime) continue;
      const hint = "Put it after the `Finally`, in a `Sequence`.";
      findings.error(
        "slow-clean-up",
        span,
        `clean-up is instant, but \`${name}\` takes time`,
        hint,
      );
    }
  },

  lower(node, lowering) {
    const work = lowering.child(node.children[0]);
    const state = lowering.state();
    const { lastRan, mark } = lowering.runMarker();
    const cleanUp = lowering.cleanUp(
      slotIs(state, "==", Run.Halting),
      () => lowering.child(node.children[CLEAN_UP]),
      lastRan,
    );
    const finish = shared(tickOnce(cleanUp), store(state, Run.Idle));
    return {
      tick: on(work, {
        running: [store(state, Run.Running), mark, exit(Result.Running)],
        otherwise: (result) => [finish, exit(result)],
      }),
      halt: when(load(state), block(work.halt, store(state, Run.Halting), finish)),
    };
  },
};

export const CLEAN_UPS: Catalogue = { Finally: FINALLY };
