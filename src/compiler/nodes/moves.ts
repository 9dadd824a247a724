import { Result, Slot } from "../../runtime/abi.js";
import { abs, binary, block, clamp, exit, increase, load, not } from "../../ir/build.js";
import { select, slotIs, store, when, type Operand, type Parts } from "../../ir/build.js";
import type { Expr } from "../../ir/types.js";
import type { Lowered } from "../lower/code.js";
import { minus, over, plus, times } from "../lower/fractions.js";
import { FASTEST_MOVE } from "../lower/path.js";
import { DURATION, type Catalogue, type Lowering, type NodeType } from "./node-type.js";
import type { PortSpec } from "./node-type.js";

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
  readonly isOver?: Expr;
}

function lowerMove(lowering: Lowering, { first, later, plan, isOver }: Steps): Lowered {
  const { takeOver, latest, steer, isStalled, wheels } = lowering.motion!.control;
  const motors = lowering.motorRequest(isOver ? "finite" : "endless");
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
      isOver && when(isOver, end(Result.Success)),
      plan,
      steer,
      when(isStalled, end(Result.Failure)),
      motors.ask(left, right),
      exit(Result.Running),
    ),
    halt: block(motors.withdraw, store(own, 0)),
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
      const { wheelBaseMm, topSpeedMmPerSecond } = control.drivetrain;
      const input = (port: string) => clamp(lowering.input(port), all[port].min!, all[port].max!);
      const { forward, degrees } = travel(input);
      const lead = over(times(degrees, Math.round((16_000 * Math.PI * wheelBaseMm) / 360)), 16);
      const usual = Math.min(FASTEST_MOVE, Math.round(usualSpeed * topSpeedMmPerSecond));
      const limit = node.inputs.has("mmPerSecond") ? input("mmPerSecond") : usual;
      const [left, right] = path.toGo;
      return lowerMove(lowering, {
        first: [store(left, minus(forward, lead)), store(right, plus(forward, lead)), path.begin],
        later: path.advance,
        plan: [store(path.limit, limit), path.plan],
        isOver: path.hasArrived,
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
      const { wheels, stepMs, isFlatOut, drivetrain } = lowering.motion!.control;
      const since = node.inputs.has("ms") ? lowering.state() : undefined;
      const change = times(stepMs, drivetrain.accelerationMmPerSecondSquared);
      const plan = wheels.map(({ wanted }, side) => {
        const asked = clamp(lowering.input(side ? "right" : "left"), -FASTEST_MOVE, FASTEST_MOVE);
        const goal = select(isFlatOut, 0, times(asked, 1000));
        const next = clamp(goal, minus(load(wanted), change), plus(load(wanted), change));
        return store(wanted, select(load(Slot.Held), 0, next));
      });
      const elapsed = since !== undefined && minus(load(Slot.Now), load(since));
      return lowerMove(lowering, {
        first: since !== undefined && store(since, load(Slot.Now)),
        later: wheels.map(({ behind, wanted }) =>
          increase(behind, over(times(load(wanted), stepMs), 1000)),
        ),
        plan,
        isOver: elapsed ? binary(elapsed, ">=", lowering.input("ms")) : undefined,
      });
    },
  },
};
