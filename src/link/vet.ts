import { UserError } from "../base/errors.js";
import type { Board } from "../chips/board.js";
import { BOARDS } from "../robot/boards.js";
import type { Identity } from "./console.js";

/** The oldest Espruino whose console clears a line without Ctrl-C. */
export const LEAST_VERSION = { major: 2, minor: 25 };

/** Refuses a board of another kind than the project's, or with too old an Espruino. */
export function vetBoard(board: Board, { board: found, version }: Identity): void {
  if (!board.espruinoIds.includes(found)) {
    const known = BOARDS.find(({ espruinoIds }) => espruinoIds.includes(found));
    const cure = known ? `set \`board: "${known.id}"\`` : "describe it under `board`";
    throw new UserError(
      `Wrong board: the config is for the ${board.name}, but this one is ${known ? `the ${known.name}` : found}.\n` +
        `Choose another with --port, or ${cure} in the config and check its pins.`,
    );
  }
  const [major, minor] = version.split("v").map((part) => parseInt(part, 10));
  if (!(
    major > LEAST_VERSION.major ||
    (major === LEAST_VERSION.major && minor >= LEAST_VERSION.minor)
  )) {
    throw new UserError(
      `The board has Espruino ${version}, which is too old.\n` +
        `Put ${LEAST_VERSION.major}v${LEAST_VERSION.minor} or later on it, from espruino.com/Download.`,
    );
  }
}
