import { flag, measured, oneOf, optional } from "../../base/schema.js";
import { cyclesOnBus, onEspruinosBus, silentMs } from "../bus.js";
import { madeAtStart, ownModule, returning, verbatim } from "../code.js";
import { deviceKind, pinField } from "../device.js";
import { LSM6DSO, MPU6050 } from "./chips.js";
import { gyroInMachineCode } from "./machine-code.js";
import { gyroModel } from "./model.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/gyro/board");

const SILENT_MS = 100;
/** Readings that are further apart miss much of how a turn starts and ends. */
const LONGEST_GOOD_TICK_MS = 50;
const FASTEST = 1000;
const PLOTTED = 360;
const WORD = { min: -(2 ** 31), max: 2 ** 31 - 1 };

function gyroKind(chip: BoardSide.GyroChip, addressPin: string, usual: number, other: number) {
  const countsOf = ({ fullTurn, upsideDown }: { fullTurn: number; upsideDown: boolean }) =>
    Math.round((chip.countsPerThousandDegrees * fullTurn) / (upsideDown ? -360 : 360));

  return deviceKind({
    noun: "gyro",
    most: 1,
    variables: 190,
    cycles: cyclesOnBus(0.85, 750_000),
    config: {
      scl: pinField,
      sda: pinField,
      address: optional(oneOf(usual, other), usual),
      /** Its chip faces the floor. */
      upsideDown: optional(flag, false),
      /** What it reads for one whole turn, if left to itself. */
      fullTurn: optional(measured(320, 400, "degrees"), 360),
      /** Let the motors run while this gyro is dead. */
      optional: optional(flag, false),
    },

    needs: ({ config }) => [{ bus: "i2c", address: config.address }],

    channels({ name, config, tickMs }) {
      const afterMs = silentMs(SILENT_MS, tickMs);
      const stale = { afterMs, holdsMotors: !config.optional };
      const reading = { direction: "in", type: "int", overruns: true } as const;
      return [
        { ...reading, name, unit: "deg", min: -PLOTTED, max: PLOTTED, stale },
        { ...reading, name: `${name}.rate`, unit: "deg/s", min: -FASTEST, max: FASTEST },
        { ...reading, ...WORD, name: `${name}.fine`, tracks: "heading", stale },
      ];
    },

    code({ name, config }, tools) {
      const { readings, placeOf } = tools;
      const { read, write } = onEspruinosBus(tools, config, config.address);
      const keeper = code.headingKeeper(
        code.sampler(read, write, returning(chip)),
        countsOf(config),
        chip.mostBias,
        verbatim<() => number>("Date.now"),
        readings,
        placeOf(name),
      );
      return madeAtStart(keeper);
    },

    machineCode: ({ name, config }, tools) =>
      gyroInMachineCode(tools, tools.chip(config, config.address), chip, countsOf(config), name),

    model: ({ name }, habitat) => gyroModel(name, habitat),

    advice: ({ name, config, tickMs }) => ({
      notes: [
        "A gyro takes 3.3 V. Fix it flat, and let the robot lie still for two seconds after power-up.",
      ],
      warnings:
        tickMs > LONGEST_GOOD_TICK_MS
          ? [
              `Gyro \`${name}\` is read once a tick, so it will misjudge turns. Lower \`tickMs\` to ${LONGEST_GOOD_TICK_MS} or less.`,
            ]
          : [],
      ifSilent:
        "It first answers once the robot has lain still for a second. " +
        `Check its 3.3 V and ground, SCL on ${config.scl} and SDA on ${config.sda}, ` +
        `and that its ${addressPin} pin is ${config.address & 1 ? "high" : "low"} for the address 0x${config.address.toString(16)}.`,
    }),
  });
}

export const mpu6050 = gyroKind(MPU6050, "AD0", 0x68, 0x69);
export const lsm6dso = gyroKind(LSM6DSO, "SA0", 0x6b, 0x6a);
