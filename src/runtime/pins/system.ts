import type { Pin } from "../espruino.js";

declare function require(module: "timer"): {
  add(task: { type: "SET"; pin: Pin; interval: number }): void;
};
declare function require(module: "TelnetServer"): { setOptions(options: { mode: "off" }): void };

/** Wakes the chip at intervals, by a task that runs no JavaScript. It writes to `idlePin`. */
export function keepWaking(idlePin: Pin, everyMs: number): void {
  try {
    require("timer").add({ type: "SET", pin: idlePin, interval: everyMs });
  } catch {
    // An Espruino without the module never oversleeps.
  }
}

export function closeTelnet(): void {
  try {
    require("TelnetServer").setOptions({ mode: "off" });
  } catch {
    // This build has no Telnet.
  }
}
