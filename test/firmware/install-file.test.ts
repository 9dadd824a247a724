import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { installFile } from "../../src/link/flash/install-file.js";
import { buildFirmware } from "../../src/node/build/firmware.js";
import { initProject } from "../../src/node/init/init.js";
import { packagePath } from "../../src/node/package-path.js";
import { loadProject } from "../../src/node/project.js";
import { findBoard } from "../../src/robot/boards.js";
import { buildTree } from "../../src/robot/built-tree.js";
import type { Project } from "../../src/robot/project.js";
import { RP2040 } from "../support/board-kinds.js";
import { espalier, finished } from "../support/command.js";
import { describeOnRp2040 } from "../support/suites/firmware-suites.js";
import { folderWith } from "../support/folders.js";
import { blankRig, driveAt, testRobotFolder, withConfig, type Rig } from "../support/rig.js";
import { serveBoard } from "../support/serve.js";

const INSTALLED = "Espalier is installed. The robot is stopped.";

/** Sends a file with the real `espruino` command, set to fetch nothing and to scan for nothing. */
async function send({ board, project }: Rig<any>, text: string, ...flags: string[]) {
  const boardFiles = project.board.espruinoIds.map((id) => [`${id}.json`, "{}"]);
  const cwd = folderWith({ ...Object.fromEntries(boardFiles), "install.js": text, log: "" });
  const offline = [`BOARD_JSON_URL=${cwd}`, "MODULE_URL=", "COMPILATION=false"];
  const served = await serveBoard(board);
  const command = [
    ...["--require", packagePath("test/walk/log-connections.cjs")],
    packagePath("node_modules/espruino/bin/espruino-cli.js"),
    ...offline.flatMap((setting) => ["--config", setting]),
    ...["--no-ble", "--port", served.url, "--sleep", "600", ...flags, "install.js"],
  ];
  const env = { ...process.env, CONNECTION_LOG: join(cwd, "log") };
  const child = spawn(process.execPath, command, { cwd, env, timeout: 100_000 });
  // The emulator keeps its own pace, so the command stays until the board has given its verdict.
  let printed = "";
  child.stdout.on("data", (data) => /Espalier [^\n]*\n/.test((printed += data)) && child.kill());
  const { stdout, stderr } = await finished(child);
  await served.close();
  expect(readFileSync(join(cwd, "log"), "utf8")).toBe(`${new URL(served.url).host}\n`);
  expect(stdout + stderr).not.toMatch(/Module \S+ not found/);
  board.run(500);
  return stdout;
}

/** Each file's name and checksum. */
function stored({ board }: Rig<any>): string[] {
  const each = 'f=>f+" "+E.CRC32(require("Storage").read(f))';
  return board.evaluate(`require("Storage").list().map(${each})`).sort();
}

