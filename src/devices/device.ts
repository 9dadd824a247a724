import { text, type Checked, type Fields } from "../base/schema.js";
import type { Board } from "../chips/board.js";
import { numberOn } from "../chips/chip.js";
import { chipOf } from "../chips/chips.js";
import type { PinJob } from "../chips/pin-fault.js";
import type { Channel } from "../compiler/channels.js";
import type { I2cBus, Pin } from "../runtime/espruino.js";
import type { Controls } from "../runtime/machine.js";
import type { Read, Write } from "../runtime/pins/i2c.js";
import type { Hold, Motor } from "../runtime/pins/pin-robot.js";
import type { Event } from "../runtime/protocol.js";
import type { Signal } from "../runtime/robot.js";
import type { Mounting } from "../world/body.js";
import type { Chassis } from "../world/chassis.js";
import type { Obstacles } from "../world/obstacles.js";
import type { Random } from "../world/random.js";
import type { Cone } from "../world/room.js";
import type { Surroundings } from "../world/surroundings.js";
import { PIN_NAME, type Callable, type Code } from "./code.js";
import type { MachineCode, MachineTools } from "./machine-code.js";

/** What a kind of device says of itself. docs/devices.md goes through it with an example. */

export const pinField = text('a pin\'s name in quotes, such as "D2" or "A6"', PIN_NAME);

/** One device of a robot. */
export interface Fitted<Config> {
  readonly name: string;
  readonly config: Config;
  /** @internal */
  readonly board: Board;
  /** @internal All the robot's devices of this kind, itself among them. */
  readonly fellows: readonly Fitted<Config>[];
  /** @internal */
  readonly pingGapMs: number;
  /** @internal */
  readonly tickMs: number;
}

export interface PinNeed {
  /** The key of the device's config that names the pin. Dots lead further in: `pins.0`. */
  readonly key: string;
  readonly job: PinJob;
  /** What the wire goes to. */
  readonly goesTo: string;
  readonly remark?: string;
  /** For an input. */
  readonly pull?: "up" | "down" | "none";
  /** @internal For a digital output: whether the config inverts it. */
  readonly invert?: boolean;
  /** @internal For a motor that takes something other than plain PWM. */
  readonly signal?: "servo" | "motor-driver";
}

/** A place on the I2C bus that the device's `scl` and `sda` keys name. Others may share the bus. */
export interface BusNeed {
  readonly bus: "i2c";
  readonly address: number;
}

export interface BusPins {
  readonly scl: string;
  readonly sda: string;
}

/** @internal The way to one chip's registers. */
export interface ChipLink {
  readonly read: Code<Read>;
  readonly write: Code<Write>;
}

/** @internal A chip that drives both wheels, and stops them when two bytes of 0 go to each register. */
export interface MotorChipPlace extends BusPins {
  readonly address: number;
  readonly registers: readonly number[];
}

/** @internal The channel by which such a chip says that it answers. */
export const MOTOR_CHIP_CHANNEL = "motors.chip";

export interface BoardTools {
  /** The functions of a module for the board, by its path from the config's folder. */
  load<Module>(path: string): Callable<Module>;
  /** One of the pins that the device needs. */
  pin(name: string): Code<Pin>;
  /** Makes a call at boot and keeps its result. */
  once<Value>(call: Code<Value>): Code<Value>;
  /** The bus on these pins, set up. */
  i2c(pins: BusPins): Code<I2cBus>;
  /** What sensors write to. It is there for `start` and `sense`. */
  readonly readings: Code<Int32Array>;
  /** Where a channel is in `readings`. If it can go stale, its age is in the next place. */
  placeOf(channel: string): number;
  /** @internal Left and right. */
  readonly trims: Code<Controls>;
  /** @internal */
  readonly hold: Code<Hold>;
  /** @internal Starts and stops the robot. */
  readonly report: Code<(event: Event) => void>;
}

/** A device's part in the firmware. A call that two devices ask for is made once. */
export interface BoardCode {
  /** At boot, as soon as the wheels are safe. */
  readonly setUp?: Code;
  /** Once `readings` is there: for a sensor with timers or watches of its own. */
  readonly start?: Code;
  /** Before every tick. It must not wait. */
  readonly sense?: Code;
  /** For each of its output channels, the function that sets it. */
  readonly outputs?: readonly Code<(value: number) => void>[];
  /** @internal For a wheel. */
  readonly drive?: Code<Motor>;
  /** @internal For wheels that taking pins low would not stop. It stops both. */
  readonly stopWheels?: Code<() => void>;
  /** @internal */
  readonly show?: Code<(signal: Signal) => void>;
}

