import type { TestBoard } from "./board-port.js";
import { MicrobitBoard, PicoBoard, Rp2040Board, type EmulatedBoard } from "./boards/index.js";
import { FakeEspruino } from "./fake-espruino.js";
import { describeOnRelease, describeOnRp2040 } from "./suites/firmware-suites.js";
import type { Release } from "./firmware-files.js";

/** Where the test robot's parts are. Its files name the RP2040's pins. */
export const RP2040_PINS = {
  leftIn1: "D2",
  leftIn2: "D3",
  rightIn1: "D4",
  rightIn2: "D5",
  button: "D6",
  bumper: "D7",
  lamp: "D8",
  hooter: "D9",
  trigger: "D10",
  echo: "D11",
  unwired: "D20",
  led: "D25",
};

/** A board to run the test robot on, and how it is run. */
export interface BoardKind<Board extends TestBoard = TestBoard> {
  name: string;
  /** The config's `board`. */
  id: string;
  emitter: "js" | "thumb";
  pins: typeof RP2040_PINS;
  /** Long enough to boot and for the sonar to answer. */
  bootMs: number;
  watchdogMs: number;
  /** The longest from the cause of a stop until the pins are safe. */
  stopMs: number;
  /** USB is plugged in only while the host talks. */
  onBattery?: boolean;
  /** From saved flash, or blank. */
  make(options?: { flash?: any; usb?: boolean; stackBytes?: number }): Board;
}

export interface RealKind<Board extends EmulatedBoard = EmulatedBoard> extends BoardKind<Board> {
  describe(title: string, body: () => void): void;
}

export const FAKE: BoardKind<FakeEspruino> = {
  name: "a fake Espruino",
  id: "rp2040",
  emitter: "js",
  pins: RP2040_PINS,
  bootMs: 400,
  stopMs: 40,
  watchdogMs: 2000,
  make: (options) => new FakeEspruino(options),
};

export const RP2040: RealKind<Rp2040Board> = {
  ...FAKE,
  name: "the RP2040",
  emitter: "thumb",
  describe: describeOnRp2040,
  make: (options) => new Rp2040Board(options),
};

const pico = (release: Release): RealKind => ({
  name: `the Pico with ${release}`,
  id: "pico",
  emitter: "thumb",
  // prettier-ignore
  pins: {
    leftIn1: "A6", leftIn2: "A7", rightIn1: "B1", rightIn2: "B10", button: "A5", bumper: "A4",
    lamp: "B3", hooter: "B5", trigger: "B4", echo: "B14", unwired: "B15", led: "B2",
  },
  bootMs: 1200,
  stopMs: 60,
  // Espruino sets it for a clock of 40 kHz, which on this chip has 32.
  watchdogMs: 2510,
  describe: describeOnRelease("pico", release),
  make: (options) => new PicoBoard({ ...options, release }),
});

const microbit = (release: Release): RealKind => ({
  name: `the micro:bit with ${release}`,
  id: "microbit2",
  emitter: "thumb",
  // prettier-ignore
  pins: {
    leftIn1: "D12", leftIn2: "D13", rightIn1: "D14", rightIn2: "D15", button: "D0", bumper: "D7",
    lamp: "D19", hooter: "D8", trigger: "D1", echo: "D2", unwired: "H5", led: "D10",
  },
  bootMs: 5000,
  stopMs: 80,
  watchdogMs: 2000,
  describe: describeOnRelease("microbit2", release),
  make: (options) => new MicrobitBoard({ ...options, release }),
});

export const [PICO, PICO_2V25] = [pico("2v29"), pico("2v25")];
export const [MICROBIT, MICROBIT_2V25] = [microbit("2v29"), microbit("2v25")];

export function onBattery(kind: RealKind): RealKind {
  return { ...kind, name: `${kind.name}, on its battery`, onBattery: true };
}

export function describeOnEach(kinds: RealKind[], title: string, body: (kind: RealKind) => void) {
  for (const kind of kinds) kind.describe(`${title}, on ${kind.name}`, () => body(kind));
}
