import { readReleasedFirmware, type Release } from "../../firmware-files.js";
import { EmulatedBoard, type BoardOptions } from "../board.js";
import type { Surroundings } from "../chip.js";
import { FIRMWARE_OFFSET, Nrf52 } from "./chip.js";
import { BRIDGE_BAUD } from "./uart.js";

export interface MicrobitOptions extends BoardOptions {
  /** Which Espruino to start with, when there is no `flash`. */
  release?: Release;
  /** Leaves Espruino only so much stack. A Pixl.js has about 7,700 bytes. */
  stackBytes?: number;
}

/** Port 1 begins at 32. D17 and D18 are the supply. */
// prettier-ignore
const PINS = {
  D0: 2, D1: 3, D2: 4, D3: 31, D4: 28, D5: 14, D6: 37, D7: 11, D8: 10, D9: 9, D10: 30, D11: 23,
  D12: 12, D13: 17, D14: 1, D15: 13, D16: 34, D19: 26, D20: 32,
  H0: 40, H1: 6, H2: 36, H3: 0, H4: 5, H5: 20, H6: 16, H7: 8, H8: 25,
};
const PIN_NUMBERS = new Map(Object.entries(PINS));
/** The start-up code lies within this many bytes of the vector table. */
const STARTUP_SIZE = 0x1000;
const STORAGE_OFFSET = 0x6c000;

const stackEnds = new Map<string, number>();

/** The lowest address of the stack, which Espruino tells when asked. */
function stackEndOf(flash: Buffer): number {
  const startup = flash.toString("latin1", FIRMWARE_OFFSET, FIRMWARE_OFFSET + STARTUP_SIZE);
  if (!stackEnds.has(startup)) {
    const board = new MicrobitBoard({ flash: flash.subarray(0, STORAGE_OFFSET) });
    stackEnds.set(startup, board.evaluate<number>("process.memory().stackEndAddress"));
  }
  return stackEnds.get(startup)!;
}

/** Changes the stack's top in the vector table, and in any start-up code that sets it again. */
function withStackTop(flash: Uint8Array, from: number, to: number): Buffer {
  const changed = Buffer.from(flash);
  for (let at = FIRMWARE_OFFSET; at < FIRMWARE_OFFSET + STARTUP_SIZE; at += 4) {
    if (changed.readUInt32LE(at) === from) changed.writeUInt32LE(to, at);
  }
  return changed;
}

/**
 * A BBC micro:bit v2. Its console is a serial line to a second chip, the bridge to USB.
 * D5 and D11 are the levels on the wire, which Espruino inverts. Espruino takes 4 s to start.
 */
export class MicrobitBoard extends EmulatedBoard<Nrf52> {
  override readonly baud = BRIDGE_BAUD;
  override readonly portSurvivesReset = true;
  protected readonly pinNumbers = PIN_NUMBERS;
  /** The buttons, both I2C buses, and the line from the bridge. */
  protected override readonly pulledUp = [
    PINS.D5,
    PINS.D11,
    PINS.D19,
    PINS.D20,
    PINS.H6,
    PINS.H7,
    PINS.H0,
  ];
  private readonly stackTop?: { usual: number; lowered: number };

  constructor(options: MicrobitOptions = {}) {
    super();
    const {
      release,
      flash = readReleasedFirmware("microbit2", release),
      usb,
      stackBytes,
    } = options;
    if (stackBytes !== undefined) {
      const image = Buffer.from(flash);
      const usual = image.readUInt32LE(FIRMWARE_OFFSET);
      const end = stackEndOf(image);
      if (!(stackBytes > 0 && stackBytes <= usual - end)) {
        throw new Error(`stackBytes must be from 1 to ${usual - end}, not ${stackBytes}`);
      }
      this.stackTop = { usual, lowered: (end + stackBytes) & ~7 };
    }
    this.powerUp(flash, usb);
  }

  /** With the usual stack, whatever this board has. */
  override saveFlash(): Uint8Array {
    const { stackTop } = this;
    const flash = super.saveFlash();
    return stackTop ? new Uint8Array(withStackTop(flash, stackTop.lowered, stackTop.usual)) : flash;
  }

  protected makeChip(flash: Uint8Array, surroundings: Surroundings, previous?: Nrf52): Nrf52 {
    const { stackTop } = this;
    const image = stackTop ? withStackTop(flash, stackTop.usual, stackTop.lowered) : flash;
    return new Nrf52(image, surroundings, previous);
  }
}
