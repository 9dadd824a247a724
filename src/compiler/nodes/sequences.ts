import { Result } from "../../runtime/abi.js";
import { and, block, dispatch, exit, load, or, shared, slotIs } from "../../ir/build.js";
import { store, when, type Parts } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import { mayRun, on, outcomesOf, RESULT_NAMES, testOf } from "../lower/code.js";
import type { Code, Handlers, Lowered } from "../lower/code.js";
import type { Catalogue, Lowering, NodeType } from "./node-type.js";

/** A sequence goes on after a success, and a fallback after a failure. Nothing else differs. */
type GoOn = Result.Success | Result.Failure;

/** The children up to the first that never lets its parent go on. */
export function reachable(children: readonly Code[], goOn: GoOn): readonly Code[] {
  const last = children.findIndex(
    ({ outcomes }) => !outcomes.has(goOn) && !outcomes.has(Result.Skipped),
  );
  return last < 0 ? children : children.slice(0, last + 1);
}

function leadingTests(children: readonly Code[]): Expr[] {
  const end = children.findIndex(({ test }) => !test);
  return children.slice(0, end < 0 ? undefined : end).map(({ test }) => test!);
}

/** Each child that has a halt, keyed by its index. */
export function haltsOf(children: readonly Code[]): [number, Block][] {
  return children.flatMap(({ halt }, index) => (halt.length ? [[index, halt]] : []));
}

/** A composite whose children were all skipped is skipped itself. */
function skipping(
  children: readonly Code[],
  goOn: GoOn,
  lowering: Lowering,
): { handlers: Handlers; forget: Parts; end: Parts } {
  const mayAllSkip = children.every(({ outcomes }) => outcomes.has(Result.Skipped));
  const worked = mayAllSkip ? lowering.state() : undefined;
  const note = worked === undefined ? [] : store(worked, 1);
  const forget = worked !== undefined && store(worked, 0);
  const last = children.at(-1)!.outcomes;
  return {
    handlers: { [RESULT_NAMES[goOn]]: note, skipped: [] },
    forget,
    end: (last.has(goOn) || last.has(Result.Skipped)) && [
      worked !== undefined && when(slotIs(worked, "==", 0), exit(Result.Skipped)),
      forget,
      exit(goOn),
    ],
  };
}

/** Resumes at the running child. With `keepsPlace`, also at one that failed or was halted. */
function remembering(
  children: readonly Code[],
  goOn: GoOn,
  lowering: Lowering,
  keepsPlace: boolean,
): Lowered {
  const lastToResume = keepsPlace ? children.length - 1 : children.findLastIndex(mayRun);
  const place = lastToResume > 0 ? lowering.state() : undefined;
  const moveTo = (index: number): Parts => place !== undefined && store(place, index);
  const skips = skipping(children, goOn, lowering);
  const tests = goOn === Result.Success && !keepsPlace ? leadingTests(children) : [];

  // The place moves on as a child is reached, so the ticks that find it still running store nothing.
  const stretches: Block[] = [];
  let turns: Block[] = [];
  let hasMoved = false;
  children.forEach((child, index) => {
    if (index < tests.length) return;
    if (index > 0 && (keepsPlace || mayRun(child))) {
      const stretch = block(turns, moveTo(index));
      const isAlwaysDue = index === lastToResume && index === tests.length;
      stretches.push(isAlwaysDue ? stretch : when(slotIs(place!, "<", index), stretch));
      [turns, hasMoved] = [[], true];
    }
    turns.push(
      on(child, {
        ...skips.handlers,
        running: exit(Result.Running),
        otherwise: (result) => [hasMoved && !keepsPlace && moveTo(0), skips.forget, exit(result)],
      }),
    );
  });

  const resuming = place === undefined ? [] : [slotIs(place, "!=", 0)];
  const halts = haltsOf(children);
  return {
    guard: tests.length ? or([...resuming, and(tests)]) : undefined,
    tick: block(stretches, turns, moveTo(0), skips.end),
    halt: block(
      place === undefined ? halts.map(([, halt]) => halt) : dispatch(place, halts),
      !keepsPlace && moveTo(0),
      skips.forget,
    ),
  };
}

