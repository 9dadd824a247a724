import { Call, Slot } from "../../runtime/abi.js";
import type { Leaf } from "../../runtime/leaf.js";
import { request, run } from "../../ir/build.js";
import type { Block } from "../../ir/types.js";
import { portSlots } from "../leaf-glue.js";
import type { Layout, RobotShape } from "../shape.js";

/* What each of the runtime's calls may write. The tests hold the runtime to it. */

/** One of the calls that write no slot. */
export function callRuntime(call: Exclude<Call, Call.Finish | Call.FirstLeaf>): Block {
  return run(request(call, []));
}

/** The runtime parks the robot: it stops the wheels, and makes the outputs safe. */
export function finish({ outputs }: RobotShape): Block {
  const wheels = [Slot.WantLeft, Slot.WantRight, Slot.Left, Slot.Right];
  const madeSafe = outputs.flatMap(({ slot, sentSlot }) => [slot, sentSlot]);
  return run(request(Call.Finish, [Slot.Mode, Slot.Node, ...wheels, ...madeSafe]));
}

/** A leaf has the same setters in every phase. A `ref` goes to the refs, and not to its slot. */
export function leafWrites(leaf: Leaf, layout: Layout): number[] {
  const ports = portSlots(leaf, layout).outputs.flatMap(({ type, slot, wrote }) =>
    type === "ref" ? [wrote] : [slot, wrote],
  );
  return leaf.drives ? [Slot.A, Slot.B, Slot.Asked, ...ports] : ports;
}
