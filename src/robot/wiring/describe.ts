import { listOf } from "../../base/words.js";
import { chipOf } from "../../chips/chips.js";
import type { Board } from "../../chips/board.js";
import { BOARDS } from "../boards.js";
import { isInverted } from "./pin-objections.js";
import { pinUses, type PinUse } from "./pin-uses.js";
import type { Project } from "../project.js";
import { takesFiveVolts } from "./check.js";

function columns(rows: string[][]): string[] {
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  return rows.map((row) =>
    row
      .map((cell, i) => cell.padEnd(widths[i]))
      .join("  ")
      .trimEnd(),
  );
}

export function describeBoards(): string {
  const rows = BOARDS.map((board) => [
    board.id,
    board.name,
    board.thumb ? "Thumb" : "JavaScript",
    board.usb ? "USB" : `${board.baud} baud`,
    board.emulated ? `${board.emulated}, emulated` : "a fake Espruino",
  ]);
  const unreleased = BOARDS.filter((board) => chipOf(board).unreleased).map(({ id }) => id);
  return [
    ...columns([["Id", "Board", "Trees run as", "Link", "Tested on"], ...rows]),
    "",
    `No release of Espruino runs on ${listOf(unreleased)}: it must be built from source.`,
    "None has been tried as a physical board. To use another, describe it in the config:",
    '  board: { like: "esp32", name: "My board", pins: { all: "D2 D4 D5" } }',
  ].join("\n");
}

/** What to say of a board for which there is no Espruino to download. */
export function unreleasedNotes(board: Board): string[] {
  return chipOf(board).unreleased
    ? [
        `No release of Espruino, up to 2v29, runs on the ${board.name}. You must build it from Espruino's source.`,
      ]
    : [];
}

/** What to connect to what. */
export function describeWiring(project: Project): string {
  const { board, config } = project;
  const rows = pinUses(config).map((use) => [use.pin, use.goesTo, remarkOn(use, project)]);
  const notes = [
    ...generalAdvice(project),
    ...board.notes,
    ...(chipOf(board).notes ?? []),
    ...unreleasedNotes(board),
  ];
  return [
    `Wiring for the ${board.name}`,
    "",
    ...columns(rows).map((line) => `  ${line}`),
    "",
    ...notes.map((note) => `- ${note}`),
  ].join("\n");
}

function remarkOn({ key, pin }: PinUse, { board, config }: Project): string {
  const fitted = board.pins.fitted?.[pin];
  const inversion = isInverted(board, pin) ? " (Espruino inverts this pin)" : "";
  if (fitted) return `on the board: ${fitted}${inversion}`;
  if (key === "statusLed") return "through 330 ohms, to ground";
  if (key === "button.pin") {
    const goesHigh = (config.button?.pressed === "high") !== isInverted(board, pin);
    return `its other side to ${goesHigh ? "3.3 V" : "ground"}`;
  }
  return needsDivider(board, config, pin)
    ? "through a divider, unless the sonar runs on 3.3 V"
    : "";
}

function needsDivider(board: Board, { sonars }: Project["config"], pin: string): boolean {
  return Object.values(sonars).some(({ echo }) => echo === pin) && !takesFiveVolts(board, pin);
}

function generalAdvice({ board, config }: Project): string[] {
  const drivers = [config.motors.left.driver, config.motors.right.driver];
  const echoes = Object.values(config.sonars).map(({ echo }) => echo);
  const hasBridge = drivers.some((driver) => driver !== "servo" && driver !== "jolt");
  const advice: [applies: boolean, text: string][] = [
    [
      !drivers.includes("jolt"),
      "Power the motors from the battery, not from the board, and join all the grounds.",
    ],
    [
      hasBridge,
      "Put 10 kilohms from each driver input to ground, so that a reset stops the motors.",
    ],
    [hasBridge, "If the driver has a pin called STBY, SLP or nSLEEP, tie it to 3.3 V."],
    [echoes.length > 0, "An HC-SR04 takes 5 V on VCC, and ground on GND."],
    [
      echoes.some((echo) => needsDivider(board, config, echo)),
      "A divider is 1 kilohm from ECHO to the pin, and 2 kilohms from the pin to ground.",
    ],
    [
      Boolean(chipOf(board).consoleNeedsAdapterAtBoot && board.pins.console),
      "The serial console exists only if its adapter is connected, and powered, when the board starts.",
    ],
  ];
  return advice.filter(([applies]) => applies).map(([, text]) => text);
}
