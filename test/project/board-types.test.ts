import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { boardTypes, TYPES_FILE } from "../../src/editing/tool-files.js";
import { typesWarnings, writeBoardTypes } from "../../src/node/board-types.js";
import { isEspruinoGlobal } from "../../src/node/build/espruino-library.js";
import { initProject } from "../../src/node/init/init.js";
import { packagePath } from "../../src/node/package-path.js";
import { BOARDS, DEFAULT_BOARD, findBoard } from "../../src/robot/boards.js";
import { folderWith } from "../support/folders.js";

const FILES = {
  "robot.ts": `import type { I2cBus, Pin as DevicePin } from "espalier";
    export const set = (pin: DevicePin) => digitalWrite(pin, 1);
    export default function () {
      digitalWrite(D2, 1);
      set(LED1);
      I2C1.setup({ scl: D17, sda: D16 });
      const bus: I2cBus = I2C1;
      setWatch(({ time }) => print(time - getTime()), D6, { edge: "rising", repeat: true });
      const saved: string | undefined = require("Storage").read("name");
      return { gyro: require("MPU6050").connect(bus), saved, level: analogRead(D26).toFixed(1) };
    }`,
  "wrong.ts": `digitalWrite(D23, 1);
    digitalWrite(A0, 1);
    BTN1.read();
    pinMode(D2, "inptu");
    require("Storage").raed("name");
    export {};`,
  "as-before.ts": `declare function digitalRead(pin: unknown): number;
    declare function require(name: string): { n: number };
    declare const D2: unknown, D23: unknown, E: { n: number };
    export const n = digitalRead(D2) + digitalRead(D23) + E.n + require("Storage").n;`,
  "remote.ts": readFileSync(packagePath("test/fixtures/remote-control/devices/remote/board.ts")),
};

const IN_NODE = `import { test } from "vitest";
  import { readFileSync } from "node:fs";
  test("Node is as it was", () => {
    setTimeout(() => readFileSync(require.resolve(process.cwd())), 1).unref();
  });`;

/** Where a new project has errors. Of declarations, only ours are looked into. */
function errorsIn(files: Record<string, string | Uint8Array>, options: ts.CompilerOptions) {
  const folder = folderWith(files);
  initProject(folder, DEFAULT_BOARD);
  const config = JSON.parse(readFileSync(join(folder, "tsconfig.json"), "utf8"));
  const parsed = ts.parseJsonConfigFileContent(config, ts.sys, folder);
  const names = parsed.fileNames.filter((name) => options.types || !name.endsWith(".test.ts"));
  const program = ts.createProgram(names, { ...parsed.options, skipLibCheck: false, ...options });
  return [...names, packagePath("types/espruino.d.ts")]
    .flatMap((name) => program.getSemanticDiagnostics(program.getSourceFile(name)!))
    .map(({ file, start }) => {
      const { line } = file!.getLineAndCharacterOfPosition(start!);
      return `${basename(file!.fileName)}:${line + 1}`;
    });
}

const WRONG = [1, 2, 3, 4, 5].map((line) => `wrong.ts:${line}`);

test("a new project knows Espruino's globals, and only its own board's pins", () => {
  expect(errorsIn(FILES, {})).toEqual(WRONG);
});

test("so it does beside the types of Node and vitest, which lose nothing", () => {
  const options = { types: ["node"], typeRoots: [packagePath("node_modules/@types")] };
  expect(errorsIn({ ...FILES, "node.test.ts": IN_NODE }, options)).toEqual(WRONG);
});

test("the build accepts every global that is declared", () => {
  const texts = [
    readFileSync(packagePath("types/espruino.d.ts"), "utf8"),
    ...BOARDS.map(boardTypes),
  ];
  const declared = texts.join("\n").match(/(?<=^declare (const|function|var) )\w+/gm)!;
  expect(declared.filter((name) => !isEspruinoGlobal(name))).toEqual([]);
});

test("the file follows the board when asked to, unless it is the user's own", () => {
  const root = folderWith();
  const project = { root, board: findBoard("pico") };
  expect(typesWarnings(project)).toEqual([]);
  writeFileSync(join(root, TYPES_FILE), boardTypes(DEFAULT_BOARD).replaceAll("\n", "\r\n"));
  expect(typesWarnings({ root, board: DEFAULT_BOARD })).toEqual([]);
  expect(typesWarnings(project)).toEqual([expect.stringContaining("espalier types")]);
  writeBoardTypes(project);
  expect(readFileSync(join(root, TYPES_FILE), "utf8")).toContain("const B3: Pin");

  writeFileSync(join(root, TYPES_FILE), "mine");
  expect(typesWarnings(project)).toEqual([]);
  expect(() => writeBoardTypes(project)).toThrow("Rename it first");
  expect(readFileSync(join(root, TYPES_FILE), "utf8")).toBe("mine");
});
