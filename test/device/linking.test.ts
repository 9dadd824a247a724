import { describe, expect, test } from "vitest";
import { WRITTEN_CALL } from "../../src/devices/code.js";
import { defineDevice } from "../../src/index.js";
import { buildFirmware } from "../../src/node/build/firmware.js";
import { inlineWrittenCalls } from "../../src/firmware/inline.js";
import { loadProject, resolveProject } from "../../src/node/project.js";
import { defaultConfig } from "../../src/robot/project.js";
import { folderWith } from "../support/folders.js";

test("a driver's options keep their names, even those that the runtime shortens", async () => {
  const root = folderWith({
    "board.ts": `declare const SPI1: { setup(options: object): void };
      /** @shorten */
      interface Options { mode: number; machine: number }
      export function open(given: object): void {
        const options: Options = { mode: 3, machine: 1 };
        SPI1.setup(options);
        SPI1.setup(given);
      }`,
  });
  const spi = defineDevice({
    noun: "probe",
    config: {},
    needs: () => [],
    code: (_, { load }) => ({ setUp: load<any>("board.ts").open({ mode: 2 }) }),
  });
  const project = resolveProject({ ...defaultConfig(), devices: { it: spi({}) } }, { root });
  const { source: code } = await buildFirmware(project);
  expect(code).toContain("{mode:3,machine:1}");
  expect(code).toContain("{mode:2}");
  expect(code).not.toContain(".machine");
});

test("no text in a leaf is taken for a placeholder", async () => {
  const texts = ["ESPALIER_BUILD_ID", WRITTEN_CALL, "stage:0", "value0"];
  const from = folderWith({
    "espalier.config.ts": `export default ${JSON.stringify(defaultConfig())};`,
    "leaves.ts": `import { condition, symbol } from "espalier";
      export const IsOdd = condition({
        inputs: { word: symbol() },
        test: ({ inputs }) => ${JSON.stringify(texts)}.indexOf(inputs.word) >= 0,
      });`,
  });
  expect((await buildFirmware(await loadProject({ from }))).code).toContain(JSON.stringify(texts));
});

describe("a written call", () => {
  const written = (code) => code.replaceAll("@", WRITTEN_CALL);

  test("gives way to its function's one expression, and the function goes", () => {
    const code = written("function put(a, i) { a[i] = i * 2; }put(@list, 1 + 1);");
    expect(inlineWrittenCalls(code)).toBe("((list)[(1 + 1)] = (1 + 1) * 2);");
  });

  test("leaves the function for any other use", () => {
    const code = written("function f(a) { return a.a; } f(@x); f(y);");
    expect(inlineWrittenCalls(code)).toBe("function f(a) { return a.a; } ((x).a); f(y);");
  });

  test.each([
    "function f(a) { g(a); h(a); } f(@1);",
    "function f(a) { return g(a, a); } f(@[]);",
    "function f(a) { return 1; } f(@g());",
    "function f(a) { return a++; } f(@1);",
    "function f(a) { return function () { return a; }; } f(@x);",
    "function f() { return this; } f(@);",
    "function f(a) { return arguments[0]; } f(@1);",
    "function f(a, b) { return b; } f(@1);",
  ])("stays where that could change its meaning: %s", (code) => {
    expect(inlineWrittenCalls(written(code))).toBe(written(code));
  });
});
