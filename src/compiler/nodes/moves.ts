import { Result, Slot } from "../../runtime/abi.js";
import { minus, over, plus, times } from "../../ir/arithmetic.js";
import { abs, block, clamp, exit, load, not } from "../../ir/build.js";
import { slotIs, store, when, type Operand, type Parts } from "../../ir/build.js";
import type { Expr } from "../../ir/types.js";
import { travelToTurn } from "../drivetrain.js";
import type { Lowered } from "../lower/code.js";
import { FASTEST_MOVE, type Path } from "../lower/path.js";
import { DURATION, type Catalogue, type Lowering, type NodeType } from "./node-type.js";
import type { PortSpec } from "./node-type.js";
import { hasPassed } from "./timed.js";

const between = (min: number, max: number): PortSpec => ({
  direction: "in",
  type: "int",
  min,
  max,
});
const eitherWay = (most: number): PortSpec => between(-most, most);

const DEGREES = eitherWay(3600);
const WHEEL_SPEED = eitherWay(FASTEST_MOVE);
const SPEED_LIMIT: PortSpec = { ...between(1, FASTEST_MOVE), optional: true };

/** As shares of the top speed. A turn on the spot is slower, as it flings the robot round. */
const USUAL_SPEED = { rolling: 0.6, spinning: 0.35 };

const MOVE = {
  kind: "action",
  drives: true,
  takesTime: true,
  yieldsName: true,
  needsDrivetrain: true,
} as const;

interface Steps {
  readonly first: Parts;
  readonly later: Parts;
  /** Sets the speeds that the wheels should have. */
  readonly plan: Parts;
  /** For a move that ends at rest. */
  readonly path?: Path;
  /** For one that ends on the way, and like `Drive` still asks on its last tick. */
  readonly isUp?: Expr;
}

function lowerMove(lowering: Lowering, { first, later, plan, path, isUp }: Steps): Lowered {
  const { takeOver, latest, steer, isStalled, wheels } = lowering.motion!.control;
  const motors = lowering.motorRequest(path || isUp ? "finite" : "endless");
  const own = lowering.state();
  const end = (result: Result): Parts => [store(own, 0), exit(result)];
  const [left, right] = wheels.map(({ effort }) => load(effort));
  return {
    tick: block(
      // Clean-up must not take the wheels from the move that has replaced it.
      when(not(motors.hasSay), exit(Result.Running)),
      when(
        load(own),
        [when(slotIs(own, "!=", load(latest)), end(Result.Failure)), later],
        [takeOver, store(own, load(latest)), first],
      ),
      path && when(path.hasArrived, end(Result.Success)),
      path && when(path.hasGivenUp, end(Result.Failure)),
      plan,
      steer,
      when(isStalled, end(Result.Failure)),
      motors.ask(left, right),
      isUp && when(isUp, end(Result.Success)),
      exit(Result.Running),
    ),
    // A move that has just succeeded is not halted, so this leaves its last request alone.
    halt: block(motors.withdraw.length > 0 && when(load(own), motors.withdraw), store(own, 0)),
  };
}

/** A move of a set length. `travel` gives how far the robot's centre goes, in micrometres, and its turn. */
function pathMove(
  ports: Readonly<Record<string, PortSpec>>,
  usualSpeed: number,
  travel: (input: (port: string) => Expr) => { forward: Operand; degrees: Operand },
): NodeType {
  const all: typeof ports = { ...ports, mmPerSecond: SPEED_LIMIT };
  return {
    ...MOVE,
    ports: all,
    lower(node, lowering) {
      const { path, control } = lowering.motion!;
      const { drivetrain } = control;
      const input = (port: string) => clamp(lowering.input(port), all[port].min!, all[port].max!);
      const { forward, degrees } = travel(input);
      const lead = over(times(degrees, Math.round(travelToTurn(16_000, drivetrain))), 16);
      const usual = Math.min(FASTEST_MOVE, Math.round(usualSpeed * drivetrain.topSpeedMmPerSecond));
      const limit = node.inputs.has("mmPerSecond") ? input("mmPerSecond") : usual;
      const [left, right] = path.toGo;
      return lowerMove(lowering, {
        first: [store(left, minus(forward, lead)), store(right, plus(forward, lead)), path.begin],
        later: path.advance,
        plan: [store(path.limit, limit), path.plan],
        path,
      });
    },
  };
}

/** A thousand times π/180 is 17.453. */
function arcLength(mmDegrees: Expr): Expr {
  return plus(times(mmDegrees, 17), over(times(mmDegrees, 29), 64));
}

export const MOVES: Catalogue = {
  Straight: pathMove(
    { mm: { ...eitherWay(100_000), measure: "length" } },
    USUAL_SPEED.rolling,
    (input) => ({ forward: times(input("mm"), 1000), degrees: 0 }),
  ),

  Turn: pathMove({ degrees: DEGREES }, USUAL_SPEED.spinning, (input) => ({
    forward: 0,
    degrees: input("degrees"),
  })),

  Arc: pathMove(
    { radiusMm: { ...eitherWay(10_000), measure: "length" }, degrees: DEGREES },
    USUAL_SPEED.rolling,
    (input) => ({
      forward: arcLength(times(input("radiusMm"), abs(input("degrees")))),
      degrees: input("degrees"),
    }),
  ),

  DriveAt: {
    ...MOVE,
    ports: { left: WHEEL_SPEED, right: WHEEL_SPEED, ms: { ...DURATION, optional: true } },
    lower(node, lowering) {
      const { cruise } = lowering.motion!;
      const since = node.inputs.has("ms") ? lowering.state() : undefined;
      const asked = (port: string) => clamp(lowering.input(port), -FASTEST_MOVE, FASTEST_MOVE);
      const [left, right] = cruise.goals;
      return lowerMove(lowering, {
        first: since !== undefined && store(since, load(Slot.Now)),
        later: cruise.advance,
        plan: [store(left, asked("left")), store(right, asked("right")), cruise.plan],
        isUp: since === undefined ? undefined : hasPassed(lowering.input("ms"), since),
      });
    },
  },
};
