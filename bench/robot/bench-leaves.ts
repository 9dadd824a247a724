import { action, condition, int, RUNNING, SUCCESS } from "espalier";

export const Nothing = action({ tick: () => SUCCESS });

export const Yes = condition({ test: () => true });

export const Add = action({
  inputs: { a: int(), b: int() },
  outputs: { sum: int() },
  tick(leaf) {
    leaf.outputs.sum(leaf.inputs.a + leaf.inputs.b);
    return SUCCESS;
  },
});

export const Smooth = action({
  inputs: { value: int() },
  outputs: { mean: int() },
  setup: () => ({ mean: 0 }),
  tick(leaf) {
    leaf.outputs.mean((leaf.state.mean = (3 * leaf.state.mean + leaf.inputs.value) >> 2));
    return RUNNING;
  },
});

export const IsOdd = condition({ inputs: { n: int() }, test: (leaf) => (leaf.inputs.n & 1) === 1 });
