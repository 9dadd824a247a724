import { Result } from "../../runtime/abi.js";
import type { Findings } from "../check/findings.js";
import { flatten, setting } from "../checked.js";
import { block, exit, increase, shared, slotIs, store, when, type Parts } from "../../ir/build.js";
import { countAble, mayRun, on, type Code } from "../lower/code.js";
import { ALWAYS, type Catalogue, type CheckedNode, type NodeType } from "./node-type.js";

const BACKGROUND: NodeType = {
  kind: "decorator",
  commits: true,
  lower: (node, lowering) => lowering.children(node)[0],
};

const enum Finished {
  Not,
  Won,
  Lost,
}

const COUNT = { direction: "in", type: "int", optional: true, fixed: true, min: 1 } as const;

function counted(node: CheckedNode): number {
  return node.children.filter(({ type }) => type !== BACKGROUND).length;
}

/** A child that only looks at things, and so can be asked again at no cost. */
function isCheck(node: CheckedNode, code: Code): boolean {
  return !mayRun(code) && flatten(node).every(({ type }) => type.kind !== "action");
}

export function warnOfRivalDrivers({ name, children }: CheckedNode, findings: Findings): void {
  const drivers = children.flatMap((child) => flatten(child).find(({ type }) => type.drives) ?? []);
  for (const { span } of drivers.slice(1)) {
    findings.warn(
      "parallel-drivers",
      span,
      `two branches of this \`${name}\` drive: here and on line ${drivers[0].span.line}`,
      "The last to ask wins. Let one branch drive, and have the others set variables.",
    );
  }
}

const PARALLEL: NodeType = {
  kind: "composite",
  ports: {
    success: COUNT,
    failure: COUNT,
    synchronise: { direction: "in", type: "bool", optional: true, fixed: true },
  },
  haltsWhatItTicks: ALWAYS,

  validate(node, findings) {
    warnOfRivalDrivers(node, findings);
    const most = counted(node);
    for (const port of ["success", "failure"]) {
      const count = setting(node, port);
      if (typeof count === "number" && count > most) {
        const message = `\`${port}\` is ${count}, but only ${most} of the children count`;
        findings.error("out-of-range", node.span, message, "Lower it, or add children.");
      }
    }
    if (most === 0 && node.children.length > 0) {
      const message = "every child is in the `Background`, so none can decide";
      findings.error("wrong-child-count", node.span, message, "Take one out of its `Background`.");
    }
  },

  lower(node, lowering) {
    const children = lowering.children(node);
    const toWin = Number(setting(node, "success") ?? counted(node));
    const toLose = Math.min(Number(setting(node, "failure") ?? 1), counted(node) - toWin + 1);
    const synchronise = setting(node, "synchronise");
    const [won, lost] = [lowering.state(), lowering.state()];
    const forget: Parts[] = [];

    const turns = children.map((child, index) => {
      const counts = node.children[index].type !== BACKGROUND;
      const success = counts ? increase(won) : [];
      const failure = increase(lost, counts ? 1 : toLose);
      const waits = synchronise ?? !isCheck(node.children[index], child);
      const mayEnd = child.outcomes.size > Number(mayRun(child));
      if (!waits || !mayEnd) return on(child, { success, skipped: success, failure, running: [] });

      const finished = lowering.state();
      const [win, lose] = [store(finished, Finished.Won), store(finished, Finished.Lost)];
      forget.push(store(finished, Finished.Not));
      return [
        when(
          slotIs(finished, "==", Finished.Not),
          on(child, { success: win, skipped: win, failure: lose, running: [] }),
        ),
        when(slotIs(finished, "==", Finished.Won), success),
        child.outcomes.has(Result.Failure) && when(slotIs(finished, "==", Finished.Lost), failure),
      ];
    });

    const halt = shared(...children.map((child) => child.halt), forget);
    const mayWin = countAble(children, Result.Success, Result.Skipped) >= toWin;
    const mayLose = countAble(children, Result.Failure) > 0;
    const isDecidedAtOnce = !children.some(mayRun);
    return {
      tick: block(
        store(won, 0),
        store(lost, 0),
        turns,
        mayLose && when(slotIs(lost, ">=", toLose), [halt, exit(Result.Failure)]),
        isDecidedAtOnce && [halt, exit(Result.Success)],
        mayWin && when(slotIs(won, ">=", toWin), [halt, exit(Result.Success)]),
        exit(Result.Running),
      ),
      halt,
    };
  },
};

export const PARALLELS: Catalogue = { Parallel: PARALLEL, Background: BACKGROUND };
