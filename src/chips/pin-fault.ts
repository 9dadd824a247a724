/** What a config has a pin do. `motor` is a pin whose PWM turns a wheel. */
export type PinJob =
  | "motor"
  | "motor-input"
  | "motor-direction"
  | "trigger"
  | "echo"
  | "encoder"
  | "button"
  | "digital-input"
  | "analog-input"
  | "digital-output"
  | "pwm-output"
  | "servo-output"
  | "buzzer"
  | "status-led"
  | "i2c";

/** Something that a chip, or a build of Espruino, gets wrong on some pins. */
export interface PinFault {
  /** Names with spaces between them. By default, every pin. */
  readonly pins?: string;
  /** If given, the fault shows only where one of these pulls is asked for. */
  readonly pulls?: readonly ("up" | "down" | "none")[];
  /** The jobs that cannot work there, or are unsafe. */
  readonly refuses?: readonly PinJob[];
  /** The jobs that may work. */
  readonly warns?: readonly PinJob[];
  /** It ends the sentence "`key` is D2, which ...". */
  readonly reason: string;
  /** A way out, other than another pin. */
  readonly cure?: string;
}
