import { Slot } from "../runtime/abi.js";

interface Common {
  /** The variable by which trees know it. */
  readonly name: string;
  readonly type: "int" | "bool";
  /** A reading that has one is plotted. */
  readonly unit?: string;
  /** A bool's range is 0 to 1. */
  readonly min: number;
  readonly max: number;
}

export interface SensorChannel extends Common {
  readonly direction: "in";
  /** It is a distance, and `max` means that nothing is in range. */
  readonly ranging?: boolean;
  /** @internal It may go beyond `min` and `max`, which then only give its plot a scale. */
  readonly overruns?: boolean;
  /** @internal Messages take any other ranging sensor that can go stale for a sonar. */
  readonly isLaser?: boolean;
  /**
   * @internal What moves steer by: the counts of a wheel's travel forward, or the robot's turn to
   * the left in thousandths of a degree. Only their changes matter, and they wrap at 32 bits.
   */
  readonly tracks?: "left wheel" | "right wheel" | "heading";
  /**
   * @internal For a bool that says that the device has caught up with the output of this name. To a
   * tree it is false from the moment that the output changes, before the device has been told.
   */
  readonly awaits?: string;
  /** With no answer for `afterMs` it is dead. Trees then also get `.age` and `.dead`. */
  readonly stale?: { readonly afterMs: number; readonly holdsMotors: boolean };
}

export interface OutputChannel extends Common {
  readonly direction: "out";
  /** Its value whenever the robot stops. */
  readonly safe: number;
}

/** One word that passes between a device and the tree. */
export type Channel = SensorChannel | OutputChannel;

export interface Sensor extends SensorChannel {
  readonly slot: number;
  readonly stale?: SensorChannel["stale"] & { readonly ageSlot: number };
}

export interface Output extends OutputChannel {
  /** The value that the tree wants. */
  readonly slot: number;
  /** The value that the device last got. */
  readonly sentSlot: number;
}

/** Ends the name of a variable that stands for an output's `sentSlot`. No tree can name it. */
export const SENT = " as sent";

/** A robot's channels, each with its place in the pool. */
export interface Channels {
  readonly sensors: readonly Sensor[];
  readonly outputs: readonly Output[];
  readonly endOfSensors: number;
  readonly endOfOutputs: number;
}

/** The sensors come first, in the order given, each followed by its age if it has one. */
export function placeChannels(channels: readonly Channel[]): Channels {
  let next: number = Slot.FirstReading;
  const sensors = channels
    .filter((channel) => channel.direction === "in")
    .map(({ stale, ...sensor }): Sensor => {
      const slot = next++;
      return { ...sensor, slot, stale: stale && { ...stale, ageSlot: next++ } };
    });
  const endOfSensors = next;
  const outputs = channels
    .filter((channel) => channel.direction === "out")
    .map((output): Output => ({ ...output, slot: next++, sentSlot: next++ }));
  return { sensors, outputs, endOfSensors, endOfOutputs: next };
}

/** A slot's place in the array that `IRobot.attach` is given. */
export function placeInReadings(slot: number): number {
  return slot - Slot.FirstReading;
}

/** What a sensor reads until it is told otherwise. */
export function readingAtRest({ ranging, awaits, max }: SensorChannel): number {
  return ranging || awaits ? max : 0;
}

export function isDead({ stale }: Sensor, pool: ArrayLike<number>): boolean {
  return stale !== undefined && pool[stale.ageSlot] > stale.afterMs;
}

export function readingText({ type, unit, ranging, max }: SensorChannel, word: number): string {
  if (ranging && word >= max) return "nothing in range";
  return type === "bool" ? `${word !== 0}` : `${word} ${unit ?? ""}`.trim();
}
