import { Result } from "../../runtime/abi.js";
import { setting } from "../checked.js";
import { block, exit, increase, load, not, select, store, when, binary } from "../../ir/build.js";
import { testOf } from "../lower/code.js";
import { CRATE_PORT, type Catalogue, type PortSpec } from "./node-type.js";

const INT: PortSpec = { direction: "in", type: "int", measure: "any" };

/** Leaves that look at values, or keep them. */
export const VALUES: Catalogue = {
  IsTrue: {
    kind: "condition",
    ports: { input: { direction: "in", type: "bool", ...CRATE_PORT } },
    lower: (_, lowering) => testOf(lowering.input("input")),
  },

  SetBool: {
    kind: "action",
    ports: {
      value: { direction: "in", type: "bool", tracked: true, ...CRATE_PORT },
      output: { direction: "out", type: "bool", ...CRATE_PORT },
    },
    lower: ({ inputs, outputs }, lowering) => ({
      tick: block(
        when(not(lowering.isSet(inputs.get("value")!)), exit(Result.Failure)),
        lowering.assign(outputs.get("output")!, lowering.input("value")),
        exit(Result.Success),
      ),
    }),
  },

  Hysteresis: {
    kind: "condition",
    ports: { value: INT, below: INT, until: INT },
    validate(node, findings) {
      const [below, until] = [setting(node, "below"), setting(node, "until")];
      if (typeof below === "number" && typeof until === "number" && until < below) {
        const message = `\`until\` (${until}) must not be less than \`below\` (${below})`;
        findings.error("out-of-range", node.span, message, "Swap the two limits.");
      }
    },
    lower(_, lowering) {
      const isOn = lowering.state();
      const limit = select(load(isOn), lowering.input("until"), lowering.input("below"));
      return { tick: [store(isOn, binary(lowering.input("value"), "<", limit)), exit(load(isOn))] };
    },
  },

  Log: {
    kind: "action",
    ports: { text: { direction: "in", type: "symbol", default: "", fixed: true } },
    otherPorts: { direction: "in", measure: "any" },
    validate({ inputs, span }, findings) {
      for (const [port, { type }] of inputs) {
        if (type.settled !== "ref") continue;
        const hint = "It shows ints, bools and symbols.";
        findings.error("type-clash", span, `\`Log\` cannot show \`${port}\`, which is a ref`, hint);
      }
    },
    lower(node, lowering) {
      const count = lowering.state();
      const values = [...node.inputs]
        .filter(([name]) => name !== "text")
        .map(([name, { type }]) => ({ name, type: type.settled, slot: lowering.state() }));
      const text = String(setting(node, "text"));
      lowering.logs.push({ node: lowering.number, text, count, values });
      const keep = values.map(({ name, slot }) => store(slot, lowering.input(name)));
      return { tick: block(keep, increase(count), exit(Result.Success)) };
    },
  },
};
