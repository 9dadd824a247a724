import { listOf } from "../../base/words.js";
import { isInverted, type Board } from "../../chips/board.js";
import { chipOf } from "../../chips/chips.js";
import { adviceOn, devicesOf } from "../../devices/devices.js";
import { BOARDS } from "../boards.js";
import { KITS } from "../kits.js";
import { projectOf, type Project } from "../project.js";
import { pinUses, pinUsesOf, type PinUse } from "./pin-uses.js";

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

export interface Wiring {
  readonly title: string;
  readonly rows: [pin: string, goesTo: string, remark: string][];
  readonly notes: readonly string[];
}

export function describeWiring(project: Project): string {
  const { title, rows, notes } = wiringOf(project);
  const lines = columns(rows).map((line) => `  ${line}`);
  return [title, "", ...lines, "", ...notes.map((note) => `- ${note}`)].join("\n");
}

/** What to connect to what. */
export function wiringOf(project: Project): Wiring {
  const { board, config } = project;
  const kit = config.kit && KITS[config.kit];
  const ready = kit?.isReadyWired
    ? pinUses(projectOf(project.files, { kit: config.kit }, project.root, ""))
    : [];
  const isReady = (use: PinUse) => ready.some(({ key, pin }) => key === use.key && pin === use.pin);
  const toWire = devicesOf(project).filter((device) => !pinUsesOf(device).every(isReady));
  const rows: Wiring["rows"] = pinUses(project).map((use) => [
    use.pin,
    use.goesTo,
    isReady(use) ? "part of the kit" : remarkOn(use, board),
  ]);
  const notes = [
    ...new Set(toWire.flatMap((device) => adviceOn(device).notes ?? [])),
    ...(toWire.length > 0
      ? [...consoleNotes(board), ...board.notes, ...(chipOf(board).notes ?? [])]
      : ["Put it together as its makers say. Nothing else needs wiring."]),
    ...unreleasedNotes(board),
  ];
  return { title: `Wiring for the ${(kit ?? board).name}`, rows, notes };
}

function remarkOn({ pin, remark = "" }: PinUse, board: Board): string {
  const fitted = board.pins.fitted?.[pin];
  const inversion = isInverted(board, pin) ? " (Espruino inverts this pin)" : "";
  return fitted ? `on the board: ${fitted}${inversion}` : remark;
}

function consoleNotes(board: Board): string[] {
  return chipOf(board).consoleNeedsAdapterAtBoot && board.pins.console
    ? [
        "The serial console exists only if its adapter is connected, and powered, when the board starts.",
      ]
    : [];
}
