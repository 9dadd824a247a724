import { esp32 } from "../../boards/esp32.js";
import { esp8266 } from "../../boards/esp8266.js";
import { jolt } from "../../boards/jolt.js";
import type { ListedBoard } from "../../boards/listed.js";
import { mdbt42q } from "../../boards/mdbt42q.js";
import { microbit2 } from "../../boards/microbit2.js";
import { original } from "../../boards/original.js";
import { pico } from "../../boards/pico.js";
import { pico2 } from "../../boards/pico2.js";
import { pixl } from "../../boards/pixl.js";
import { puck } from "../../boards/puck.js";
import { rp2040 } from "../../boards/rp2040.js";
import { wifi } from "../../boards/wifi.js";
import { UserError } from "../base/errors.js";
import {
  list,
  named,
  object,
  objectOr,
  oneOf,
  optional,
  text,
  whole,
  type Checked,
} from "../base/schema.js";
import { didYouMean, printable } from "../base/words.js";

// prettier-ignore
export const BOARDS: readonly ListedBoard[] = [
  pico, wifi, original, pixl, mdbt42q, puck, jolt, microbit2, rp2040, pico2, esp32, esp8266,
];

const BOARD_IDS = BOARDS.map(({ id }) => id);

/** The board of the robot that commands assume where there is no config. */
export const DEFAULT_BOARD = rp2040;

const pinList = text('pin names with spaces between, such as "D2 D3"', /^\s*([A-Z]\d\d?\b\s*)*$/);
const somePins = optional(pinList);
const boardId = oneOf(...BOARD_IDS);

/** A board that Espalier does not list: the nearest one that it does, and what differs. */
const DESCRIPTION = {
  like: boardId,
  name: text("the board's name", /^\P{Cc}+$/u),
  espruinoIds: optional(list(text("a name that process.env.BOARD gives", /^[\w.-]+$/))),
  variables: optional(whole(500, 1_000_000)),
  storageBytes: optional(whole(4096, 2 ** 31 - 1, "bytes")),
  baud: optional(whole(1200, 3_000_000)),
  pins: optional(
    object({
      all: pinList,
      pwm: somePins,
      timers: optional(named(list(pinList))),
      analog: somePins,
      fiveVolt: somePins,
      console: somePins,
      inputOnly: somePins,
      noWatch: somePins,
      motorDriver: somePins,
      fitted: optional(named(text("a few words", /^\P{Cc}+$/u))),
    }),
  ),
};

export const boardChoice = objectOr(object(DESCRIPTION), boardId);

export function findBoard(wanted: string | Checked<typeof DESCRIPTION>): ListedBoard {
  if (typeof wanted !== "string") {
    const { like, ...differences } = wanted;
    const model = findBoard(like);
    const { espruinoIds = model.espruinoIds } = differences;
    const isSameBuild = espruinoIds.some((id) => model.espruinoIds.includes(id));
    const quirks = isSameBuild ? model.quirks : undefined;
    const isSameChip = espruinoIds.every((id) => model.espruinoIds.includes(id));
    const registers = isSameChip ? model.registers : undefined;
    return { ...model, notes: [], emulated: false, quirks, registers, ...differences };
  }
  const board = BOARDS.find(({ id }) => id === wanted);
  if (board) return board;
  const hint = didYouMean(wanted, BOARD_IDS) ?? `The boards are ${BOARD_IDS.join(", ")}.`;
  throw new UserError(`There is no board \`${printable(wanted)}\`. ${hint}`);
}
