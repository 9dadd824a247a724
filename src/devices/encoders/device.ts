import { object, oneOf, optional, measured, type Checked } from "../../base/schema.js";
import type { SensorChannel } from "../../compiler/channels.js";
import { patienceMs } from "../../compiler/drivetrain.js";
import { BODY } from "../../world/body.js";
import { deviceKind, pinField, PULL_MODES, SIDES, type PinNeed } from "../device.js";
import { encodersInMachineCode } from "./machine-code.js";

/** A motor's `encoder`. */
export const encoder = object({
  /** Going forward, `a` changes before `b`. */
  a: pinField,
  b: pinField,
  /** Every edge of both signals, in one turn of the wheel. */
  countsPerTurn: measured(8, 100_000, "counts"),
  pull: optional(oneOf("up", "down", "none"), "up"),
});

type Side = (typeof SIDES)[number];

const LEAST_ROLL_MM = 20;

const wheel = object({ encoder });
const BOTH = {
  left: wheel,
  right: wheel,
  wheelDiameterMm: measured(10, 500, "mm"),
  topSpeedMmPerSecond: BODY.topSpeedMmPerSecond,
  motorLagMs: BODY.motorLagMs,
};

export function mmPerCount(countsPerTurn: number, wheelDiameterMm: number): number {
  return (Math.PI * wheelDiameterMm) / countsPerTurn;
}

function mmPerCountOn(side: Side, config: Checked<typeof BOTH>): number {
  return mmPerCount(config[side].encoder.countsPerTurn, config.wheelDiameterMm);
}

/** Both wheels' quadrature encoders. They are one device, as each is judged against the other. */
export const encoders = deviceKind({
  noun: "encoder",
  variables: 45,
  needsMachineCode: true,
  config: BOTH,

  needs: ({ config }) =>
    SIDES.flatMap((side) =>
      ["a", "b"].map((signal): PinNeed => ({
        key: `${side}.encoder.${signal}`,
        job: "encoder",
        pull: config[side].encoder.pull,
        goesTo: `${side} wheel's encoder, ${signal.toUpperCase()}`,
      })),
    ),

  channels: ({ name }) =>
    SIDES.map((side): SensorChannel => ({
      direction: "in",
      name: `${name}.${side}`,
      type: "int",
      min: -(2 ** 31),
      max: 2 ** 31 - 1,
      tracks: `${side} wheel`,
      // They answer on every tick, unless the board has fallen back to JavaScript.
      stale: { afterMs: 100, holdsMotors: true },
    })),

  code: () => ({}),

  machineCode({ name, config }, tools) {
    const wheels = SIDES.map((side) => ({
      ...config[side].encoder,
      side,
      channel: `${name}.${side}`,
      mode: PULL_MODES[config[side].encoder.pull],
      mmPerCount: mmPerCountOn(side, config),
    }));
    return encodersInMachineCode(tools, wheels, patienceMs({ ...config, wheels }));
  },

  model: ({ name, config }, { chassis }) => ({
    read(channel) {
      const side = channel === `${name}.left` ? "left" : "right";
      return Math.round(chassis.rolledMm[side] / mmPerCountOn(side, config)) | 0;
    },
  }),

  async examine({ name, config }, { ask, say, readings }) {
    const before = await readings();
    const answer = await ask("Roll the robot forward by hand for about 20 cm, then press Enter. ");
    if (answer === undefined) return [];
    const after = await readings();
    return SIDES.flatMap((side) => {
      const counts = (after.get(`${name}.${side}`)! - before.get(`${name}.${side}`)!) | 0;
      const mm = Math.round(counts * mmPerCountOn(side, config));
      const { a, b } = config[side].encoder;
      say(`  The ${side} wheel went ${mm} mm, or ${counts} counts.`);
      if (mm >= LEAST_ROLL_MM) return [];
      return mm <= -LEAST_ROLL_MM
        ? `The ${side} encoder counts backwards. Swap \`a\` and \`b\` in \`motors.${side}.encoder\`, then flash.`
        : `The ${side} encoder counts next to nothing. Check its power, and its signals on ${a} and ${b}.`;
    });
  },

  advice: () => ({
    notes: [
      "Power the encoders from 3.3 V, and keep their wires away from the motors'.",
      "`espalier doctor` tells whether an encoder's A and B are the right way round.",
    ],
    ifSilent: "They are counted only by the drivers in machine code: see `espalier status`.",
  }),
});
