import { UserError } from "../base/errors.js";
import { sensorsIn } from "../compiler/parts.js";
import { MOTOR_CHIP_CHANNEL } from "../devices/device.js";
import type { BoardClient } from "./client.js";
import { readSensors } from "./status.js";

/** Stops the robot. Where a stop is a message to the motors' chip, it throws unless that answers. */
export async function stopForCertain(client: BoardClient): Promise<void> {
  await client.stop();
  const { parts } = await client.info();
  const chip = sensorsIn(parts).find(({ name }) => name === MOTOR_CHIP_CHANNEL);
  if (!chip) return;
  // Only then does a silence that began with the stop show.
  await client.console.pause(2 * chip.stale!.afterMs);
  const readings = readSensors(parts, await client.status());
  if (readings.some(({ name, silent }) => name === MOTOR_CHIP_CHANNEL && silent)) {
    throw new UserError(
      "The tree is stopped, but the motors' chip does not answer. If the wheels are turning, switch the robot off.",
    );
  }
}
