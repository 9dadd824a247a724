import { Result } from "../../runtime/abi.js";
import { setting } from "../checked.js";
import { block, exit, increase, load, select, slotIs, store, when } from "../../ir/build.js";
import type { Parts } from "../../ir/build.js";
import { on, type Lowered } from "../lower/code.js";
import type { CheckedNode, Lowering } from "./node-type.js";
import { CRATE_PORT, type Catalogue, type NodeType, type PortSpec } from "./node-type.js";

const ROUNDS: PortSpec = { direction: "in", type: "int", min: 0, tracked: true, ...CRATE_PORT };

/** Runs the child once a tick for as long as it gives `again`, and gives that after `n` rounds. */
function rounds(
  node: CheckedNode,
  lowering: Lowering,
  again: Result.Success | Result.Failure,
): Lowered {
  const pauses = setting(node, "pause") === true;
  const [child] = lowering.children(node);
  const done = lowering.state();
  const reset = store(done, 0);
  const n = select(lowering.isSet(node.inputs.get("n")!), lowering.input("n"), -1);
  // `n` is read until the first round is over, and may change while the child is running.
  const kept = n.kind === "constant" ? undefined : lowering.state();
  const isOver = slotIs(done, ">=", kept === undefined ? n : load(kept));
  const giveUp = (result: Result): Parts => [kept !== undefined && child.halt, reset, exit(result)];
  const mayBeOverAlready = n.kind !== "constant" || n.value <= 0 || pauses;

  const otherwise = (result: Result): Parts => {
    if (result !== again) return [result !== Result.Running && reset, exit(result)];
    return [increase(done), !pauses && when(isOver, [reset, exit(again)]), exit(Result.Running)];
  };
  return {
    tick: block(
      kept !== undefined && [
        when(slotIs(done, "==", 0), store(kept, n)),
        when(slotIs(kept, "<", 0), giveUp(Result.Failure)),
      ],
      mayBeOverAlready && when(isOver, giveUp(again)),
      on(child, { otherwise }),
    ),
    halt: block(child.halt, reset),
  };
}

function repeater(again: Result.Success | Result.Failure): NodeType {
  return {
    kind: "decorator",
    commits: true,
    takesTime: true,
    // The crate gives the result on a tick of its own, after the last round; py_trees does not.
    ports: { n: ROUNDS, pause: { direction: "in", type: "bool", default: true, fixed: true } },
    lower: (node, lowering) => rounds(node, lowering, again),
  };
}

export const REPEATS: Catalogue = {
  Repeat: repeater(Result.Success),
  Retry: repeater(Result.Failure),
};
