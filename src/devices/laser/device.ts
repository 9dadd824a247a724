import { flag, optional, whole } from "../../base/schema.js";
import { mounting, mountOn } from "../../world/body.js";
import { cyclesOnBus, onEspruinosBus, silentMs } from "../bus.js";
import { madeAtStart, ownModule } from "../code.js";
import { deviceKind, pinField } from "../device.js";
import { laserInMachineCode } from "./machine-code.js";
import { laserModel } from "./model.js";
import { setUpScript } from "./set-up.js";
import type * as SonarSide from "../sonar/board.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/laser/board");
const sonarCode = ownModule<typeof SonarSide>("devices/sonar/board");

const ADDRESS = 0x29;
const SILENT_MS = 200;

export const vl53l0x = deviceKind({
  noun: "laser",
  variables: 150,
  cycles: cyclesOnBus(1.45, 750_000),
  config: {
    scl: pinField,
    sda: pinField,
    /** The reading when nothing is in range. */
    maxMm: optional(whole(50, 2000, "mm"), 1200),
    /** Let the motors run while this laser is dead. */
    optional: optional(flag, false),
    at: mounting,
  },

  needs: () => [{ bus: "i2c", address: ADDRESS }],

  channels: ({ name, config, tickMs }) => [
    {
      direction: "in",
      name,
      type: "int",
      unit: "mm",
      min: 0,
      max: config.maxMm,
      ranging: true,
      isLaser: true,
      stale: { afterMs: silentMs(SILENT_MS, tickMs), holdsMotors: !config.optional },
    },
  ],

  code({ name, config }, tools) {
    const { readings, placeOf } = tools;
    const { read, write } = onEspruinosBus(tools, config, ADDRESS);
    const filter = sonarCode.createSonarFilter(config.maxMm);
    const sense = code.laser(read, write, setUpScript(), filter, readings, placeOf(name));
    return madeAtStart(sense);
  },

  machineCode: ({ name, config }, tools) =>
    laserInMachineCode(tools, tools.chip(config, ADDRESS), name, config.maxMm),

  model: ({ config }, habitat) =>
    laserModel(mountOn(habitat.chassis.body, config.at), config.maxMm, habitat),

  advice: ({ config: { scl, sda } }) => ({
    notes: ["A VL53L0X's board takes 3.3 V. Leave XSHUT free, and peel the film off its window."],
    ifSilent: `Check its 3.3 V and ground, SCL on ${scl} and SDA on ${sda}, and that XSHUT is not low.`,
  }),
});
