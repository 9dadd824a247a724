import { describe, expect, test } from "vitest";
import { findBoard } from "../../src/robot/boards.js";
import type { Config } from "../../src/robot/config.js";
import { defaultConfig } from "../../src/robot/project.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";

const DRIVE = "tree main = Drive (left <- front / 50, right <- 50)";

async function build(board: string, changes: Partial<Config> = {}, files = {}) {
  const config = { ...defaultConfig(findBoard(board)), tree: "main.btc", ...changes };
  const cwd = folderWith({
    "espalier.config.ts": `export default ${JSON.stringify(config)}`,
    "main.btc": DRIVE,
    ...files,
  });
  const { code, stdout, stderr } = await espalier(["build"], { cwd });
  expect(code, stderr).toBe(0);
  const row = (label: string) => new RegExp(`^${label} +(.*)$`, "m").exec(stdout)![1];
  return { drivers: row("Drivers"), lease: row("Lease"), cpu: row("CPU"), stderr };
}

const naming = (pin: string) => ({
  "robot.ts": `declare const ${pin}: { read(): boolean };
    export default () => ({ look: () => ${pin}.read() });`,
});

describe("`build` says", () => {
  test("that the motors have a lease, and from which Espruino", async () => {
    expect(await build("rp2040", { tickMs: 50 })).toMatchObject({
      drivers: "machine code",
      lease: "the motors go off when no tick has finished for 150 ms",
    });
    expect((await build("pico")).drivers).toBe(
      "machine code. Before Espruino 2v29: JavaScript, and no lease",
    );
  });

  test("why they have none", async () => {
    expect(await build("rp2040", { emitter: "js" })).toMatchObject({
      drivers: 'JavaScript, as the config has `emitter: "js"`',
      lease: "none: if the ticks stop, only the watchdog stops the motors",
    });
    expect(await build("esp8266")).toMatchObject({
      drivers: expect.stringContaining("no machine code for the ESP8266"),
      lease: "none: if the ticks stop, nothing stops the motors",
    });
    const { drivers } = await build("rp2040", {}, naming("D2"));
    expect(drivers).toBe("JavaScript, as the project's code names a motor's pin");
  });

  test.each([
    ["rp2040", 'digitalWrite("D2", 0)', "names a motor's pin"],
    ["microbit2", "digitalPulse(D19, 1, 1.5)", "times pulses"],
    ["microbit2", "D19.pulse(1, 1.5)", "times pulses"],
    ["pico", "digitalPulse(D19, 1, 1.5)", "machine code. Before"],
  ])("what comes, on the %s, of `%s`", async (board, call, outcome) => {
    const robot = `declare const D19: any, digitalWrite: any, digitalPulse: any;
      export default () => ({ act: () => ${call} });`;
    expect((await build(board, {}, { "robot.ts": robot })).drivers).toContain(outcome);
  });

  test("which devices keep their JavaScript", async () => {
    const { drivers } = await build("rp2040", {}, naming("D11"));
    expect(drivers).toBe("machine code, and JavaScript for sonars.front");
  });
});

describe("at 1,000 ticks a second, `build`", () => {
  test("is content with machine code", async () => {
    const { cpu, stderr } = await build("rp2040", { tickMs: 1 });
    expect(cpu).toMatch(/^about 1\d %/);
    expect(stderr).not.toContain("keep up");
  });

  test("warns of a board that cannot keep up", async () => {
    const { stderr } = await build("rp2040", { tickMs: 1, emitter: "js" });
    expect(stderr).toMatch(/may not keep up: .* Raise `tickMs` to \d+, or use `emitter: "thumb"`/);
  });

  test("warns of leaves that cannot", async () => {
    const files = {
      "leaves.ts": `import { condition, int } from "espalier";
        export const Odd = condition({ inputs: { n: int() }, test: ({ inputs }) => inputs.n % 2 > 0 });`,
      "main.btc": `tree main = ReactiveSequence { ${"Odd (n <- front) ".repeat(8)} }`,
    };
    const { stderr } = await build("rp2040", { tickMs: 1 }, files);
    expect(stderr).toMatch(/The leaves may not keep up: .* Raise `tickMs` to 2/);
  });
});
