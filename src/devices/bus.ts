import { ownModule } from "./code.js";
import type { BoardTools, BusPins, ChipLink, Fitted } from "./device.js";
import type * as I2c from "../runtime/pins/i2c.js";

const code = ownModule<typeof I2c>("runtime/pins/i2c");

/** A chip on Espruino's own bus, which is there from the first moment of a boot. */
export function onEspruinosBus({ i2c, pin }: BoardTools, pins: BusPins, address: number): ChipLink {
  return {
    read: code.reader(i2c(pins), pin(pins.scl), address),
    write: code.writer(i2c(pins), pin(pins.scl), address),
  };
}

/** How long a chip that is asked on every tick may fail to answer. */
export function silentMs(leastMs: number, tickMs: number): number {
  return Math.max(leastMs, 3 * tickMs);
}

/** A driver's `cycles`, as measured. In machine code it only waits for the bus, whatever the chip's speed. */
export function cyclesOnBus(machineCodeMs: number, javaScript: number) {
  return ({ board }: Fitted<unknown>) => ({
    machineCode: machineCodeMs * 1000 * board.megahertz,
    javaScript,
  });
}
