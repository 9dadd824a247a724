import {
  chosen,
  isRecord,
  named,
  object,
  optional,
  rule,
  variants,
  type Checked,
  type Schema,
} from "../base/schema.js";
import type { Board } from "../chips/board.js";
import type { Channel } from "../compiler/channels.js";
import type { Body } from "../world/body.js";
import { button } from "./button/device.js";
import { buzzer } from "./buzzer/device.js";
import { pinField, type Advice, type DeviceKind, type Fitted } from "./device.js";
import { lsm6dso, mpu6050 } from "./gyro/device.js";
import { encoders } from "./encoders/device.js";
import { analogInput, digitalInput } from "./input/device.js";
import { vl53l0x } from "./laser/device.js";
import { analogLine, digitalLine } from "./line/device.js";
import { maqueen } from "./maqueen/device.js";
import { PIN_DRIVERS } from "./motor/device.js";
import { digitalOutput, pwmOutput, servoOutput } from "./output/device.js";
import { isOwnDevice, ownDeviceSchema, type OwnDevice } from "./own-device.js";
import { pingGapMs, sonar } from "./sonar/device.js";
import { statusLed } from "./status-led/device.js";

/** The kinds that the config's `devices` can name as a `type`. */
const KINDS = {
  sonar,
  vl53l0x,
  mpu6050,
  lsm6dso,
  "digital-input": digitalInput,
  "analog-input": analogInput,
  "digital-line": digitalLine,
  "analog-line": analogLine,
  "digital-output": digitalOutput,
  "pwm-output": pwmOutput,
  "servo-output": servoOutput,
  buzzer,
};

const MOTOR_DRIVERS = { ...PIN_DRIVERS, maqueen };
const INPUTS = { digital: digitalInput, analog: analogInput };
const OUTPUTS = { digital: digitalOutput, pwm: pwmOutput, servo: servoOutput };

type Kinds = Readonly<Record<string, DeviceKind>>;

function configsOf<All extends Kinds>(kinds: All) {
  const configs = Object.entries(kinds).map(([name, { config }]) => [name, config]);
  return Object.fromEntries(configs) as { [Name in keyof All]: All[Name]["config"] };
}

const motor = variants("driver", configsOf(MOTOR_DRIVERS));
const listedDevice = variants("type", configsOf(KINDS));
const uncalled = rule<never>("a call to your device, such as eye({ ... })", () => false);
const device = chosen(
  `a device, such as { type: "sonar", ... }`,
  (given): typeof listedDevice | Schema<OwnDevice> => {
    if (isOwnDevice(given)) return ownDeviceSchema(given);
    return typeof (isRecord(given) ? given.type : given) === "function" ? uncalled : listedDevice;
  },
);

/** The keys of a config that say what is wired to the board. */
export const WIRING = {
  motors: object({ left: motor, right: motor }),
  sonars: optional(named(object(sonar.config)), {}),
  pingGapMs,
  inputs: optional(named(variants("type", configsOf(INPUTS))), {}),
  outputs: optional(named(variants("type", configsOf(OUTPUTS))), {}),
  /** Any kind of device, by name. `sonars`, `inputs` and `outputs` are short forms of this. */
  devices: optional(named(device), {}),
  /** The start and stop button. By default it connects the pin to ground. */
  button: optional(object(button.config)),
  statusLed: optional(pinField),
};

export interface Device extends Fitted<Record<string, unknown>> {
  readonly kind: DeviceKind;
  /** Where it is in the config: `["sonars", "front"]`. */
  readonly path: readonly string[];
}

export interface Wired {
  readonly config: Checked<typeof WIRING> & { readonly tickMs: number; readonly body: Body };
  readonly board: Board;
}

/** A robot's devices: the wheels, left and right, and then the rest in the order of their channels. */
export function devicesOf({ config: wiring, board }: Wired): Device[] {
  const devices: Device[] = [];
  const fellowsByKind = new Map<DeviceKind, Device[]>();
  function add(
    path: string[],
    kind: DeviceKind,
    config: object,
    name = path.at(-1) ?? kind.noun,
  ): void {
    const fellows = fellowsByKind.get(kind) ?? [];
    const { pingGapMs, tickMs } = wiring;
    const device = {
      name,
      path,
      kind,
      config: { ...config },
      board,
      fellows,
      pingGapMs,
      tickMs,
    };
    fellowsByKind.set(kind, fellows);
    fellows.push(device);
    devices.push(device);
  }
  function addAll<Config extends object>(
    key: string,
    all: Record<string, Config>,
    kindOf: (config: Config) => DeviceKind,
  ): void {
    for (const [name, config] of Object.entries(all)) add([key, name], kindOf(config), config);
  }

  addAll("motors", wiring.motors, ({ driver }) => MOTOR_DRIVERS[driver]);
  addAll("sonars", wiring.sonars, () => sonar);
  addAll("inputs", wiring.inputs, ({ type }) => INPUTS[type]);
  addAll("outputs", wiring.outputs, ({ type }) => OUTPUTS[type]);
  addAll("devices", wiring.devices, ({ type }) => (typeof type === "string" ? KINDS[type] : type));
  if (wiring.motors.left.encoder)
    add(["motors"], encoders, { ...wiring.motors, ...wiring.body }, "encoders");
  if (wiring.button) add(["button"], button, wiring.button);
  if (wiring.statusLed) add([], statusLed, { statusLed: wiring.statusLed });
  return devices;
}

export function channelsOf(device: Device): readonly Channel[] {
  // Ages grow a tick at a time, so with a shorter limit even a fresh reading would be dead.
  const leastMs = Math.ceil(1.5 * device.tickMs);
  return (device.kind.channels?.(device) ?? []).map((channel) =>
    channel.direction === "in" && channel.stale && channel.stale.afterMs < leastMs
      ? { ...channel, stale: { ...channel.stale, afterMs: leastMs } }
      : channel,
  );
}

export function adviceOn(device: Device): Advice {
  return device.kind.advice?.(device) ?? {};
}

/** Such as `sonar front`, but not `gyro gyro`. */
export function titleOf({ kind: { noun } }: Device, name: string): string {
  return name === noun ? noun : `${noun} ${name}`;
}
