import { oneOf, optional } from "../../base/schema.js";
import { when } from "../../ir/build.js";
import { cyclesOnBus, onEspruinosBus, silentMs } from "../bus.js";
import { madeAtStart, once, ownModule } from "../code.js";
import { deviceKind, MOTOR_CHIP_CHANNEL, pinField } from "../device.js";
import { curveOf, sideOf, TUNING, tuningOf } from "../motor/device.js";
import { Register } from "./board.js";
import { chipWheel } from "./machine-code.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/maqueen/board");

const ADDRESS = 0x10;
const REGISTERS = [Register.Left, Register.Right];
const SILENT_MS = 100;

/** A wheel of DFRobot's Maqueen. One chip drives both, and the left wheel speaks for it. */
export const maqueen = deviceKind({
  noun: "motor driver",
  variables: 45,
  cycles: cyclesOnBus(0.52, 235_000),
  config: {
    ...TUNING,
    idle: optional(oneOf("coast"), "coast"),
    scl: optional(pinField, "D19"),
    sda: optional(pinField, "D20"),
  },

  needs: () => [{ bus: "i2c", address: ADDRESS }],

  problems({ config, fellows }) {
    if (fellows.length < 2) return ['both wheels must have `driver: "maqueen"`, or neither'];
    const { scl, sda } = fellows[0].config;
    const isSameChip = config.scl === scl && config.sda === sda;
    return isSameChip ? [] : ["one chip drives both wheels, so give both the same `scl` and `sda`"];
  },

  channels(wheel) {
    const stale = { afterMs: silentMs(SILENT_MS, wheel.tickMs), holdsMotors: true };
    if (sideOf(wheel) > 0) return [];
    return [{ direction: "in", name: MOTOR_CHIP_CHANNEL, type: "bool", min: 0, max: 1, stale }];
  },

  code(wheel, tools) {
    const side = sideOf(wheel);
    const { read, write } = onEspruinosBus(tools, wheel.config, ADDRESS);
    const chip = once(code.openChip(write), MOTOR_CHIP_CHANNEL);
    const { sign } = tuningOf(wheel.config);
    const drive = code.wheel(chip, REGISTERS[side], sign, curveOf(wheel, tools));
    if (side > 0) return { drive };
    const sense = code.refresher(chip, read, tools.readings, tools.placeOf(MOTOR_CHIP_CHANNEL));
    return { drive, ...madeAtStart(sense), stopWheels: code.stopper(chip) };
  },

  machineCode(wheel, tools) {
    const chip = tools.chip(wheel.config, ADDRESS);
    const register = REGISTERS[sideOf(wheel)];
    const { confirm, ...rest } = chipWheel(tools, chip, register, tuningOf(wheel.config));
    return { ...rest, sense: when(confirm, tools.answer(MOTOR_CHIP_CHANNEL, 1)) };
  },

  motorChip: ({ config: { scl, sda } }) => ({ scl, sda, address: ADDRESS, registers: REGISTERS }),

  model: () => ({ read: () => true }),

  advice: ({ config: { scl, sda } }) => ({
    notes: [
      "The Maqueen's motors are wired already. They keep turning while the board is in reset, so keep its switch in reach.",
    ],
    ifSilent: `Switch the Maqueen on, check its batteries, and push the board fully into its slot. Its bus is on ${scl} and ${sda}.`,
  }),
});
