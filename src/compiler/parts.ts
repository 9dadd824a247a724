import type { Leaf, Ports } from "../runtime/leaf.js";
import type { SensorChannel } from "./channels.js";
import type { Emitter } from "./emit.js";
import type { RobotShape } from "./shape.js";

/** The format's word for any ranging sensor that can go stale, but a laser. */
const RANGER = "sonar";
const LASER = "laser";
const [LEAST_WORD, GREATEST_WORD] = [-(2 ** 31), 2 ** 31 - 1];

/** All that a compiled tree assumes of the firmware. The board's own list must be the same. */
export function partsOf(shape: RobotShape, emitter: Emitter): string[] {
  return [
    `code ${emitter}`,
    `tick ${shape.tickMs}`,
    ...shape.sensors.map(sensorPart),
    ...shape.outputs.map(
      ({ name, type, min, max, safe }) => `output ${name} ${type} ${min} ${max} ${safe}`,
    ),
    ...[...shape.leaves].map(([name, leaf]) => leafPart(name, leaf)),
  ].map((part) => part.replace(/[^ -:<-~]+/gu, encodeURIComponent));
}

function sensorPart({ name, type, unit, max, ranging, isLaser, stale }: SensorChannel): string {
  const silence = stale && [stale.afterMs, ...(stale.holdsMotors ? [] : ["optional"])];
  if (ranging && silence) return [isLaser ? LASER : RANGER, name, max, ...silence].join(" ");
  return [
    "input",
    name,
    unit ? `${type}:${encodeURIComponent(unit)}` : type,
    ...(silence ?? []),
  ].join(" ");
}

/** The sensors that a firmware says that it has. It does not say their whole ranges. */
export function sensorsIn(parts: readonly string[]): SensorChannel[] {
  return parts.flatMap((part): SensorChannel[] => {
    const [kind, ...facts] = part.split(" ");
    if (![RANGER, LASER, "input"].includes(kind)) return [];
    const [name, measure, afterMs, optional] = facts.map(decodeURIComponent);
    const stale = afterMs ? { afterMs: Number(afterMs), holdsMotors: !optional } : undefined;
    const common = { direction: "in", name, stale, min: LEAST_WORD } as const;
    if (kind !== "input") {
      const isLaser = kind === LASER;
      return [{ ...common, type: "int", unit: "mm", max: Number(measure), ranging: true, isLaser }];
    }
    const [type, unit] = measure.split(":");
    return [{ ...common, type: type === "bool" ? type : "int", unit, max: GREATEST_WORD }];
  });
}

/** What to call whichever of these sensors may be holding the motors. */
export function holderAmong(sensors: readonly SensorChannel[]): string {
  return sensors.every(
    ({ ranging, isLaser, stale }) => (ranging && !isLaser) || !stale?.holdsMotors,
  )
    ? RANGER
    : "sensor";
}

function leafPart(name: string, leaf: Leaf): string {
  const list = (arrow: string, ports: Ports = {}): string[] =>
    Object.entries(ports).map(([port, { type }]) => `${port}${arrow}${type}`);
  const traits = (["start", "tick", "test", "end", "drives"] as const).filter((key) => leaf[key]);
  return ["leaf", name, ...traits, ...list("<-", leaf.inputs), ...list("->", leaf.outputs)].join(
    " ",
  );
}
