import type { DigitalRead, I2cBus, Pin, PinMode } from "../espruino.js";

declare const I2C: new () => I2cBus & { setup(pins: { scl: Pin; sda: Pin }): void };
declare const digitalRead: DigitalRead;
declare const pinMode: PinMode;
declare function poke32(address: number, value: number): void;

/**
 * Stops wheels on I2C with no firmware to help. Each register is listed twice, as a reset may have
 * left the chip in mid message. `mend` is for a data pin whose mode Espruino cannot set.
 */
export function stopMotorChip(
  scl: Pin,
  sda: Pin,
  address: number,
  registers: number[],
  mend: { address: number; value: number } | 0,
): void {
  const bus = new I2C();
  bus.setup({ scl: scl, sda: sda });
  if (mend) poke32(mend.address, mend.value);
  pinMode(scl, "input_pullup");
  for (let i = 0; i < registers.length; i++) {
    try {
      if (digitalRead(scl)) bus.writeTo(address, registers[i], 0, 0);
    } catch {
      // A line is stuck.
    }
  }
}