for (const kind of [RP2040]) {
  const folder = testRobotFolder(kind);

  describeOnRp2040(`build's install.js, sent by the espruino command to ${kind.name}`, () => {
    let project: Project;
    let built: string;
    let used: Rig<any>;

    async function fileFor(changed: Project): Promise<string> {
      return installFile(changed, await buildFirmware(changed), used.tree())!;
    }

    beforeAll(async () => {
      const { stdout } = await espalier(["build"], { cwd: folder });
      expect(stdout).toMatch(/`espruino` command or the Espruino IDE can send \S+install.js/);
      built = readFileSync(join(folder, ".espalier/build/install.js"), "utf8");
      project = await loadProject({ from: folder });
      used = await (await blankRig(kind, project)).flash(driveAt(20));
      await used.upload(driveAt(30));
      await used.talk((client) =>
        client.writeSettings({ version: 1, trims: [-10, null], params: {} }),
      );
    });

    test("leaves a blank board with the files that flash does, and it drives after a power cycle", async () => {
      const rig = await blankRig(kind, project);
      expect(await send(rig, built)).toContain(INSTALLED);
      expect(rig.motorsLow).toBe(true);
      expect(stored(rig)).toEqual(stored(await (await blankRig(kind, project)).flash()));
      expect(rig.powerCycle().motorsLow).toBe(true);
      expect(rig.drive().wheels).toEqual([70, 70]);
      expect(Math.max(...built.split("\n").map(({ length }) => length))).toBeLessThan(240);
    });

    test("stops a driving robot, keeps its settings, and drops its old trees", async () => {
      const rig = used.copy().drive();
      expect(rig.wheels).toEqual([27, 30]);
      expect(await send(rig, built)).toContain(INSTALLED);
      expect([rig.motorsLow, rig.board.watchdogResets]).toEqual([true, 0]);
      expect(stored(rig)).toEqual(stored(await used.copy().flash()));
      expect(rig.powerCycle().drive().wheels).toEqual([63, 70]);
    });

    test("ends another program's PWM, and starts no countdown until the next power-up", async () => {
      const rig = await blankRig(kind, project);
      rig.type(`analogWrite(${kind.pins.leftIn1},0.5)\n`).run(200);
      expect(rig.wheels).toEqual([50, 0]);
      const file = await fileFor(withConfig(project, { startAfterMs: 1000 }));
      expect(await send(rig, file)).toContain(INSTALLED);
      rig.board.run(1500);
      expect(rig.motorsLow).toBe(true);
      rig.powerCycle().board.run(1500);
      expect(rig.wheels).toEqual([70, 70]);
    });

    const requiring = (...modulesOnBoard: string[]) =>
      installFile(project, { ...used.firmware, modulesOnBoard }, used.tree())!;
    const otherBoard = () => ({ ...project, board: { ...project.board, espruinoIds: ["OTHER"] } });

    test.each<[string, () => string | Promise<string>, ...string[]]>([
      ["the file came damaged", () => built.replace(/.*,1530\);\n/, "")],
      ["the file came damaged", () => built.replace(/\$I\[1\].*,153\);\n/, "")],
      ["this is not the", () => fileFor(otherBoard())],
      ["this board lacks the module tv.", () => requiring("Storage", "tv")],
      ["it needs Espruino 2v25", () => `process.version="2v24.9";\n${built}`],
      ["the old firmware is running", () => built, "--config", "RESET_BEFORE_SEND=false"],
    ])("keeps the old program when it says: %s", async (why, file, ...flags) => {
      const rig = used.copy();
      expect(await send(rig, await file(), ...flags)).toContain(`changed nothing: ${why}`);
      expect(stored(rig)).toEqual(stored(used));
      expect(rig.powerCycle().drive().wheels).toEqual([27, 30]);
    });

    test("erases nothing from a board whose Storage is full of other files", async () => {
      const rig = await blankRig(kind, project);
      rig.board.evaluate(
        '(s=>s.write(".bootcde","1")&&s.write("mine","x",0,s.getFree()-2000))(require("Storage"))',
      );
      const before = stored(rig);
      expect(await send(rig, built)).toMatch(/changed nothing: it needs \d+ bytes of Storage/);
      expect(stored(rig)).toEqual(before);
    });

    test.each([
      ['export default function () { throw Error("no lamp"); }', "Error: no lamp"],
      ['JSON.parse("{"); export default function () { return {}; }', "the firmware did not start"],
    ])("does not make boot code of %s", async (code, why) => {
      const robot = join(folder, "broken.ts");
      writeFileSync(robot, code);
      const rig = used.copy();
      const file = await fileFor(withConfig(project, { robot }));
      expect(await send(rig, file)).toContain(`the board has no program: ${why}`);
      expect([rig.motorsLow, rig.board.watchdogResets]).toEqual([true, 0]);
      expect(stored(rig).join()).not.toContain(".bootcde");
    });
  });
}

test.each([
  ["puck", true],
  ["esp8266", false],
])(
  "a new project for the %s gets the file, with a warning if it closes Bluetooth",
  async (id, closes) => {
    const cwd = folderWith();
    initProject(cwd, findBoard(id));
    const { stdout } = await espalier(["build"], { cwd });
    expect(stdout).toContain("install.js");
    expect(stdout.includes("closes the Bluetooth console")).toBe(closes);
  },
);

test("no file is made that the board's memory could not hold", async () => {
  const project = await loadProject({ from: packagePath("test/fixtures/test-robot") });
  const small = { ...project, board: { ...project.board, variables: 900 } };
  expect(installFile(small, await buildFirmware(project), buildTree(project))).toBeUndefined();
});
