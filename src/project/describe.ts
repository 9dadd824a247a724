import type { Board } from "./board.js";
import { BOARDS } from "./boards.js";
import { pinUses, type PinUse } from "./pin-uses.js";
import type { Project } from "./project.js";
import { takesFiveVolts } from "./wiring-check.js";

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
    board.emulated ? "its own firmware, emulated" : "a fake Espruino",
  ]);
  return [
    ...columns([["Id", "Board", "Trees run as", "Link", "Tested on"], ...rows]),
    "",
    "None has been tried as a physical board. To use another, describe it in the config:",
    '  board: { like: "esp32", name: "My board", pins: { all: "D2 D4 D5" } }',
  ].join("\n");
}

/** What to connect to what. */
export function describeWiring(project: Project): string {
  const { board, config } = project;
  const rows = pinUses(config).map((use) => [use.pin, use.goesTo, remarkOn(use, project)]);
  return [
    `Wiring for the ${board.name}`,
    "",
    ...columns(rows).map((line) => `  ${line}`),
    "",
    ...[...generalAdvice(project), ...board.notes].map((note) => `- ${note}`),
  ].join("\n");
}

function remarkOn({ key, pin }: PinUse, { board, config }: Project): string {
  const fitted = board.pins.fitted?.[pin];
  if (fitted) return `on the board: ${fitted}`;
  if (key === "statusLed") return "through 330 ohms, to ground";
  if (key === "button.pin") {
    return `its other side to ${config.button?.pressed === "high" ? "3.3 V" : "ground"}`;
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
  ];
  return advice.filter(([applies]) => applies).map(([, text]) => text);
}
