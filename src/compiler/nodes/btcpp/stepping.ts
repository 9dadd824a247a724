import { Result } from "../../../runtime/abi.js";
import { block, dispatch, exit, load, slotIs, store, when, type Parts } from "../../../ir/build.js";
import { on, RESULT_NAMES } from "../../lower/code.js";
import type { Catalogue, NodeType } from "../node-type.js";
import { haltsOf, reachable } from "../sequences.js";

interface Habits {
  /** It waits for the next tick after a child that started and ended in this one. */
  readonly yields?: boolean;
  readonly keepsPlaceAfterFailure?: boolean;
  readonly keepsPlaceAfterHalt?: boolean;
}

const enum Run {
  Idle,
  BetweenChildren,
  InChild,
}

function stepping(goOn: Result.Success | Result.Failure, habits: Habits): NodeType {
  return {
    kind: "composite",
    goesOnAfter: goOn,
    commits: true,
    childCount: [1, Infinity],
    lower(node, lowering) {
      const children = reachable(lowering.children(node), goOn);
      const [place, run] = [lowering.state(), lowering.state()];
      const mayAllSkip = children.every(({ outcomes }) => outcomes.has(Result.Skipped));
      const worked = mayAllSkip ? lowering.state() : undefined;
      // A run that is taken up part-way is never skipped as a whole.
      const leave = (keepsPlace?: boolean): Parts => [
        !keepsPlace && store(place, 0),
        worked !== undefined && store(worked, load(place)),
        store(run, Run.Idle),
      ];

      const turns = children.map((child, index) => {
        const next = [store(place, index + 1), store(run, Run.BetweenChildren)];
        const mayYield = habits.yields && index < node.children.length - 1;
        const turn = on(child, {
          [RESULT_NAMES[goOn]]: [
            worked !== undefined && store(worked, 1),
            mayYield && when(slotIs(run, "!=", Run.InChild), [next, exit(Result.Running)]),
            next,
          ],
          skipped: next,
          running: [store(run, Run.InChild), exit(Result.Running)],
          otherwise: (result) => [leave(habits.keepsPlaceAfterFailure), exit(result)],
        });
        return index < children.length - 1 ? when(slotIs(place, "==", index), turn) : turn;
      });

      return {
        tick: block(
          turns,
          worked !== undefined && when(slotIs(worked, "==", 0), [leave(), exit(Result.Skipped)]),
          leave(),
          exit(goOn),
        ),
        halt: when(load(run), [
          dispatch(place, haltsOf(children)),
          leave(habits.keepsPlaceAfterHalt),
        ]),
      };
    },
  };
}

export const STEPPING: Catalogue = {
  AsyncSequence: stepping(Result.Success, { yields: true }),
  AsyncFallback: stepping(Result.Failure, { yields: true }),
  AsyncSequenceWithMemory: stepping(Result.Success, {
    yields: true,
    keepsPlaceAfterFailure: true,
    keepsPlaceAfterHalt: true,
  }),
  SequenceStar: stepping(Result.Success, { keepsPlaceAfterFailure: true }),
};