/** Starts from the first child on every tick, and halts a later child that loses its turn. */
function reactive(children: readonly Code[], goOn: GoOn, lowering: Lowering): Lowered {
  const halts = haltsOf(children);
  const lastHaltable = halts.at(-1)?.[0] ?? 0;
  // It holds the index of the running child, if that has a halt, and else 0.
  const active = lastHaltable > 0 ? lowering.state() : undefined;
  const activate = (index: number): Parts => active !== undefined && store(active, index);
  const haltActive = shared(active === undefined ? halts[0]?.[1] : dispatch(active, halts));
  const takeOver = (index: number, staysActive: boolean): Parts => {
    if (active === undefined) return [];
    if (index === 0) return when(load(active), [haltActive, activate(0)]);
    const haltLater = index < lastHaltable && when(slotIs(active, ">", index), haltActive);
    return [haltLater, activate(staysActive ? index : 0)];
  };
  const skips = skipping(children, goOn, lowering);
  const tests = goOn === Result.Success && active === undefined ? leadingTests(children) : [];

  const turns = children.map(
    (child, index) =>
      index >= tests.length &&
      on(child, {
        ...skips.handlers,
        otherwise: (result) => [
          takeOver(index, result === Result.Running && child.halt.length > 0),
          exit(result),
        ],
      }),
  );
  return {
    guard: tests.length ? and(tests) : undefined,
    tick: block(skips.forget, turns, activate(0), skips.end),
    halt: block(haltActive, activate(0)),
  };
}

function chain(goOn: GoOn, memory: "none" | "while running" | "always"): NodeType {
  return {
    kind: "composite",
    goesOnAfter: goOn,
    commits: memory !== "none",
    lower(node, lowering) {
      const children = reachable(lowering.children(node), goOn);
      const tests = leadingTests(children);
      const keepsPlace = memory === "always" && children.length > 1;
      if (tests.length === children.length && !keepsPlace) {
        return testOf(goOn === Result.Success ? and(tests) : or(tests));
      }
      return memory === "none"
        ? reactive(children, goOn, lowering)
        : remembering(children, goOn, lowering, keepsPlace);
    },
  };
}

const enum Trigger {
  Idle,
  /** The steps are running, and the trigger has held since they started. */
  Held,
  /** The steps are running, and start over if it fires. */
  Released,
}

const TRIGGERED: NodeType = {
  kind: "composite",
  childCount: [2, Infinity],
  yieldsName: true,
  goesOnAfter: Result.Success,
  haltsWhatItTicks: (index) => index === 0,
  lower(node, lowering) {
    const [trigger, ...rest] = lowering.children(node);
    const lowered = remembering(reachable(rest, Result.Success), Result.Success, lowering, false);
    const steps: Code = { ...lowered, halt: shared(lowered.halt), outcomes: outcomesOf(lowered) };
    const state = lowering.state();
    const rearm = block(trigger.halt, store(state, Trigger.Idle));
    const watch = on(trigger, {
      success: [
        when(slotIs(state, "==", Trigger.Released), steps.halt),
        store(state, Trigger.Held),
      ],
      otherwise: (result) => [
        when(slotIs(state, "==", Trigger.Idle), exit(result)),
        store(state, Trigger.Released),
      ],
    });
    const run = on(steps, {
      running: exit(Result.Running),
      otherwise: (result) => [rearm, exit(result)],
    });
    return { tick: block(watch, run), halt: block(rearm, steps.halt) };
  },
};

export const SEQUENCES: Catalogue = {
  Sequence: chain(Result.Success, "while running"),
  Fallback: chain(Result.Failure, "while running"),
  ReactiveSequence: chain(Result.Success, "none"),
  ReactiveFallback: chain(Result.Failure, "none"),
  SequenceWithMemory: chain(Result.Success, "always"),
  TriggeredSequence: TRIGGERED,
  EternalGuard: { ...chain(Result.Success, "none"), childCount: [2, 2] },
};
