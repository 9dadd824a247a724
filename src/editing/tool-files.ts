import { pinsIn, type Board } from "../chips/board.js";
import { builtInGlobals } from "../chips/builds.js";

/** The files that a new project has for editors, git and npm, be it from `init` or from the studio. */

/** What a new `package.json` begins with. */
export const NEW_PACKAGE = { private: true, type: "module" };

export const TYPES_FILE = "espalier-env.d.ts";

export const TYPES_HEADING =
  "// Written by `espalier types`, for the config's board. Edits will be lost.";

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
    TYPES_HEADING,
    '/// <reference types="espalier/espruino" />',
    "",
    ...[...new Set(pinsIn(board.pins.all))].map((pin) => `declare const ${pin}: Pin;`),
    ...[...builtInGlobals(board)].map(
      (name) => `declare const ${name}: ${typeOf(name) ?? "Espruino.Untyped"};`,
    ),
    "",
  ].join("\n");
}

/** `template` reads one of the package's templates. */
export function toolFiles(
  board: Board | undefined,
  template: (name: string) => string,
): Record<string, string> {
  return {
    "tsconfig.json": template("tsconfig.json"),
    ".vscode/tasks.json": template(".vscode/tasks.json"),
    ...(board && { [TYPES_FILE]: boardTypes(board) }),
    ".gitignore": "node_modules/\n.espalier/\n",
  };
}