/** The simulator, as a device's model sees it. */
export interface Habitat extends Surroundings {
  /** Milliseconds since the start. The robot is switched on a little before 0. */
  now(): number;
  /** A random number, normally distributed about 0, that repeats with the run's seed. */
  noise(deviation: number): number;
  /** How far, in mm, a sensor that is mounted so can see in a straight line. */
  range(at: Mounting): number;
  /** @internal */
  readonly chassis: Chassis;
  /** @internal */
  readonly obstacles: Obstacles;
  /** @internal */
  readonly random: Random;
}

/** How a device behaves in one run of the simulator. */
export interface Model {
  /** Asked before every tick. Undefined is no answer. */
  read?(channel: string): number | boolean | undefined;
  write?(channel: string, value: number | boolean): void;
  /** @internal Something that it does between ticks, first at so long after being switched on. */
  readonly timer?: { readonly firstMs: number; readonly everyMs: number; run(): void };
  /** @internal How long before the start it must be switched on. */
  readonly warmUpMs?: number;
  /** @internal For a device with a ranging channel. */
  readonly cone?: Cone;
  /** @internal How far the cone has turned to the left of its mounting, in radians. */
  readonly turn?: () => number;
}

export interface Advice {
  /** What `wiring` says. */
  readonly notes?: readonly string[];
  /** What every command that checks the wiring warns of. */
  readonly warnings?: readonly string[];
  /** What `doctor` says to check if it goes stale. */
  readonly ifSilent?: string;
}

/** What `doctor` lends a device that has checks of its own. The robot is stopped. */
export interface Examination {
  say(text: string): void;
  /** The answer in lower case, or nothing if there is nobody to ask. */
  ask(question: string): Promise<string | undefined>;
  /** Every sensor's word, by channel, from a tick that is yet to come. */
  readings(): Promise<ReadonlyMap<string, number>>;
  /** Sets an output for a moment, and asks if that did as was said. It is false only after a no. */
  tryOut(what: string, channel: string, value: number): Promise<boolean>;
}

export interface DeviceKind<F extends Fields = Fields> {
  /** What to call it in a sentence. */
  readonly noun: string;
  readonly config: F;
  needs(device: Fitted<Checked<F>>): readonly (PinNeed | BusNeed)[];
  /** Each has the device's name, or that name, a dot and another. */
  channels?(device: Fitted<Checked<F>>): readonly Channel[];
  code(device: Fitted<Checked<F>>, tools: BoardTools): BoardCode;
  /** @internal Takes the place of all of `code` but its `setUp`, where the chip allows. */
  machineCode?(device: Fitted<Checked<F>>, tools: MachineTools): MachineCode;
  /** @internal It has no driver in JavaScript, which could not keep up. */
  readonly needsMachineCode?: boolean;
  /** @internal For a wheel that has no pins of its own. */
  motorChip?(device: Fitted<Checked<F>>): MotorChipPlace;
  /** Without one, its readings stay at rest. */
  model?(device: Fitted<Checked<F>>, habitat: Habitat): Model;
  advice?(device: Fitted<Checked<F>>): Advice;
  /** @internal What is wrong with its config, though each key is right alone. */
  problems?(device: Fitted<Checked<F>>): readonly string[];
  /** @internal For `doctor`. It gives the problems that it finds. */
  examine?(device: Fitted<Checked<F>>, doctor: Examination): Promise<readonly string[]>;
  /** How many of Espruino's variables one takes. */
  readonly variables?: number;
  /** @internal Its cycles in a tick, where a price for each channel would be far out. */
  cycles?(device: Fitted<Checked<F>>): {
    readonly machineCode: number;
    readonly javaScript: number;
  };
  /** @internal How many a robot may have, of all the kinds with its noun. */
  readonly most?: number;
}

export function deviceKind<F extends Fields>(kind: DeviceKind<F>): DeviceKind<F> {
  return kind;
}

/** For `fusedWatch`: the interrupts that must be held off while a watch changes, as bits. */
export function watchInterrupts(board: Board): number {
  const interrupt = numberOn(board.espruinoIds, chipOf(board).watchInterrupt);
  return interrupt === undefined ? 0 : 1 << interrupt;
}

export const PULL_MODES = { up: "input_pullup", down: "input_pulldown", none: "input" };

export const SIDES = ["left", "right"] as const;
