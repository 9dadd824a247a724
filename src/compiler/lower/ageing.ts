import { Call, Limit, Slot } from "../../runtime/abi.js";
import { binary, block, increase, load, not, or } from "../../ir/build.js";
import { shared, slotIs, store, when } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import type { Sensor } from "../channels.js";
import type { RobotShape } from "../shape.js";
import { callRuntime } from "./requests.js";

type Ageing = NonNullable<Sensor["stale"]>;

/** For fewer sensors, a glance at them all saves too little to be worth its code. */
const SENSORS_WORTH_A_GLANCE = 3;

/** Adds the time that has passed to every age, and holds the motors while a required sensor is dead. */
export function ageReadings({ sensors }: RobotShape, elapsed: Expr): Block {
  const ageing = sensors.flatMap(({ stale }) => stale ?? []);
  const required = ageing.filter(({ holdsMotors }) => holdsMotors);
  const grow = ({ ageSlot }: Ageing): Block =>
    when(slotIs(ageSlot, "<", Limit.Age), increase(ageSlot, elapsed));
  if (required.length === 0) return ageing.flatMap(grow);

  const anyDead = or(required.map(({ ageSlot, afterMs }) => slotIs(ageSlot, ">", afterMs)));
  const hasChanged = binary(anyDead, "!=", load(Slot.Held));
  const change = block(store(Slot.Held, not(load(Slot.Held))), callRuntime(Call.Held));
  if (required.length < SENSORS_WORTH_A_GLANCE) {
    return block(ageing.map(grow), when(hasChanged, shared(change)));
  }

  const stopGrowing = ({ ageSlot }: Ageing): Block =>
    when(slotIs(ageSlot, ">", Limit.Age), store(ageSlot, binary(load(ageSlot), "-", elapsed)));
  return block(
    ageing.filter(({ holdsMotors }) => !holdsMotors).map(grow),
    required.map(({ ageSlot }) => increase(ageSlot, elapsed)),
    when(
      or([mayAnyBeDead(required), load(Slot.Held)]),
      shared(required.map(stopGrowing), when(hasChanged, change)),
    ),
  );
}

/** One comparison for them all: their bits together are no less than the greatest age. */
function mayAnyBeDead(required: readonly Ageing[]): Expr {
  const ages = required.map(({ ageSlot }) => load(ageSlot));
  const soonest = Math.min(Limit.Age, ...required.map(({ afterMs }) => afterMs));
  return binary(
    ages.reduce((bits, age) => binary(bits, "|", age)),
    ">",
    soonest,
  );
}
