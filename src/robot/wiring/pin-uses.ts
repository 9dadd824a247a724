import { UserError } from "../../base/errors.js";
import type { PinJob } from "../../chips/pin-fault.js";
import type { BusNeed, PinNeed } from "../../devices/device.js";
import { devicesOf, titleOf, type Device, type Wired } from "../../devices/devices.js";

/** What a pin must be able to do. `servo` is PWM at a frequency of its own; `watch` is an input whose edges are timed. */
export type Ability = "output" | "pwm" | "servo" | "motor-driver" | "input" | "watch" | "analog";

const ABILITIES: Record<PinJob, Ability> = {
  motor: "pwm",
  "motor-input": "output",
  "motor-direction": "output",
  trigger: "output",
  echo: "watch",
  encoder: "watch",
  button: "watch",
  "digital-input": "input",
  "analog-input": "analog",
  "digital-output": "output",
  "pwm-output": "pwm",
  "servo-output": "servo",
  buzzer: "servo",
  "status-led": "output",
  i2c: "output",
};

export interface PinUse extends PinNeed {
  /** The config's whole key, such as `motors.left.in1`. */
  readonly key: string;
  readonly pin: string;
  readonly need: Ability;
  /** For a line of a bus. Uses with the same `pins` are on the same bus, and share the pin. */
  readonly bus?: { readonly pins: string; readonly address: number };
}

/** Every pin that a config names, and what it must be able to do. */
export function pinUses(project: Wired): PinUse[] {
  return devicesOf(project).flatMap(pinUsesOf);
}

export function pinUsesOf(device: Device): PinUse[] {
  return device.kind
    .needs(device)
    .flatMap((need) => ("bus" in need ? busUses(device, need) : useOf(device, need)));
}

export function motorUses(project: Wired): PinUse[] {
  return pinUses(project).filter(({ key, job }) => key.startsWith("motors.") && job !== "encoder");
}

export function motorPins(project: Wired): string[] {
  return motorUses(project).map(({ pin }) => pin);
}

function useOf({ path, config }: Device, need: PinNeed): PinUse {
  const key = [...path, need.key].join(".");
  const pin = need.key.split(".").reduce<unknown>((within, step) => Object(within)[step], config);
  if (typeof pin !== "string")
    throw new UserError(`A device needs \`${key}\` to be a pin, which it is not.`);
  return { ...need, key, pin, need: need.signal ?? ABILITIES[need.job] };
}

function busUses(device: Device, { address }: BusNeed): PinUse[] {
  const bus = { pins: `${device.config.scl} ${device.config.sda}`, address };
  return ["scl", "sda"].map((key) => {
    const goesTo = `${titleOf(device, device.name)}, ${key.toUpperCase()}`;
    const remark = "with 4.7 kilohms to 3.3 V, unless a device on the bus has that already";
    return { ...useOf(device, { key, job: "i2c", goesTo, remark }), bus };
  });
}
