import { Result } from "../../../runtime/abi.js";
import type { Findings } from "../../check/findings.js";
import { setting } from "../../checked.js";
import { binary, block, constant, exit, increase, load, not, shared } from "../../../ir/build.js";
import { slotIs, store, when, type Parts } from "../../../ir/build.js";
import type { Block, Expr } from "../../../ir/types.js";
import { countAble, on, type Code } from "../../lower/code.js";
import { ALWAYS, type Catalogue, type NodeType, type PortSpec } from "../node-type.js";
import type { CheckedNode, Lowering } from "../node-type.js";
import { warnOfRivalDrivers } from "../parallel.js";

function count(fallback: number): PortSpec {
  return { direction: "in", type: "int", fixed: true, default: fallback };
}

/** -1 means all the children, -2 all but one, and so on. */
function threshold(node: CheckedNode, port: string): number {
  const given = Number(setting(node, port));
  return given < 0 ? Math.max(0, node.children.length + given + 1) : given;
}

function validate(node: CheckedNode, findings: Findings): void {
  warnOfRivalDrivers(node, findings);
  const most = node.children.length;
  for (const port of node.inputs.keys()) {
    const least = port === "failure_count" ? 1 : 0;
    if (threshold(node, port) < least || threshold(node, port) > most) {
      const message = `\`${port}\` is ${setting(node, port)}, and there are ${most} children`;
      findings.error("out-of-range", node.span, message, `Use 1 to ${most}, or -1 for all.`);
    }
  }
}

/** Ticks each child until it ends. A skipped child is asked again on the next tick. */
interface Tally {
  readonly children: readonly Code[];
  readonly won: Expr;
  readonly lost: Expr;
  /** In this tick. */
  readonly skipped: Expr;
  /** Whether no child is running. */
  readonly isQuiet: Expr;
  readonly begin: Parts;
  readonly turns: readonly Block[];
  readonly halt: Block;
  readonly leaveIfAllSkipped: Parts;
}

function tally(node: CheckedNode, lowering: Lowering): Tally {
  const children = lowering.children(node);
  const [won, lost] = [lowering.state(), lowering.state()];
  const skippers = countAble(children, Result.Skipped);
  const skips = skippers > 0 ? lowering.state() : undefined;
  const skipped = skips === undefined ? constant(0) : load(skips);
  const ended = children.map(() => lowering.state());
  return {
    children,
    won: load(won),
    lost: load(lost),
    skipped,
    isQuiet: binary(binary(binary(load(won), "+", load(lost)), "+", skipped), "==", ended.length),
    begin: skips !== undefined && store(skips, 0),
    turns: children.map((child, index) =>
      when(
        slotIs(ended[index], "==", 0),
        on(child, {
          success: [store(ended[index], 1), increase(won)],
          failure: [store(ended[index], 1), increase(lost)],
          skipped: skips === undefined ? [] : increase(skips),
          running: [],
        }),
      ),
    ),
    halt: shared(
      children.map(({ halt }) => halt),
      [won, lost, ...ended].map((slot) => store(slot, 0)),
    ),
    leaveIfAllSkipped:
      skippers === children.length && when(binary(skipped, "==", skippers), exit(Result.Skipped)),
  };
}

const COMMON = {
  kind: "composite",
  childCount: [1, Infinity],
  haltsWhatItTicks: ALWAYS,
  validate,
} satisfies Partial<NodeType>;

export const COUNTING_PARALLELS: Catalogue = {
  EagerParallel: {
    ...COMMON,
    ports: { success_count: count(-1), failure_count: count(1) },
    lower(node, lowering) {
      const { children, won, lost, skipped, isQuiet, begin, turns, halt, leaveIfAllSkipped } =
        tally(node, lowering);
      const able = (...results: Result[]): number => countAble(children, ...results);
      const toWin = threshold(node, "success_count");
      const toLose = Math.min(threshold(node, "failure_count"), children.length - toWin + 1);
      const skipsWin = Number(setting(node, "success_count")) < 0;
      const wins = skipsWin ? binary(won, "+", skipped) : won;
      const mayWin =
        (skipsWin ? able(Result.Success, Result.Skipped) : able(Result.Success)) >= toWin;
      const decide = block(
        mayWin && when(binary(wins, ">=", toWin), [halt, exit(Result.Success)]),
        able(Result.Failure) >= toLose &&
          when(binary(lost, ">=", toLose), [halt, exit(Result.Failure)]),
      );
      return {
        tick: block(
          begin,
          turns.map((turn) => [turn, decide]),
          leaveIfAllSkipped,
          able(Result.Skipped) > 0 && when(isQuiet, [halt, exit(Result.Failure)]),
          exit(Result.Running),
        ),
        halt,
      };
    },
  },

  ParallelAll: {
    ...COMMON,
    ports: { max_failures: count(1) },
    lower(node, lowering) {
      const { lost, isQuiet, begin, turns, halt, leaveIfAllSkipped } = tally(node, lowering);
      const toLose = threshold(node, "max_failures");
      return {
        tick: block(
          begin,
          turns,
          leaveIfAllSkipped,
          when(not(isQuiet), exit(Result.Running)),
          when(binary(lost, ">=", toLose), [halt, exit(Result.Failure)]),
          halt,
          exit(Result.Success),
        ),
        halt,
      };
    },
  },
};
