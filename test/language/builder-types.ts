import { builder } from "../../src/language/builder/builder.js";
import { action, bool, condition, int, ref, SUCCESS } from "../../src/runtime/leaf.js";

// builder.test.ts compiles this file, which fails if any expected error is missing.

const Scan = action({
  inputs: { range: int(2000), arm: ref<{ reach: number }>() },
  outputs: { heading: int() },
  tick: () => SUCCESS,
});
const Wait = condition({ test: () => true });
const { nodes, variable, param, subtree } = builder({ Scan, Wait });
const [front, bumper] = [variable("front"), variable<boolean>("bumper")];
const Turn = subtree("Turn", { inputs: { clockwise: bool() } }, ({ clockwise }) => clockwise);

nodes.Scan({ range: front.plus(param("near", 200)), heading: front, arm: variable("arm") });
nodes.Parallel(nodes.Wait(), front.lt(5).and(bumper), Turn({ clockwise: true }));
nodes.Parallel({ success: 1 }, nodes.Timeout({ ms: bumper.choose(1, front) }, nodes.Stop()));
nodes.Unset({ variable: front });

// @ts-expect-error There is no such node.
nodes.Scam();
// @ts-expect-error There is no such port.
nodes.Scan({ rang: 1 });
// @ts-expect-error An output needs a variable.
nodes.Scan({ heading: 1 });
// @ts-expect-error An output needs a variable, and not a sum.
nodes.Scan({ heading: front.plus(1) });
// @ts-expect-error An int port takes no truth.
nodes.Scan({ range: bumper });
// @ts-expect-error A ref port knows what it holds.
nodes.Scan({ arm: variable<string>("arm") });
// @ts-expect-error The project's own Wait has no ports.
nodes.Wait({ ms: 1 });
// @ts-expect-error A required port is missing.
nodes.Drive({ left: 1 });
// @ts-expect-error A decorator takes one child.
nodes.Inverter(bumper, bumper);
// @ts-expect-error A number is no condition.
nodes.Sequence(front);
// @ts-expect-error A truth has no order.
bumper.lt(1);
// @ts-expect-error A subtree's ports are typed too.
Turn({ clockwise: 1 });

export const builtIn = builder().nodes;
