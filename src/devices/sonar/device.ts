import { flag, oneOf, optional, whole } from "../../base/schema.js";
import { takesFiveVolts, type Board } from "../../chips/board.js";
import { chipOf } from "../../chips/chips.js";
import { mounting, mountOn } from "../../world/body.js";
import { ownModule } from "../code.js";
import { deviceKind, pinField, PULL_MODES, watchInterrupts } from "../device.js";
import * as servos from "../sonar-servo/device.js";
import { noteAnswer, servoInMachineCode } from "../sonar-servo/machine-code.js";
import { servoModel } from "../sonar-servo/model.js";
import { sonarsInMachineCode } from "./machine-code.js";
import { sonarModel } from "./model.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/sonar/board");

/** How long past its turn a sonar may stay silent, unless a tick is longer. */
const GRACE_MS = 250;

/** The time from one ping to the next sonar's. An echo lasts up to 38 ms. */
export const pingGapMs = optional(whole(40, 1000, "ms"), 60);

/** A pull-down keeps a loose wire quiet, but a pin stands 5 V only with its pulls off. */
function echoModeOn(board: Board, echoVolts: number): string {
  return PULL_MODES[echoVolts === 5 || chipOf(board).lacksPullDowns ? "none" : "down"];
}

/** An HC-SR04, which may sit on a servo. */
export const sonar = deviceKind({
  noun: "sonar",
  most: 4,
  variables: 85,
  config: {
    trigger: pinField,
    echo: pinField,
    /** The reading when nothing is in range. */
    maxMm: optional(whole(50, 6000, "mm"), 4000),
    /** 3.3 if the echo comes through a divider, or from a sonar that runs on 3.3 V. */
    echoVolts: optional(oneOf(5, 3.3), 5),
    /** Let the motors run while this sonar is dead. */
    optional: optional(flag, false),
    servo: servos.servoField,
    at: mounting,
  },

  needs(device) {
    const { name, config, board } = device;
    const servo = servos.servoOf(device);
    const remark = takesFiveVolts(board, config.echo)
      ? undefined
      : "through a divider, unless the sonar runs on 3.3 V";
    return [
      { key: "trigger", job: "trigger", goesTo: `sonar ${name}, TRIG` },
      { key: "echo", job: "echo", goesTo: `sonar ${name}, ECHO`, remark },
      ...(servo ? [servos.servoNeed(servo)] : []),
    ];
  },

  channels(device) {
    const { name, config, fellows, pingGapMs, tickMs } = device;
    const servo = servos.servoOf(device);
    const afterMs = fellows.length * pingGapMs + Math.max(GRACE_MS, tickMs);
    const stale = { afterMs, holdsMotors: !config.optional };
    return [
      {
        direction: "in",
        name,
        type: "int",
        unit: "mm",
        min: 0,
        max: config.maxMm,
        ranging: true,
        stale,
      },
      ...(servo ? servos.servoChannels(servo) : []),
    ];
  },

  code(device, tools) {
    const { board, fellows, pingGapMs } = device;
    const { pin, readings, placeOf } = tools;
    const servoCodeOf = (fellow: typeof device) => {
      const servo = servos.servoOf(fellow);
      return servo && servos.servoCode(servo, tools);
    };
    const pings = fellows.map((fellow) => {
      const { trigger, echo, echoVolts, maxMm } = fellow.config;
      const inbox = servoCodeOf(fellow)?.inbox;
      return code.sonar(
        inbox ?? readings,
        inbox ? 0 : placeOf(fellow.name),
        pin(trigger),
        pin(echo),
        echoModeOn(board, echoVolts),
        maxMm,
        watchInterrupts(board),
      );
    });
    const { sense, outputs } = servoCodeOf(device) ?? {};
    return { start: code.pingInTurn(pings, pingGapMs), sense, outputs };
  },

  machineCode(device, tools) {
    const { name, board, fellows, pingGapMs } = device;
    const ownServo = servos.servoOf(device);
    const aiming = ownServo ? servoInMachineCode(tools, ownServo) : {};
    // They take turns, so the first brings the code for all.
    if (name !== fellows[0].name) return aiming;
    const wired = fellows.map((fellow) => {
      const servo = servos.servoOf(fellow);
      return {
        ...fellow.config,
        name: fellow.name,
        echoMode: echoModeOn(board, fellow.config.echoVolts),
        onAnswer: servo && noteAnswer(tools, servo),
      };
    });
    const { start, sense } = sonarsInMachineCode(tools, wired, pingGapMs);
    return { ...aiming, start: [start, aiming.start], sense: [sense, aiming.sense] };
  },

  model(device, habitat) {
    const { name, config, fellows, pingGapMs } = device;
    const turn = fellows.findIndex((fellow) => fellow.name === name);
    const wired = servos.servoOf(device);
    const servo = wired && servoModel(wired.pace, habitat.now);
    const mount = mountOn(habitat.chassis.body, config.at);
    const { listen, ...rest } = sonarModel(mount, config.maxMm, habitat, servo?.turn);
    const model = {
      ...rest,
      timer: { firstMs: (turn + 1) * pingGapMs, everyMs: fellows.length * pingGapMs, run: listen },
      warmUpMs: (fellows.length + 1) * pingGapMs,
    };
    return servo?.carrying(name, model) ?? model;
  },

  async examine(device, doctor) {
    const servo = servos.servoOf(device);
    return servo ? servos.examineServo(servo, doctor) : [];
  },

  advice({ name, config, board }) {
    const { trigger, echo, echoVolts } = config;
    const needsDivider = !takesFiveVolts(board, echo);
    const divider =
      "A divider is 1 kilohm from ECHO to the pin, and 2 kilohms from the pin to ground.";
    const undivided = `Sonar \`${name}\` sends a 5 V echo to ${echo}, which takes only 3.3 V. Fit a divider (see \`espalier wiring\`) or a 3.3 V sonar, then give it \`echoVolts: 3.3\`.`;
    return {
      ifSilent: `Check its 5 V and ground, its trigger on ${trigger} and its echo on ${echo}.`,
      notes: [
        "An HC-SR04 takes 5 V on VCC, and ground on GND.",
        ...(needsDivider ? [divider] : []),
        ...(config.servo ? [servos.SERVO_NOTE] : []),
      ],
      warnings: needsDivider && echoVolts === 5 ? [undivided] : [],
    };
  },
});
