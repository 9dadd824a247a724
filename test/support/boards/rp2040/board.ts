import { readRp2040Firmware } from "../../firmware-files.js";
import { EmulatedBoard, type BoardOptions } from "../board.js";
import type { Surroundings } from "../chip.js";
import { Rp2040 } from "./chip.js";

export interface Rp2040Options extends BoardOptions {
  /** Run every instruction on rp2040js's own core. */
  plainCore?: boolean;
}

const PIN_NUMBERS = new Map(Array.from({ length: 30 }, (_, pin) => [`D${pin}`, pin]));

/**
 * A Raspberry Pi Pico, whose cycles take 8 ns. Espruino never sleeps while the port is open, so
 * the emulator runs far faster with it closed.
 */
export class Rp2040Board extends EmulatedBoard<Rp2040> {
  protected readonly pinNumbers = PIN_NUMBERS;
  private readonly plainCore: boolean;

  constructor({ flash = readRp2040Firmware(), usb, plainCore = false }: Rp2040Options = {}) {
    super();
    this.plainCore = plainCore;
    this.powerUp(flash, usb);
  }

  get mcu() {
    return this.chip.mcu;
  }

  protected makeChip(flash: Uint8Array, surroundings: Surroundings, previous?: Rp2040): Rp2040 {
    return new Rp2040(flash, surroundings, previous, this.plainCore);
  }
}
