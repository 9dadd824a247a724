import { Result } from "../../runtime/abi.js";
import { setting } from "../checked.js";
import { binary, block, dispatch, exit, increase, load, loop, shared } from "../../ir/build.js";
import { slotIs, store, when, type Parts } from "../../ir/build.js";
import { on } from "../lower/code.js";
import type { Catalogue, PortSpec } from "./node-type.js";
import { haltsOf } from "./sequences.js";

/** Keeps the width of any range within a word. */
const LIMIT = 1_000_000_000;
const BOUND: PortSpec = { direction: "in", type: "int", min: -LIMIT, max: LIMIT, measure: "any" };

/** `RandomSelector` keeps one bit for each child. */
const MOST_CHOICES = 31;

export const CHANCE: Catalogue = {
  RandomInt: {
    kind: "action",
    ports: { min: BOUND, max: BOUND, value: { direction: "out", type: "int" } },
    validate(node, findings) {
      const [min, max] = [setting(node, "min"), setting(node, "max")];
      if (typeof min === "number" && typeof max === "number" && max < min) {
        const message = `\`max\` (${max}) must not be less than \`min\` (${min})`;
        findings.error("out-of-range", node.span, message, "Swap the two limits.");
      }
    },
    lower({ outputs }, lowering) {
      const [min, max] = [lowering.input("min"), lowering.input("max")];
      const width = binary(binary(binary(max, "-", min), "+", 1), "max", 1);
      const drawn = binary(binary(lowering.random, "%", width), "+", min);
      return { tick: block(lowering.assign(outputs.get("value")!, drawn), exit(Result.Success)) };
    },
  },

  RandomSelector: {
    kind: "composite",
    childCount: [1, MOST_CHOICES],
    lower(node, lowering) {
      const children = lowering.children(node);
      const [running, chosen, triedBits, tries, steps, counter] = Array.from({ length: 6 }, () =>
        lowering.state(),
      );
      const bit = (index: number): number => 2 ** index;

      // Draws one of the children not yet tried, by counting down along them.
      const choose = [
        store(steps, binary(lowering.random, "%", binary(children.length, "-", load(tries)))),
        children.map((_, index) =>
          when(binary(binary(load(triedBits), "&", bit(index)), "==", 0), [
            when(slotIs(steps, "==", 0), store(chosen, index)),
            increase(steps, -1),
          ]),
        ),
      ];
      const reset = shared(store(running, 0), store(triedBits, 0), store(tries, 0));
      const turns = children.map((child, index) => {
        const next: Parts = [store(running, 0), increase(triedBits, bit(index)), increase(tries)];
        const turn = on(child, {
          success: [reset, exit(Result.Success)],
          running: [store(running, 1), exit(Result.Running)],
          otherwise: () => next,
        });
        return [index, turn] as const;
      });
      const mayFail = children.every(
        ({ outcomes }) => outcomes.has(Result.Failure) || outcomes.has(Result.Skipped),
      );
      const round = [
        when(slotIs(running, "==", 0), choose),
        dispatch(chosen, turns),
        mayFail && when(slotIs(tries, "==", children.length), [reset, exit(Result.Failure)]),
      ];
      // The last round always returns, so what follows the loop only completes the routine.
      const [anyResult] = children
        .flatMap(({ outcomes }) => [...outcomes])
        .filter((result) => result === Result.Success || result === Result.Running);
      return {
        tick: block(loop(children.length, counter, round), exit(anyResult ?? Result.Failure)),
        halt: block(dispatch(chosen, haltsOf(children)), reset),
      };
    },
  },
};
