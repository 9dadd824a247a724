import { esp32 } from "../../boards/esp32.js";
import { esp8266 } from "../../boards/esp8266.js";
import { jolt } from "../../boards/jolt.js";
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
import { didYouMean, printable } from "../base/words.js";
import type { Board, BoardDescription, PinList } from "../chips/board.js";

// prettier-ignore
export const BOARDS: readonly Board[] = [
  pico, wifi, original, pixl, mdbt42q, puck, jolt, microbit2, rp2040, pico2, esp32, esp8266,
];

export const BOARD_IDS = BOARDS.map(({ id }) => id);

/** The board of the robot that commands assume where there is no config. */
export const DEFAULT_BOARD = rp2040;

export function findBoard(wanted: string | BoardDescription): Board {
  if (typeof wanted !== "string") {
    const { like, ...differences } = wanted;
    const model = findBoard(like);
    const { espruinoIds = model.espruinoIds } = differences;
    const isSameBuild = espruinoIds.some((id) => model.espruinoIds.includes(id));
    const quirks = isSameBuild ? model.quirks : undefined;
    return { ...model, notes: [], emulated: false, quirks, ...differences };
  }
  const board = BOARDS.find(({ id }) => id === wanted);
  if (board) return board;
  const hint = didYouMean(wanted, BOARD_IDS) ?? `The boards are ${BOARD_IDS.join(", ")}.`;
  throw new UserError(`There is no board \`${printable(wanted)}\`. ${hint}`);
}

/** Whether the runtime leaves this board room for only the smallest of trees. */
export function isCramped({ variables }: Board): boolean {
  return variables < 2000;
}

export function pinsIn(list: PinList | undefined): string[] {
  return list?.match(/\S+/g) ?? [];
}
