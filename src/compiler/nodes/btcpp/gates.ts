import { Result } from "../../../runtime/abi.js";
import { and, binary, block, exit, load, or, slotIs, store, when } from "../../../ir/build.js";
import type { Parts } from "../../../ir/build.js";
import { on } from "../../lower/code.js";
import { DURATION, type Catalogue } from "../node-type.js";
import { timer, untilOver } from "../timed.js";

/** Nodes that decide whether something runs, and those that keep track of variables for them. */
export const GATES: Catalogue = {
  Skip: { kind: "action", lower: () => ({ tick: [exit(Result.Skipped)] }) },

  RunOnce: {
    kind: "decorator",
    commits: true,
    ports: { then_skip: { direction: "in", type: "bool", default: true } },
    lower(node, lowering) {
      const [child] = lowering.children(node);
      // It holds one more than the child's first result, or else 0.
      const kept = lowering.state();
      const keep = (result: Result): Parts => [store(kept, result + 1), exit(result)];
      const replay = [Result.Failure, Result.Success]
        .filter((result) => child.outcomes.has(result))
        .map((result) =>
          when(
            slotIs(kept, "==", result + 1),
            when(lowering.input("then_skip"), exit(Result.Skipped), exit(result)),
          ),
        );
      const tick = on(child, { success: keep(Result.Success), failure: keep(Result.Failure) });
      return { tick: block(replay, tick), halt: child.halt };
    },
  },

  Deadline: {
    kind: "decorator",
    ports: { ms: DURATION },
    lower(node, lowering) {
      const [child] = lowering.children(node);
      const clock = timer(lowering);
      const halt = block(child.halt, clock.reset);
      const isSet = binary(lowering.input("ms"), ">", 0);
      return {
        tick: block(
          when(and([load(clock.state), isSet, clock.isUp]), [halt, exit(Result.Failure)]),
          clock.start,
          on(child, untilOver(clock)),
        ),
        halt,
      };
    },
  },

  WasEntryUpdated: {
    kind: "condition",
    ports: { entry: { direction: "in", tracked: true } },
    validate({ inputs, span }, findings) {
      const entry = inputs.get("entry");
      if (entry?.kind === "variable") entry.variable.counted = true;
      if (!entry || (entry.kind === "variable" && entry.variable.slot === undefined)) return;
      const message = "only the writes to a variable are counted, and this is no variable";
      const hint = "To notice a new reading, keep the last one in a variable and compare the two.";
      findings.error("not-a-variable", span, message, hint);
    },
    lower({ inputs }, lowering) {
      const entry = inputs.get("entry")!;
      const writes = lowering.value(
        entry.kind === "variable" ? { ...entry, kind: "writes" } : entry,
      );
      const seen = lowering.state();
      const isOld = or([binary(writes, "==", 0), slotIs(seen, "==", writes)]);
      return {
        tick: block(when(isOld, exit(Result.Failure)), store(seen, writes), exit(Result.Success)),
      };
    },
  },

  Unset: {
    kind: "action",
    ports: { variable: { direction: "out" } },
    lower({ outputs }, lowering) {
      const variable = outputs.get("variable")!;
      const { writes } = lowering.slots.homes.get(variable)!;
      const nothing = variable.type.settled === "ref" ? lowering.slots.newRef() : 0;
      return {
        tick: block(
          lowering.update(variable, nothing),
          writes !== undefined && store(writes, 0),
          exit(Result.Success),
        ),
      };
    },
  },
};
