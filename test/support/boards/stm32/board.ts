import { readReleasedFirmware, type Release } from "../../firmware-files.js";
import { EmulatedBoard, type BoardOptions } from "../board.js";
import type { Surroundings } from "../chip.js";
import { FIRMWARE_OFFSET, Stm32 } from "./chip.js";
import { pinNumber, PINS_PER_PORT } from "./gpio.js";

export interface PicoOptions extends BoardOptions {
  /** Which Espruino to start with, when there is no `flash`. */
  release?: Release;
}

const portPins = (port: string) => Array.from({ length: PINS_PER_PORT }, (_, i) => `${port}${i}`);
const PINS = [...portPins("A"), ...portPins("B"), "C13", "C14", "C15"];
const PIN_NUMBERS = new Map(
  PINS.filter((name) => name !== "B11").map((name) => [name, pinNumber(name)]),
);

function freshFlash(release?: Release): Uint8Array {
  const firmware = readReleasedFirmware("pico", release);
  return Buffer.concat([Buffer.alloc(FIRMWARE_OFFSET, 0xff), firmware]);
}

/**
 * An Espruino Pico, without its bootloader or a 32 kHz crystal. Its button takes C13 high.
 * Espruino does not sleep while USB is in, so the emulator runs far faster unplugged.
 */
export class PicoBoard extends EmulatedBoard<Stm32> {
  protected readonly pinNumbers = PIN_NUMBERS;

  constructor({ release, flash = freshFlash(release), usb }: PicoOptions = {}) {
    super();
    this.powerUp(flash, usb);
  }

  protected makeChip(flash: Uint8Array, surroundings: Surroundings, previous?: Stm32): Stm32 {
    const { host, input } = surroundings;
    const vbus = pinNumber("A9");
    const withVbus = (pin: number) => (pin === vbus ? host.plugged : input(pin));
    return new Stm32(flash, { ...surroundings, input: withVbus }, previous);
  }
}
