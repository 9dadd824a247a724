/** What the status LED shows. */
export const enum Signal {
  Stopped,
  Running,
  DeadSensor,
  Fault,
}

/** The only way from the runtime to hardware, the clock included. */
export interface IRobot {
  /** The clock, in milliseconds. It may start anywhere, wrap at 32 bits, and jump. */
  now(): number;
  /**
   * Hands over the array that sensors write to, once, at boot. Each channel has a place, in the
   * order of `sonars`, `inputs` and `devices`. One that can go stale, as a sonar's can, has a second
   * for its age in ms, which the sensor sets to 0 when it answers.
   */
  attach(readings: Int32Array): void;
  /** Samples the inputs that have to be polled. It runs before every tick and must not wait. */
  sense?(): void;
  /** Sets the wheel speeds, each from -100 to 100. It is called only when they change. */
  drive(left: number, right: number): void;
  /** Sets a named output, counted in the config's order. It is called only on a change. */
  output?(index: number, value: number): void;
  /** Stops the wheels and gives every output its safe value. */
  stop(): void;
  /** Shows the robot's state to someone with no cable. */
  show?(signal: Signal): void;
}

/** What a project adds to `IRobot`. Its `stop` runs whenever the wheels are stopped for cause. */
export type RobotExtension<Robot extends IRobot = IRobot> = Omit<Robot, keyof IRobot> & {
  stop?(): void;
};

/** The robot as leaves see it: the project's additions and the clock, but not the motors. */
export type LeafRobot<Robot extends IRobot = IRobot> = Omit<Robot, Exclude<keyof IRobot, "now">>;
