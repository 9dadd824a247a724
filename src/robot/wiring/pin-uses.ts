import type { PinJob } from "../../chips/pin-fault.js";
import type { ResolvedConfig, ResolvedMotor } from "../defaults.js";

/** `servo` is PWM at 50 Hz; `watch` is an input whose edges are timed. */
export type PinNeed = "output" | "pwm" | "servo" | "motor-driver" | "input" | "watch" | "analog";

export interface PinUse {
  /** The config's key, such as `motors.left.in1`. */
  readonly key: string;
  readonly pin: string;
  readonly need: PinNeed;
  readonly job: PinJob;
  /** For a button or a digital input. */
  readonly pull?: "up" | "down" | "none";
  /** For a digital output: whether the config inverts it. */
  readonly invert?: boolean;
  /** What the wire goes to. */
  readonly goesTo: string;
}

function motorUses(side: string, motor: ResolvedMotor): PinUse[] {
  const use = (field: string, pin: string, need: PinNeed, terminal: string): PinUse => ({
    key: `motors.${side}.${field}`,
    pin,
    need,
    job: need !== "output" ? "motor" : field === "direction" ? "motor-direction" : "motor-input",
    goesTo: `${side} ${terminal}`,
  });
  switch (motor.driver) {
    case "two-input":
      return [
        use("in1", motor.in1, "pwm", "motor's driver, IN1"),
        use("in2", motor.in2, "pwm", "motor's driver, IN2"),
      ];
    case "three-pin":
      return [
        use("in1", motor.in1, "output", "motor's driver, IN1"),
        use("in2", motor.in2, "output", "motor's driver, IN2"),
        use("pwm", motor.pwm, "pwm", "motor's driver, EN or PWM"),
      ];
    case "direction-pwm":
      return [
        use("direction", motor.direction, "output", "motor's driver, DIR"),
        use("pwm", motor.pwm, "pwm", "motor's driver, PWM"),
      ];
    case "servo":
      return [use("pin", motor.pin, "servo", "wheel's servo, signal")];
    case "jolt":
      return [
        use("in1", motor.in1, "motor-driver", "motor, one lead"),
        use("in2", motor.in2, "motor-driver", "motor, the other lead"),
      ];
  }
}

/** Every pin that a config names, and what it must be able to do. */
export function pinUses(config: ResolvedConfig): PinUse[] {
  const uses = Object.entries(config.motors).flatMap(([side, motor]) => motorUses(side, motor));
  const add = (
    key: string,
    pin: string,
    need: PinNeed,
    job: PinJob,
    goesTo: string,
    more: Pick<PinUse, "pull" | "invert"> = {},
  ) => uses.push({ key, pin, need, job, goesTo, ...more });
  for (const [name, { trigger, echo }] of Object.entries(config.sonars)) {
    add(`sonars.${name}.trigger`, trigger, "output", "trigger", `sonar ${name}, TRIG`);
    add(`sonars.${name}.echo`, echo, "watch", "echo", `sonar ${name}, ECHO`);
  }
  for (const [name, input] of Object.entries(config.inputs)) {
    const { pin, type } = input;
    const pull = input.type === "digital" ? input.pull : undefined;
    const need = type === "analog" ? type : "input";
    add(`inputs.${name}.pin`, pin, need, `${type}-input`, `${type} input ${name}`, { pull });
  }
  for (const [name, output] of Object.entries(config.outputs)) {
    const { pin, type } = output;
    const invert = output.type === "digital" && output.invert;
    const need = type === "digital" ? "output" : type;
    add(`outputs.${name}.pin`, pin, need, `${type}-output`, `${type} output ${name}`, { invert });
  }
  const { button, statusLed } = config;
  if (button) {
    const pull = button.pressed === "high" ? "down" : "up";
    add("button.pin", button.pin, "watch", "button", "start and stop button", { pull });
  }
  if (statusLed) add("statusLed", statusLed, "output", "status-led", "status LED");
  return uses;
}
