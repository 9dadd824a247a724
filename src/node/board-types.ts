import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { shortPath } from "../base/paths.js";
import { pinsIn, type Board } from "../chips/board.js";
import { builtInGlobals } from "../chips/builds.js";
import { disk, writeText } from "./disk.js";

export const TYPES_FILE = "espalier-env.d.ts";

const HEADING = "// Written by `espalier types`, for the config's board. Edits will be lost.";

const TYPES: [name: RegExp, type: string][] = [
  [/^(LED|BTN)\d?$/, "Pin"],
  [/^I2C\d$/, "Espruino.I2c"],
  [/^SPI\d$/, "Espruino.Spi"],
  [/^(Serial\d|USB|Bluetooth)$/, "Espruino.SerialPort"],
];

/** Declares Espruino's globals, and this board's pins and buses. */
export function boardTypes(board: Board): string {
  const typeOf = (name: string) => TYPES.find(([names]) => names.test(name))?.[1];
  return [
    HEADING,
    '/// <reference types="espalier/espruino" />',
    "",
    ...[...new Set(pinsIn(board.pins.all))].map((pin) => `declare const ${pin}: Pin;`),
    ...[...builtInGlobals(board)].map(
      (name) => `declare const ${name}: ${typeOf(name) ?? "Espruino.Untyped"};`,
    ),
    "",
  ].join("\n");
}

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
  if (typesIn(root)?.startsWith(HEADING) === false) {
    throw new UserError(`${shortPath(file)} is not one that Espalier wrote. Rename it first.`);
  }
  writeText(file, boardTypes(board));
  return shortPath(file);
}

/** A project that has no such file wants none. */
export function typesWarnings({ root, board }: Place): string[] {
  const text = typesIn(root);
  return text?.startsWith(HEADING) && text !== boardTypes(board)
    ? [`${TYPES_FILE} does not match the ${board.name}. Run \`espalier types\`.`]
    : [];
}
