import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { shortPath } from "../base/paths.js";
import type { Board } from "../chips/board.js";
import { boardTypes, TYPES_FILE, TYPES_HEADING } from "../editing/tool-files.js";
import { disk, writeText } from "./disk.js";

interface Place {
  readonly root: string;
  readonly board: Board;
}

function typesIn(root: string): string | undefined {
  const file = join(root, TYPES_FILE);
  return disk.has(file) ? readText(disk, file).replaceAll("\r", "") : undefined;
}

/** Returns the file's path. It takes the place of no file of the user's. */
export function writeBoardTypes({ root, board }: Place): string {
  const file = join(root, TYPES_FILE);
  if (typesIn(root)?.startsWith(TYPES_HEADING) === false) {
    throw new UserError(`${shortPath(file)} is not one that Espalier wrote. Rename it first.`);
  }
  writeText(file, boardTypes(board));
  return shortPath(file);
}

/** A project that has no such file wants none. */
export function typesWarnings({ root, board }: Place): string[] {
  const text = typesIn(root);
  return text?.startsWith(TYPES_HEADING) && text !== boardTypes(board)
    ? [`${TYPES_FILE} does not match the ${board.name}. Run \`espalier types\`.`]
    : [];
}
