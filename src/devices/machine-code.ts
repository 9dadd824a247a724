import { FULL_DUTY } from "../chips/registers/registers.js";
import { binary, shift, type Operand, type Parts } from "../ir/build.js";
import type { Block, Expr } from "../ir/types.js";

/** How a kind of device drives itself from machine code. docs/machine-code.md has the whole. */

/** Runs its body in an interrupt, once, when so long has passed since it was last started. */
export interface Timer {
  readonly start: Block;
}

/** A chip on I2C. Each gives less than 0 if it fails, as it does in an interrupt that finds the bus in use. */
export interface MachineChip {
  /** One byte, or two with the first on top. */
  read(register: Operand, count: 1 | 2): Expr;
  write(register: Operand, count: 1 | 2, value: Operand): Expr;
  /** For transfers in an interrupt, which may cut short a message on Espruino's own bus. */
  breakIn(work: Expr): Expr;
}

/**
 * Each pin that is asked for is set up by Espruino at boot, and then checked. Pins have Espruino's
 * names and levels. A word must be written only by interrupts or only outside them, but for flags.
 */
export interface MachineTools {
  /** A word of the driver's own, at first 0. Drivers that give the same name share one. */
  word(name?: string): number;
  readonly countsPerMs: number;
  /** Puts the count of a clock that wraps at 32 bits in a word. */
  readClock(word: number): Block;
  /** The robot's clock in ms. Not for interrupts. */
  readonly now: Expr;
  /** For `sense`: whether the tree is. */
  readonly isRunning: Expr;
  /** Gives 0 or 1. */
  input(pin: string, mode: string): Expr;
  /** Gives `ANALOG_BITS` bits, or less than 0 if the converter is stuck. Not for interrupts. */
  analog(pin: string): Expr;
  output(pin: string, atFirst: number): (isHigh: Expr) => Block;
  /** The duty is a share of `FULL_DUTY`. Only 0 may be set in an interrupt. */
  pwm(pin: string, signal?: "servo"): (duty: Expr) => Block;
  chip(bus: { readonly scl: string; readonly sda: string }, address: number): MachineChip;
  /** Runs in an interrupt at each edge, which a timer may break in on. */
  onEdge(pins: readonly string[], body: Parts): void;
  timer(ms: number, body: (self: Timer) => Parts): Timer;
  /** For `sense`: writes a channel, which has then just answered. */
  answer(channel: string, value: Operand): Block;
  /** For `sense`: gives up the tick, so that the lease and the watchdog run out. */
  readonly giveUp: Block;
  /** For `sense`: the speed that a wheel is being given, which is 0 while it is held. 0 is the left. */
  driven(side: number): Expr;
  /** For `sense`: stops the robot with this message, and ends the tick. */
  fault(message: string): Block;
  /** For an interrupt: holds the wheels, and has the next tick report a press of the button. */
  readonly press: Block;
}

export interface Wheel {
  /** Takes a speed from -100 to 100, and the trim in force. Both may be read many times. */
  drive(speed: Expr, trim: Expr): Block;
  /** Takes every pin low. An interrupt may run it. */
  readonly stop: Block;
}

/** What `BoardCode` has, as IR. */
export interface MachineCode {
  readonly start?: Parts;
  readonly sense?: Parts;
  readonly outputs?: readonly ((value: Expr) => Block)[];
  readonly wheel?: Wheel;
  readonly show?: (signal: Expr) => Block;
}

const FRACTION_BITS = 16;

/** The duty for a part of a whole, without the time that a division takes. */
export function dutyOf(part: Expr, whole: number): Expr {
  const factor = Math.ceil((FULL_DUTY * 2 ** FRACTION_BITS) / whole);
  return shift(binary(part, "*", factor), ">>>", FRACTION_BITS);
}
