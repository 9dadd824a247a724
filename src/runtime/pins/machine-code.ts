import { Control, Drivers } from "../abi.js";
import type { Board } from "../board.js";
import { lockInPlace } from "../engines.js";
import { Nvic, type EspruinoUtilities, type Pin } from "../espruino.js";
import type { Controls } from "../machine.js";
import type { IRobot } from "../robot.js";
import { handle } from "../switchboard.js";

/** Loads the drivers that are in machine code, and joins them to the runtime. */

declare const E: EspruinoUtilities;
declare const process: { env: { EXPTR: number } };
declare function require(module: "timer"): {
  add(task: { type: "EXEC"; ptr: number; interval: number }): number;
};
declare function setWatch(handler: Entry, pin: Pin, options: object): void;
declare function poke32(address: number, value: number): void;
declare function atob(base64: string): string;

export type Entry = (...given: unknown[]) => number;

/** Where the machine code lies. It is 0 if the JavaScript drivers must do the work. */
export let origin = 0;

export function entry(offset: number, signature: string): Entry {
  return E.nativeCall(origin + offset, signature);
}

export function bytesOf(base64: string): string {
  return atob(base64);
}

/** Makes a function that has Espruino call an address from its timer's interrupt, if it can. */
export function poller(everyMs: number): (address: number) => boolean {
  return function (address) {
    try {
      return require("timer").add({ type: "EXEC", ptr: address, interval: everyMs }) >= 0;
    } catch {
      return false;
    }
  };
}

/**
 * Puts the code after its words, and lets it check the registers. If they are as it expects, its
 * timers start. The three offsets are its entries', and `poll` is for a chip with no alarm of ours.
 */
export function loadMachineCode(
  code: string,
  words: number,
  start: number,
  interrupt: number,
  end: number,
  trims: number[],
  poll?: (address: number) => boolean,
): Controls {
  const memory = E.toFlatString({ data: 0, count: 4 * words }, code);
  let controls: Controls = trims;
  let drivers = Drivers.NoRoom;
  if (memory) {
    origin = E.getAddressOf(memory, true);
    drivers = entry(start, "int(int,int)")(origin + interrupt, process.env.EXPTR);
  }
  if (drivers === Drivers.MachineCode && poll && !poll(origin + interrupt)) {
    drivers = Drivers.NoTimerModule;
  }
  if (drivers === Drivers.MachineCode) {
    lockInPlace(memory!);
    E.on("kill", entry(end, "void()"));
    controls = new Int32Array(E.toArrayBuffer(memory!));
    (controls as Int32Array).set(trims);
  } else origin = 0;
  controls[Control.Drivers] = drivers;
  return controls;
}

export function openPins(open: () => void): void {
  open();
}

export function addMachineCode(
  robot: IRobot,
  now: number,
  drive: number,
  stop: number,
  openWheels: () => void,
): void {
  const stopWheels = entry(stop, "void()");
  robot.now = entry(now, "int()");
  robot.drive = entry(drive, "void(int,int)");
  robot.stop = function () {
    stopWheels();
    // Any other write to a motor's pin has taken it from the timer that machine code sets.
    openWheels();
  };
}

/** `interrupts` are held off meanwhile, on chips where an edge just then would crash Espruino. */
export function watchEdges(pin: Pin, handler: number, interrupts: number): void {
  if (interrupts) poke32(Nvic.Disable, interrupts);
  setWatch(entry(handler, "void()"), pin, { repeat: true, irq: true, hispeed: true, debounce: 0 });
  if (interrupts) poke32(Nvic.Enable, interrupts);
}

/** `messages` is a function, so that they stay in flash. The machine code's `word` picks one. */
export function faultRaiser(
  board: Board,
  messages: () => readonly string[],
  word: number,
): () => void {
  return function () {
    board.machine.fail(messages()[board.controls[word]]);
  };
}

/** Tells the machine code where the pool and the JavaScript are, and returns its tick. */
export function attach(
  board: Board,
  robot: IRobot,
  introduce: number,
  tick: number,
  moreHooks: (() => void)[],
): Entry {
  // In the order of `Hook`.
  const hooks = [
    board.machine.tick,
    function () {
      handle(board, board.controls[Control.Press]);
    },
    robot.sense,
  ].concat(moreHooks);
  entry(introduce, "void(int,JsVar,JsVar)")(
    E.getAddressOf(board.pool, true),
    board.machine.calls,
    hooks,
  );
  return entry(tick, "void()");
}
