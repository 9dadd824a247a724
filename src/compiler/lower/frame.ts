import { Call, Mode, Result, Slot, type Manifest } from "../../runtime/abi.js";
import { SENT } from "../channels.js";
import { mapNodes, type CheckedTree } from "../checked.js";
import { and, binary, block, exit, increase, load, or } from "../../ir/build.js";
import { routine, shared, slotIs, store, when } from "../../ir/build.js";
import type { Block, Expr, Program, Statement } from "../../ir/types.js";
import { verify } from "../../ir/verify.js";
import type { CheckedNode } from "../nodes/node-type.js";
import type { RobotShape } from "../shape.js";
import type { TreeMap } from "../tree-map.js";
import { ageReadings } from "./ageing.js";
import { valueOf, type Outcomes } from "./code.js";
import { Lowerer } from "./lowerer.js";
import { callRuntime, finish } from "./requests.js";
import type { Probes } from "./rules.js";
import type { PoolUse } from "./slots.js";

export interface LoweredTree {
  readonly program: Program;
  readonly manifest: Manifest;
  readonly map: TreeMap;
  readonly usage: PoolUse;
  readonly outcomes: ReadonlyMap<CheckedNode, Outcomes>;
  readonly hints: ProofHints;
}

/** What the prover is told of a program, beyond its code. */
export interface ProofHints extends Probes {
  /** The statement of `main` before which the probes have their meaning. */
  readonly checkpoint: Statement;
  /** Slots that should be 0 between ticks. The prover checks that before it relies on it. */
  readonly cleared: readonly number[];
}

/** No real pause is this long, as the watchdog would end it, so the clock must have been set. */
const LONGEST_PAUSE_MS = 2500;

/** Until the tree is ticked, the motor request's slots hold the clock and the time that has passed. */
const CLOCK = Slot.WantLeft;
const ELAPSED = Slot.WantRight;

const AS_REQUESTED = new Map([
  [Slot.Left, Slot.WantLeft],
  [Slot.Right, Slot.WantRight],
]);

/** The times between two ticks that are taken as they are. Any other is dropped, or counts as one period. */
export function tickGaps({ tickMs }: RobotShape): { least: number; most: number } {
  return {
    // A clock of whole milliseconds can be out by one.
    least: Math.min(Math.ceil(tickMs / 2), tickMs - 1),
    most: Math.max(LONGEST_PAUSE_MS, 2 * tickMs),
  };
}

/** Lowers a tree, and puts round it the frame that every tick goes through. */
export function lowerTree(
  tree: CheckedTree,
  shape: RobotShape,
  traceWith?: LoweredTree["outcomes"],
): LoweredTree {
  const lowering = new Lowerer(tree, shape, traceWith);
  const { slots, uses } = lowering;
  const root = lowering.child(tree.root);
  const forgetWriters = [...slots.homes.values()].map(
    ({ writer }) => writer !== undefined && store(writer, 0),
  );
  const leaveLeaves = uses.length > 0 && store(Slot.Node, 0);
  const rules = lowering.rules.lower(
    (value) => lowering.value(value, AS_REQUESTED),
    load(ELAPSED),
    shape.tickMs,
  );
  const act = block(
    rules.judge,
    shape.once && when(slotIs(Slot.Result, "!=", Result.Running), [finish(shape), exit(0)]),
    sendMotors(shape),
    sendOutputs(shape),
  );

  const body = block(
    forgetWriters,
    when(slotIs(Slot.Mode, "==", Mode.Halting), [shared(root.halt, leaveLeaves), exit(0)]),
    readClock(shape),
    ageReadings(shape, load(ELAPSED)),
    when(slotIs(Slot.Mode, "==", Mode.Stopped), exit(0)),
    increase(Slot.Now, load(ELAPSED)),
    lowering.motion?.sense(load(ELAPSED)),
    increase(Slot.Ticks),
    rules.prepare,
    store(Slot.WantLeft, 0),
    store(Slot.WantRight, 0),
    store(Slot.Result, valueOf(root)),
    leaveLeaves,
    lowering.motors.settle(),
    act,
  );

  const pool = slots.describe();
  const leafNumbers = new Map([...shape.leaves.keys()].map((name, index) => [name, index]));
  const hasSymbolPort = (name: string): boolean => {
    const { inputs, outputs } = shape.leaves.get(name)!;
    return Object.values({ ...inputs, ...outputs }).some(({ type }) => type === "symbol");
  };
  const program: Program = {
    main: { body },
    argumentSlot: CLOCK,
    steadySlots: new Set(shape.sensors.map(({ slot }) => slot)),
    scratchSlots: [CLOCK, ELAPSED],
    words: pool.words,
  };
  verify(program, { traced: traceWith !== undefined });
  return {
    program,
    manifest: {
      ...pool,
      safe: shape.outputs.flatMap(({ slot, sentSlot, safe }) => [slot, safe, sentSlot, safe]),
      uses: uses.map((name) => leafNumbers.get(name)!),
      texts: uses.some(hasSymbolPort) ? slots.texts : [],
    },
    map: {
      ...mapOf(lowering),
      rules: rules.mapped,
      assumptions: tree.rules.assumptions.map(({ text }) => text),
    },
    usage: slots.usage,
    outcomes: lowering.outcomes,
    hints: { ...rules.probes, checkpoint: act[0], cleared: lowering.motors.turnSlots },
  };
}

