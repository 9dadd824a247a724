import type { TestBoard } from "./board-port.js";
import { Rp2040Board } from "./boards/index.js";
import { FakeEspruino } from "./fake-espruino.js";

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
  /** USB is plugged in only while the host talks. */
  onBattery?: boolean;
  /** Why it cannot run here, if it cannot. */
  missing?: string;
  /** From saved flash, or blank. */
  make(options?: { flash?: any; usb?: boolean }): Board;
}

export const FAKE: BoardKind<FakeEspruino> = {
  name: "a fake Espruino",
  id: "rp2040",
  emitter: "js",
  pins: RP2040_PINS,
  bootMs: 400,
  watchdogMs: 2000,
  make: (options) => new FakeEspruino(options),
};

export const RP2040: BoardKind<Rp2040Board> = {
  ...FAKE,
  name: "the RP2040",
  emitter: "thumb",
  make: (options) => new Rp2040Board(options),
};

export function onBattery<Board extends TestBoard>(kind: BoardKind<Board>): BoardKind<Board> {
  return { ...kind, name: `${kind.name}, on its battery`, onBattery: true };
}
