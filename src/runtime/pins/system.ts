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
declare const setInterval: SetTimer;
declare const setTimeout: SetTimer;

const enum Usb {
  /** With a little to spare. */
  FrameSeconds = 0.0011,
  LookEveryMs = 250,
}

const enum Nvic {
  /** A byte for each interrupt, on every Cortex-M. */
  Priorities = 0xe000e400,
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
    // An Espruino without the module never oversleeps.
  }
}

/** While a host is there that Espruino has missed, keeps it busy across two frames. */
export function helpFindUsbHost(frameAt: number): void {
  let frame = peek32(frameAt);
  function outlastFrame(): void {
    for (const until = getTime() + Usb.FrameSeconds; getTime() < until;);
  }
  setInterval(function () {
    const before = frame;
    frame = peek32(frameAt);
    if (frame !== before && !USB.isConnected()) {
      // In this order, the timeout is due as soon as Espruino has looked once.
      setTimeout(outlastFrame, 0);
      outlastFrame();
    }
  }, Usb.LookEveryMs);
}

export function closeTelnet(): void {
  try {
    require("TelnetServer").setOptions({ mode: "off" });
  } catch {
    // This build has no Telnet.
  }
}
