/** Robots that people buy, as configs. The XRP's and the Maqueen's pins are their makers'. Sizes are rough, but for the XRP's wheels. */

import { checked, isRecord, oneOf } from "../base/schema.js";

const xrpWheel = (direction: string, pwm: string, a: string, b: string) =>
  ({ driver: "direction-pwm", direction, pwm, encoder: { a, b, countsPerTurn: 585 } }) as const;

export const KITS = {
  xrp: {
    name: "XRP Beta",
    isReadyWired: true,
    firmware:
      "It needs Espruino built from source, for the board RP2040_PICO. The later XRP, with an RP2350 on a red board, has other pins and cannot count its encoders.",
    config: {
      board: "rp2040",
      motors: {
        left: { ...xrpWheel("D6", "D7", "D4", "D5"), invert: true },
        right: xrpWheel("D14", "D15", "D13", "D12"),
      },
      sonars: { front: { trigger: "D20", echo: "D21", echoVolts: 3.3 } },
      devices: {
        gyro: { type: "lsm6dso", scl: "D19", sda: "D18" },
        line: { type: "analog-line", pins: ["D26", "D27"] },
      },
      button: { pin: "D22" },
      body: { wheelDiameterMm: 60, wheelBaseMm: 155, radiusMm: 100 },
    },
  },

  maqueen: {
    name: "Maqueen Lite",
    isReadyWired: true,
    firmware:
      "It needs a micro:bit v2 with Espruino 2v29, or with 2v25 and no lease on the motors.",
    config: {
      board: "microbit2",
      motors: { left: { driver: "maqueen" }, right: { driver: "maqueen" } },
      sonars: { front: { trigger: "D1", echo: "D2", echoVolts: 3.3 } },
      outputs: { lamp: { type: "digital", pin: "D12" } },
      devices: {
        line: { type: "digital-line", pins: ["D13", "D14"], invert: true },
        horn: { type: "buzzer", pin: "D0" },
      },
      button: { pin: "D5", pressed: "high" },
      statusLed: "V0",
      body: { wheelBaseMm: 70, radiusMm: 50, topSpeedMmPerSecond: 300 },
    },
  },

  car: {
    name: "car with an Espruino Pico, an L298N and a sonar on a servo",
    isReadyWired: false,
    firmware: "It needs Espruino 2v29, or 2v25 and no lease on the motors.",
    config: {
      board: "pico",
      motors: {
        left: { driver: "three-pin", in1: "B1", in2: "B10", pwm: "A6" },
        right: { driver: "three-pin", in1: "B13", in2: "B15", pwm: "A7" },
      },
      sonars: { front: { trigger: "B4", echo: "B14", servo: { pin: "B3" } } },
      button: { pin: "C13", pressed: "high" },
      statusLed: "B2",
      body: { radiusMm: 110 },
    },
  },
} as const;

export type KitId = keyof typeof KITS;

export const kitChoice = oneOf(...(Object.keys(KITS) as KitId[]));

/** Any part of a config. `false` takes one of a kit's parts off. */
export type Changes<Value> = Value extends readonly unknown[]
  ? Value
  : Value extends object
    ? { [Key in keyof Value]?: Changes<Value[Key]> | false }
    : Value;

export function kitId(given: unknown, label: string, key: string): KitId {
  return checked(kitChoice, given, label, key);
}

/** A config with its kit, if it names one, written out. */
export function withKit(given: Record<string, unknown>, label: string): unknown {
  return given.kit === undefined
    ? given
    : merged(KITS[kitId(given.kit, label, "kit")].config, given);
}

function merged(own: unknown, change: unknown): unknown {
  if (!isRecord(own) || !isRecord(change)) return change ?? own;
  const isAnotherKind = ["driver", "type"].some((tag) => (change[tag] ?? own[tag]) !== own[tag]);
  if (isAnotherKind) return change;
  const parts = new Map(Object.entries(own));
  for (const [key, value] of Object.entries(change)) {
    const isTakenOff = value === false && parts.has(key) && typeof parts.get(key) !== "boolean";
    if (isTakenOff) parts.delete(key);
    else parts.set(key, merged(parts.get(key), value));
  }
  return Object.fromEntries(parts);
}
