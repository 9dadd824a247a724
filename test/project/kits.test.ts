import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { simulate } from "../../src/node/desk/simulate.js";
import { packagePath } from "../../src/node/package-path.js";
import { resolveProject } from "../../src/node/project.js";
import { KITS } from "../../src/robot/kits.js";
import { describeWiring } from "../../src/robot/wiring/describe.js";
import { espalier, finished } from "../support/command.js";
import { folderWith } from "../support/folders.js";

test.each(Object.keys(KITS))(
  "a new %s passes its checks and desk tests, and roams a room",
  async (kit) => {
    const cwd = folderWith();
    const run = (script: string, ...args: string[]) =>
      finished(spawn(process.execPath, [packagePath("node_modules", script), ...args], { cwd }));
    expect((await espalier(["init", "--kit", kit], { cwd })).stdout).toMatch(/It needs .*Espruino/);
    expect(await espalier(["check"], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/no warnings/),
    });
    expect(await espalier(["wiring"], { cwd })).toMatchObject({ code: 0, stderr: "" });
    expect(await run("vitest/vitest.mjs", "run", "--no-cache")).toMatchObject({ code: 0 });
    writeFileSync(
      join(cwd, "program.ts"),
      `import { compile } from "espalier/tree";
      import config from "./espalier.config.js";
      compile("trees/main.btc", { config });`,
    );
    expect(await run("typescript/bin/tsc", "--noEmit")).toMatchObject({ code: 0, stdout: "" });
    const report = await simulate(join(cwd, "trees/main.btc"), { room: "living-room", runs: 5 });
    expect(report).toMatchObject({ collisions: 0, faults: 0 });
    expect(report.distanceMm).toBeGreaterThan(10_000);
  },
);

test("a config changes, replaces and takes off a kit's parts", () => {
  const { config } = resolveProject({
    kit: "xrp",
    motors: { left: { invert: false }, right: { driver: undefined, trim: -3 } },
    sonars: { front: false },
    devices: {
      gyro: { type: "mpu6050", scl: "D17", sda: "D16" },
      line: { pins: ["D26", "D27", "D28"] },
    },
  });
  expect(config.motors).toMatchObject({
    left: { invert: false, pwm: "D7" },
    right: { trim: -3, pwm: "D15" },
  });
  expect(config.sonars).toEqual({});
  expect(config.devices).toMatchObject({ gyro: { address: 0x68 }, line: { pins: { length: 3 } } });
});

test("a kit that is misspelt, or a change that is, is named", () => {
  expect(() => resolveProject({ kit: "macqueen" })).toThrow(
    /`kit` is "macqueen".*Did you mean `maqueen`/,
  );
  expect(() => resolveProject({ kit: "car", motors: { left: { invrt: true } } })).toThrow(
    /motors.left.invrt/,
  );
});

test("`wiring` gives advice only on what a kit does not have wired", () => {
  const wiring = (config) => describeWiring(resolveProject(config));
  expect(wiring({ kit: "maqueen" })).not.toMatch(/kilohm/);
  expect(wiring({ kit: "car" })).toMatch(/kilohm/);
  const withSonar = wiring({ kit: "xrp", sonars: { back: { trigger: "D8", echo: "D9" } } });
  expect(withSonar).toMatch(/D21 .*part of the kit[^]*D9 .*through a divider[^]*HC-SR04 takes 5 V/);
});
