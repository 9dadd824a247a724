import { Nvic } from "../espruino.js";
import type { AnalogWrite, DigitalWrite, I2cBus, Pin, PinMode, SetTimer } from "../espruino.js";
import { SERVO_PULSES } from "./pin-robot.js";

declare function require(module: "timer"): {
  add(task: { type: "SET"; pin: Pin; interval: number }): void;
};
declare function require(module: "TelnetServer"): { setOptions(options: { mode: "off" }): void };
declare const global: {
  NRF?: { setServices(services: undefined, options: { uart: boolean }): void };
};
declare const E: { setConsole(device: string, options: { force: boolean }): void };
declare const I2C: new () => I2cBus & { setup(pins: { scl: Pin; sda: Pin }): void };
declare const pinMode: PinMode;
declare const digitalWrite: DigitalWrite;
declare const analogWrite: AnalogWrite;
declare function analogRead(pin: Pin): number;
declare function peek32(address: number): number;
declare function poke8(address: number, value: number): void;
declare function getTime(): number;
declare const USB: { isConnected(): boolean };
declare const setTimeout: SetTimer;

const enum Usb {
  /** With a little to spare. */
  FrameSeconds = 0.0011,
  /** A timeout of 0 would run in the same round. */
  NextRoundMs = 0.1,
}

export function setMode(pin: Pin, mode: string): void {
  pinMode(pin, mode);
}

export function openOutput(pin: Pin, level: number): void {
  digitalWrite(pin, level);
}

export function openPwm(pin: Pin): void {
  analogWrite(pin, 0);
}

export function openServo(pin: Pin): void {
  analogWrite(pin, 0, SERVO_PULSES);
}

export function openAnalog(pin: Pin): void {
  analogRead(pin);
}

export function setPriority(interrupt: number, priority: number): void {
  poke8(Nvic.Priorities + interrupt, priority);
}

export function bitAt(address: number, bit: number): number {
  return (peek32(address) >> bit) & 1;
}

/** Made in software, so that any two pins will do. */
export function openI2c(scl: Pin, sda: Pin): I2cBus {
  const bus = new I2C();
  bus.setup({ scl: scl, sda: sda });
  return bus;
}

export function closeBluetooth(): void {
  if (global.NRF) global.NRF.setServices(undefined, { uart: false });
}

/** Unplugged, the console would move to a serial pin, where noise is typing. */
export function keepConsoleOnUsb(): void {
  E.setConsole("USB", { force: true });
}

/** Wakes the chip at intervals, by a task that runs no JavaScript. It writes to `idlePin`. */
export function keepWaking(idlePin: Pin, everyMs: number): void {
  try {
    require("timer").add({ type: "SET", pin: idlePin, interval: everyMs });
  } catch {
    // An Espruino without the module oversleeps only rarely, and has no task to give this to.
  }
}

/** For when a host is there. If Espruino has missed it, this keeps it busy across a frame. */
export function usbHostFinder(): () => void {
  function outlastFrame(): void {
    if (!USB.isConnected()) for (const until = getTime() + Usb.FrameSeconds; getTime() < until;);
  }
  return function () {
    // Espruino's belief flips on each round of its loop, so it is caught in this one or the next.
    setTimeout(outlastFrame, Usb.NextRoundMs);
    outlastFrame();
  };
}

export function closeTelnet(): void {
  try {
    require("TelnetServer").setOptions({ mode: "off" });
  } catch {
    // This build has no Telnet.
  }
}
