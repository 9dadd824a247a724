import type { DigitalRead, I2cBus, Pin, PinMode } from "../espruino.js";

declare const digitalRead: DigitalRead;
declare const pinMode: PinMode;
declare function poke32(address: number, value: number): void;

/**
 * Gives one byte of a chip's registers, or two with the first on top. It gives less than 0 if the
 * bus is stuck, and all ones if the chip is missing.
 */
export type Read = (register: number, count: number) => number;
/** Sends one byte of `value` or two, likewise. It does not notice a missing chip. */
export type Write = (register: number, count: number, value: number) => number;

/** For a pin whose mode Espruino cannot set. */
export function withPoke(bus: I2cBus, address: number, value: number): I2cBus {
  poke32(address, value);
  return bus;
}

/** Espruino throws if a line is stuck, and first waits at every bit if that is the clock. */
export function reader(bus: I2cBus, scl: Pin, address: number): Read {
  pinMode(scl, "input_pullup");
  return function (register, count) {
    if (!digitalRead(scl)) return -1;
    try {
      bus.writeTo(address, register);
      const bytes = bus.readFrom(address, count);
      return count > 1 ? (bytes[0] << 8) | bytes[1] : bytes[0];
    } catch {
      return -1;
    }
  };
}

export function writer(bus: I2cBus, scl: Pin, address: number): Write {
  return function (register, count, value) {
    if (!digitalRead(scl)) return -1;
    try {
      if (count > 1) bus.writeTo(address, register, value >> 8, value);
      else bus.writeTo(address, register, value);
      return 0;
    } catch {
      return -1;
    }
  };
}