/**
 * `setInterval` replays missed ticks back to back, so those that come too soon are dropped. Here and
 * below, what seldom runs is in a routine, as Espruino pays to skip code too.
 */
function readClock(shape: RobotShape): Block {
  const { tickMs } = shape;
  const isOutside = (least: number, most: number): Expr =>
    or([slotIs(ELAPSED, "<", least), slotIs(ELAPSED, ">", most)]);
  const { least: earliest, most: longest } = tickGaps(shape);
  const latest = Math.max(Math.floor(1.5 * tickMs), tickMs + 1);
  const isDropped = routine(
    block(
      when(isOutside(0, longest), [store(ELAPSED, tickMs), exit(0)]),
      when(slotIs(ELAPSED, "<", earliest), exit(1)),
      when(load(Slot.Mode), increase(Slot.Late)),
      exit(0),
    ),
  );
  return block(
    store(ELAPSED, binary(load(CLOCK), "-", load(Slot.Clock))),
    when(and([isOutside(earliest, latest), isDropped]), exit(0)),
    store(Slot.Clock, load(CLOCK)),
  );
}

function sendMotors({ sensors }: RobotShape): Block {
  const hasChanged = or([
    slotIs(Slot.WantLeft, "!=", load(Slot.Left)),
    slotIs(Slot.WantRight, "!=", load(Slot.Right)),
  ]);
  const send = shared(
    store(Slot.Left, load(Slot.WantLeft)),
    store(Slot.Right, load(Slot.WantRight)),
    callRuntime(Call.Drive),
  );
  return block(
    sensors.some(({ stale }) => stale?.holdsMotors) &&
      when(load(Slot.Held), [store(Slot.WantLeft, 0), store(Slot.WantRight, 0)]),
    when(hasChanged, send),
  );
}

function sendOutputs({ outputs }: RobotShape): Block {
  return outputs.flatMap(({ slot, sentSlot: sent }, index) => {
    const wanted = load(slot);
    const send = shared(
      store(sent, wanted),
      store(Slot.A, index),
      store(Slot.B, wanted),
      callRuntime(Call.Output),
    );
    return when(slotIs(sent, "!=", wanted), send);
  });
}

function mapOf({ nodes, slots, logs }: Lowerer): Omit<TreeMap, "rules" | "assumptions"> {
  return {
    nodes: mapNodes(nodes),
    variables: slots.mapped.filter(({ name }) => !name.endsWith(SENT)),
    logs,
    texts: slots.texts,
  };
}
