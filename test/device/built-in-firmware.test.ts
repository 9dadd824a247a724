import { readFileSync } from "node:fs";
import { rollup } from "@rollup/browser";
import { expect, test, vi } from "vitest";
import { buildBuiltInFirmware } from "../../src/firmware/built-in.js";
import { buildFirmware } from "../../src/node/build/firmware.js";
import { lowerOwnCode } from "../../src/node/build/own-code.js";
import { resolveProject } from "../../src/node/project.js";
import { findBoard } from "../../src/robot/boards.js";
import { defaultConfig } from "../../src/robot/project.js";
import { folderWith } from "../support/folders.js";

// Rollup's build for browsers fetches its parser, and Node fetches no files.
vi.stubGlobal("fetch", async (url) => readFileSync(url));

const lowered = lowerOwnCode();

test.each<[string, any]>([
  ["the XRP", { kit: "xrp" }],
  ["the Maqueen", { kit: "maqueen", startAfterMs: 3000, once: true }],
  ["the car", { kit: "car", emitter: "js" }],
  [
    "an ESP32 with a laser, a gyro, an input and an output",
    {
      ...defaultConfig(findBoard("esp32")),
      devices: {
        ahead: { type: "vl53l0x", scl: "D32", sda: "D33" },
        gyro: { type: "mpu6050", scl: "D32", sda: "D33" },
      },
      inputs: { bumper: { type: "digital", pin: "D14" } },
      outputs: { lamp: { type: "digital", pin: "D15" } },
    },
  ],
])("a page makes the same firmware as the command line for %s", async (_, config) => {
  const project = resolveProject(config, { root: folderWith({}) });
  const made = await buildBuiltInFirmware(project, lowered, rollup);
  const { code, bootCode, id, size, files } = await buildFirmware(project);
  expect(made).toMatchObject({ code, bootCode, id, size, files });
});
