import type { ResolvedConfig, ResolvedMotor } from "./defaults.js";

/** `servo` is PWM at 50 Hz; `watch` is an input whose edges are timed. */
export type PinNeed = "output" | "pwm" | "servo" | "motor-driver" | "input" | "watch" | "analog";

export interface PinUse {
  /** The config's key, such as `motors.left.in1`. */
  readonly key: string;
  readonly pin: string;
  readonly need: PinNeed;
  /** What the wire goes to. */
  readonly goesTo: string;
}

function motorUses(side: string, motor: ResolvedMotor): PinUse[] {
  const use = (field: string, pin: string, need: PinNeed, terminal: string): PinUse => ({
    key: `motors.${side}.${field}`,
    pin,
    need,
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
  const add = (key: string, pin: string, need: PinNeed, goesTo: string) =>
    uses.push({ key, pin, need, goesTo });
  for (const [name, { trigger, echo }] of Object.entries(config.sonars)) {
    add(`sonars.${name}.trigger`, trigger, "output", `sonar ${name}, TRIG`);
    add(`sonars.${name}.echo`, echo, "watch", `sonar ${name}, ECHO`);
  }
  for (const [name, { pin, type }] of Object.entries(config.inputs)) {
    add(`inputs.${name}.pin`, pin, type === "analog" ? type : "input", `${type} input ${name}`);
  }
  for (const [name, { pin, type }] of Object.entries(config.outputs)) {
    add(`outputs.${name}.pin`, pin, type === "digital" ? "output" : type, `${type} output ${name}`);
  }
  if (config.button) add("button.pin", config.button.pin, "watch", "start and stop button");
  if (config.statusLed) add("statusLed", config.statusLed, "output", "status LED");
  return uses;
}
