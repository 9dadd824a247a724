import { flag, oneOf, optional, whole } from "../../base/schema.js";
import { takesFiveVolts, type Board } from "../../chips/board.js";
import { chipOf } from "../../chips/chips.js";
import { mounting, mountOn } from "../../world/body.js";
import { ownModule } from "../code.js";
import { deviceKind, pinField, PULL_MODES, watchInterrupts } from "../device.js";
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

/** An HC-SR04. */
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
    at: mounting,
  },

  needs: ({ name, config, board }) => [
    { key: "trigger", job: "trigger", goesTo: `sonar ${name}, TRIG` },
    {
      key: "echo",
      job: "echo",
      goesTo: `sonar ${name}, ECHO`,
      remark: takesFiveVolts(board, config.echo)
        ? undefined
        : "through a divider, unless the sonar runs on 3.3 V",
    },
  ],

  channels({ name, config, fellows, pingGapMs, tickMs }) {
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
    ];
  },

  code({ board, fellows, pingGapMs }, { pin, readings, placeOf }) {
    const pings = fellows.map(({ name, config: { trigger, echo, echoVolts, maxMm } }) => {
      return code.sonar(
        readings,
        placeOf(name),
        pin(trigger),
        pin(echo),
        echoModeOn(board, echoVolts),
        maxMm,
        watchInterrupts(board),
      );
    });
    return { start: code.pingInTurn(pings, pingGapMs) };
  },

  machineCode({ name, board, fellows, pingGapMs }, tools) {
    // They take turns, so the first brings the code for all.
    if (name !== fellows[0].name) return {};
    const wired = fellows.map(({ name, config }) => ({
      ...config,
      name,
      echoMode: echoModeOn(board, config.echoVolts),
    }));
    return sonarsInMachineCode(tools, wired, pingGapMs);
  },

  model({ name, config, fellows, pingGapMs }, habitat) {
    const turn = fellows.findIndex((fellow) => fellow.name === name);
    const { listen, ...model } = sonarModel(
      mountOn(habitat.chassis.body, config.at),
      config.maxMm,
      habitat,
    );
    return {
      ...model,
      timer: { firstMs: (turn + 1) * pingGapMs, everyMs: fellows.length * pingGapMs, run: listen },
      warmUpMs: (fellows.length + 1) * pingGapMs,
    };
  },

  advice({ name, config: { trigger, echo, echoVolts }, board }) {
    const ifSilent = `Check its 5 V and ground, its trigger on ${trigger} and its echo on ${echo}.`;
    const power = "An HC-SR04 takes 5 V on VCC, and ground on GND.";
    if (takesFiveVolts(board, echo)) return { ifSilent, notes: [power] };
    const undivided = `Sonar \`${name}\` sends a 5 V echo to ${echo}, which takes only 3.3 V. Fit a divider (see \`espalier wiring\`) or a 3.3 V sonar, then give it \`echoVolts: 3.3\`.`;
    return {
      ifSilent,
      notes: [
        power,
        "A divider is 1 kilohm from ECHO to the pin, and 2 kilohms from the pin to ground.",
      ],
      warnings: echoVolts === 5 ? [undivided] : [],
    };
  },
});
