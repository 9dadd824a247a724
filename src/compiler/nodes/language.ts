import { Result } from "../../runtime/abi.js";
import { setting } from "../checked.js";
import { valueOf } from "../check/scope.js";
import { block, constant, exit, load, shared, slotIs, store, when } from "../../ir/build.js";
import type { Parts } from "../../ir/build.js";
import type { Block } from "../../ir/types.js";
import { wordOfDecimal } from "../decimal.js";
import { isWithin, rangeText } from "../tree-map.js";
import { mayRun, on, testOf } from "../lower/code.js";
import { variablesIn, type Value, type Variable } from "../value.js";
import type { CheckedNode, NodeType } from "./node-type.js";

/** The nodes that have syntax of their own, and so no name in the catalogue. */

export const TEST: NodeType = {
  kind: "condition",
  lower: (_, lowering) => testOf(lowering.input("condition")),
};

export const ASSIGN: NodeType = {
  kind: "action",

  validate(node, findings) {
    const { name, range, type } = node.outputs.get("target")!;
    const value = setting(node, "value");
    if (!range || typeof value !== "number") return;
    if (isWithin(type.settled === "decimal" ? wordOfDecimal(value)! : value, range)) return;
    const message = `${value} is out of range for \`${name}\``;
    findings.error("out-of-range", node.span, message, `Use ${rangeText(range, type.settled)}.`);
  },

  lower(node, lowering) {
    const target = node.outputs.get("target")!;
    const value = lowering.input("value");
    const buildsOnOld = variablesIn(node.inputs.get("value")!).includes(target);
    const write = buildsOnOld ? lowering.update(target, value) : lowering.assign(target, value);
    return { tick: block(write, exit(Result.Success)) };
  },
};

const enum Branch {
  None,
  Then,
  Else,
}

export const IF: NodeType = {
  kind: "composite",
  childCount: [2, 3],
  commits: true,

  lower(node, lowering) {
    const children = lowering.children(node);
    const [condition, then] = children;
    const otherwise = children.at(2);
    const halts = block(condition.halt, then.halt, otherwise?.halt);
    if (!mayRun(then) && !(otherwise && mayRun(otherwise))) {
      const orElse = otherwise ? on(otherwise) : exit(Result.Success);
      return {
        tick: block(on(condition, { success: on(then), failure: [] }), orElse),
        halt: halts,
      };
    }

    const chosen = lowering.state();
    const forget = store(chosen, Branch.None);
    const untilOver = {
      running: exit(Result.Running),
      otherwise: (end: Result) => [forget, exit(end)],
    };
    const choose = on(condition, {
      success: store(chosen, Branch.Then),
      failure: otherwise ? store(chosen, Branch.Else) : exit(Result.Success),
    });
    return {
      tick: block(
        when(slotIs(chosen, "==", Branch.None), choose),
        otherwise && when(slotIs(chosen, "==", Branch.Else), on(otherwise, untilOver)),
        on(then, untilOver),
      ),
      halt: block(halts, forget),
    };
  },
};

/** One use of a subtree. `parameters` are its `in` and `out` ones, which are copied on every tick. */
export function subtreeType(parameters: ReadonlyMap<string, Variable>): NodeType {
  const copiedOut = (node: CheckedNode): [from: Variable, to: Variable][] =>
    [...node.outputs].flatMap(([name, to]) => {
      const from = parameters.get(name);
      return from ? [[from, to]] : [];
    });

  const copiesIn = (node: CheckedNode): [to: Variable, from: Value][] =>
    [...node.inputs].flatMap(([name, from]) => {
      const to = parameters.get(name);
      return to && !to.constant ? [[to, from]] : [];
    });

  return {
    kind: "subtree",
    commits: true,
    copiesIn,

    writesWhenHalted: (node, below) =>
      copiedOut(node).flatMap(([from, to]) => (below.has(from) ? [to] : [])),

    lower(node, lowering) {
      const [body] = lowering.children(node);
      const copyIn = copiesIn(node).flatMap(([to, from]) =>
        when(lowering.isSet(from), lowering.update(to, lowering.value(from))),
      );
      const copyOut = (pairs: [Variable, Variable][]): Block =>
        pairs.flatMap(([from, to]) =>
          when(lowering.isSet(valueOf(from)), lowering.assign(to, lowering.value(valueOf(from)))),
        );
      const results = copiedOut(node);
      if (results.length === 0) {
        return copyIn.length ? { tick: block(copyIn, on(body)), halt: body.halt } : body;
      }

      const handBack = shared(copyOut(results));
      const cleanedUp = results.filter(([from]) => lowering.isContested(from));
      const running = cleanedUp.length > 0 ? lowering.state() : undefined;
      const marker = running === undefined ? undefined : lowering.runMarker();
      const finish = (result: Result): Parts => [
        running !== undefined && store(running, Number(result === Result.Running)),
        marker?.mark,
        handBack,
        exit(result),
      ];
      const handBackOnHalt = lowering.cleanUp(
        constant(true),
        () => copyOut(cleanedUp),
        marker?.lastRan,
      );
      return {
        tick: block(copyIn, on(body, { otherwise: finish })),
        halt: block(
          body.halt,
          running !== undefined && when(load(running), [store(running, 0), handBackOnHalt]),
        ),
      };
    },
  };
}
