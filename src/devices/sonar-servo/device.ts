/** The servo that a sonar may sit on. The sonar's own kind brings these parts in. */

import { flag, object, optional, whole, type Checked } from "../../base/schema.js";
import type { Channel } from "../../compiler/channels.js";
import { once, ownModule } from "../code.js";
import {
  pinField,
  type BoardTools,
  type Examination,
  type Fitted,
  type PinNeed,
} from "../device.js";
import type { WiredServo } from "./machine-code.js";
import { paceOf, REACH_DEGREES } from "./pace.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/sonar-servo/board");

const SERVO = {
  pin: pinField,
  /** For a servo that a longer pulse turns to the right, as when its shaft points down. */
  invert: optional(flag, false),
  /** Degrees to the left that make an aim of 0 straight ahead. */
  trim: optional(whole(-10, 10, "degrees"), 0),
  /** The default leaves an SG90 time to spare. */
  msPerDegree: optional(whole(1, 20, "ms"), 3),
};

export const servoField = optional(object(SERVO));

/** 1.5 ms. */
const MIDDLE_PULSE = 150;
const TEST_DEGREES = 60;

export function servoOf(sonar: Fitted<{ servo?: Checked<typeof SERVO> }>): WiredServo | undefined {
  const { name, config, fellows, pingGapMs, tickMs } = sonar;
  if (!config.servo) return undefined;
  const { pin, invert, trim, msPerDegree } = config.servo;
  const sign = invert ? -1 : 1;
  const pace = paceOf(msPerDegree, Math.max(fellows.length * pingGapMs, tickMs));
  return { name, pin, sign, centre: MIDDLE_PULSE + sign * trim, pace };
}

export function servoNeed({ name }: WiredServo): PinNeed {
  return { key: "servo.pin", job: "servo-output", goesTo: `sonar ${name}'s servo, signal` };
}

export function servoChannels({ name }: WiredServo): Channel[] {
  const aim = `${name}.aim`;
  return [
    { direction: "in", name: `${name}.ready`, type: "bool", min: 0, max: 1, awaits: aim },
    { direction: "out", name: aim, type: "int", min: -REACH_DEGREES, max: REACH_DEGREES, safe: 0 },
  ];
}

/** `inbox` is for the sonar to write to. */
export function servoCode(servo: WiredServo, { pin, readings, placeOf }: BoardTools) {
  const { name, centre, sign, pace } = servo;
  const turret = once<BoardSide.Turret>(code.createTurret(pace), `${name}'s servo`);
  return {
    inbox: code.inboxOf(turret),
    sense: code.passOn(turret, readings, placeOf(name), placeOf(`${name}.ready`)),
    outputs: [code.aimer(turret, pin(servo.pin), centre, sign)],
  };
}

export const SERVO_NOTE =
  "Give a servo 5 V from the battery's side, as it can draw enough to reset the board. Fit the sonar to it once the firmware has centred it.";

export async function examineServo(
  { name, pin }: WiredServo,
  { tryOut }: Examination,
): Promise<string[]> {
  const what = `Turning sonar ${name} to the robot's left, and back.`;
  if (await tryOut(what, `${name}.aim`, TEST_DEGREES)) return [];
  return [
    `Sonar ${name} does not turn to the left. If it turns to the right, change its \`servo.invert\`, then flash. If it stays still, check the servo's 5 V and ground, and its signal on ${pin}.`,
  ];
}
