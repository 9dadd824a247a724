import type { Channels } from "../compiler/channels.js";
import type { Drivetrain } from "../compiler/drivetrain.js";
import { SIDES } from "../devices/device.js";
import { mmPerCount } from "../devices/encoders/device.js";
import type { ResolvedConfig } from "./config.js";

export function drivetrainOf(
  { motors, body }: ResolvedConfig,
  { sensors }: Channels,
): Drivetrain | undefined {
  if (!motors.left.encoder) return undefined;
  return {
    ...body,
    wheels: SIDES.map((side) => ({
      counts: sensors.find(({ tracks }) => tracks === `${side} wheel`)!,
      mmPerCount: mmPerCount(motors[side].encoder!.countsPerTurn, body.wheelDiameterMm!),
    })),
    heading: sensors.find(({ tracks }) => tracks === "heading"),
  };
}
