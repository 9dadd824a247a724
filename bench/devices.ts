import type { Emitter } from "../src/compiler/emit.js";
import type { Config } from "../src/robot/config.js";
import { attachI2c, type I2cChip } from "../test/support/boards/i2c.js";
import type { Rp2040Board } from "../test/support/boards/index.js";
import { Mpu6050 } from "../test/support/i2c-chips/gyros.js";
import { MaqueenChip } from "../test/support/i2c-chips/maqueen.js";
import { Vl53l0x } from "../test/support/i2c-chips/vl53l0x.js";
import { variablesInUse } from "./cycles.js";
import { noted, type Measure } from "./measure.js";
import { build, ensureHealthy, running, tickCounter } from "./robots.js";
import { busyCyclesIn } from "./wakings.js";

const BUS = { scl: "D17", sda: "D16" };
const MAQUEEN = { driver: "maqueen", ...BUS } as const;
const EIGHT_PINS = ["D7", "D8", "D9", "D18", "D19", "D20", "D21", "D22"];
const STRETCH_MS = 2000;
/** A chip on the bus is set up over many ticks, and a gyro then measures its bias. */
const SET_UP_MS = 3000;

interface Fitting {
  readonly config: Partial<Config>;
  /** Gives the milliseconds that the device needs after a power-up. */
  fit?(board: Rp2040Board): number;
}

function onBus(board: Rp2040Board, chip: I2cChip & { address: number }): number {
  attachI2c(board, BUS.scl, BUS.sda, new Map([[chip.address, chip]]));
  return SET_UP_MS;
}

/** Sensors that see no line have no position to work out. */
function overLine(board: Rp2040Board): number {
  board.setAnalog("D26", 0.9);
  board.setInput(EIGHT_PINS[0], true);
  return 0;
}

const FITTINGS: Record<string, Fitting> = {
  "Three analogue line sensors": {
    config: { devices: { line: { type: "analog-line", pins: ["D26", "D27", "D28"] } } },
    fit: overLine,
  },
  "Eight digital line sensors": {
    config: { devices: { line: { type: "digital-line", pins: EIGHT_PINS } } },
    fit: overLine,
  },
  "An MPU-6050": {
    config: { devices: { gyro: { type: "mpu6050", ...BUS } } },
    fit: (board) => onBus(board, new Mpu6050(board).powerUp()),
  },
  "A VL53L0X": {
    config: { devices: { laser: { type: "vl53l0x", ...BUS } } },
    fit: (board) => onBus(board, new Vl53l0x(board).powerUp()),
  },
  "The Maqueen's motors": {
    config: { motors: { left: MAQUEEN, right: MAQUEEN } },
    fit: (board) => onBus(board, new MaqueenChip()),
  },
};

async function costOf({ config, fit }: Fitting, emitter: Emitter) {
  const built = await build({ ...config, emitter, sonarCount: 0 });
  const robot = await running(built, "tree main = Drive (left <- 50, right <- 50)", fit);
  const ticksDone = await tickCounter(robot);
  const before = ticksDone();
  const cycles = busyCyclesIn(robot.board, STRETCH_MS) / (ticksDone() - before);
  await ensureHealthy(robot);
  return { cycles, bytes: built.firmware.size, variables: variablesInUse(robot.board).usage };
}

/** What each adds to a robot that has only motors on pins, and drives straight on. */
export async function* deviceCosts(): AsyncGenerator<Measure> {
  const plain = await costOf({ config: {} }, "thumb");
  const plainJs = await costOf({ config: {} }, "js");
  for (const [name, fitting] of Object.entries(FITTINGS)) {
    const [thumb, js] = [await costOf(fitting, "thumb"), await costOf(fitting, "js")];
    yield noted(`${name}, in machine code (added cycles)`, thumb.cycles - plain.cycles);
    yield noted(`${name}, in JavaScript (added cycles)`, js.cycles - plainJs.cycles);
    yield noted(`${name} (added bytes of firmware)`, thumb.bytes - plain.bytes);
    yield noted(`${name} (added variables)`, thumb.variables - plain.variables);
  }
}
