import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { fetchLog } from "../../src/link/black-box/fetch.js";
import { BoardConsole } from "../../src/link/console.js";
import { examine } from "../../src/link/doctor.js";
import { writeBoardFile } from "../../src/link/flash/board-files.js";
import { reportStatus } from "../../src/link/status.js";
import { packagePath } from "../../src/node/package-path.js";
import { loadProject } from "../../src/node/project.js";
import { RP2040 } from "../support/board-kinds.js";
import { describeOnRp2040 } from "../support/suites/firmware-suites.js";
import { WANDERER, Watcher } from "../support/monitoring.js";
import { blankRig, driveAt, testRobotFolder, type Rig } from "../support/rig.js";
import { set } from "../support/suites/uploading-suite.js";

/** What the first release wrote for the test robot. */
const built = (name: string) =>
  readFileSync(packagePath("test/fixtures/first-release", name), "latin1");

const folder = testRobotFolder();

describeOnRp2040("a robot with the first release's firmware", () => {
  let first: Rig;
  beforeAll(async () => {
    first = await blankRig(RP2040, await loadProject({ from: folder }));
    const console = new BoardConsole(first.port());
    await writeBoardFile(console, "espalier.js", built("firmware.js"));
    await writeBoardFile(console, ".bootcde", built("boot.js"));
    await first.powerCycle().talk((client) => client.install(built("tree.image")));
  });

  test("obeys status, start, stop and upload", async () => {
    const rig = first.copy();
    await rig.talk((client) => client.start());
    expect(rig.board.run(50) && rig.wheels).toEqual([70, 70]);
    expect(await rig.talk(reportStatus)).toMatch(/State +running\n[^]*front +1000 mm/);
    await rig.upload(driveAt(30));
    expect(rig.board.run(50) && rig.wheels).toEqual([30, 30]);
    await rig.talk((client) => client.stop());
    expect(rig.motorsLow).toBe(true);
  });

  test("is monitored, has `log` ask for a flash, and drives on meanwhile", async () => {
    const rig = first.copy();
    await rig.upload(WANDERER);
    const watcher = await (await Watcher.attach(rig.drive())).watch(300);
    expect([watcher.nodes("running").at(-1), watcher.events]).toEqual(["Cruise", []]);
    await expect(fetchLog(watcher.monitor.client, rig.project)).rejects.toThrow(
      /has no black box.*Run `espalier flash`/,
    );
    expect(rig.wheels).toEqual([50, 50]);
  });

  test("takes a gain, and asks for a flash before a stored variable", async () => {
    const rig = first.copy();
    const pid = "Pid (error <- 100, kp <- kp, output -> u)\n Drive (left <- u, right <- 0)";
    await rig.upload(`param kp = 0.25\ntree main = ReactiveSequence { ${pid} }`);
    await set(rig, { params: ["kp=0.35"] });
    expect(rig.drive().wheels).toEqual([35, 0]);
    await expect(rig.upload(`stored var n = 0\n${driveAt(30)}`)).rejects.toThrow(
      /cannot keep a `stored var`. Run `espalier flash`/,
    );
  });

  test("holds its wheels for a rule, and asks for a flash before a range", async () => {
    const rig = first.copy();
    await rig.upload(`never fast: motors.left > 20\n${driveAt(30)}`);
    expect(rig.press(50).board.run(500) && rig.motorsLow).toBe(true);
    expect(await rig.talk(reportStatus)).toMatch(/^Rules +fast broken \d+ times/m);
    await expect(rig.upload(`param p = 1 in 0..2\n${driveAt(30)}`)).rejects.toThrow(
      /cannot keep a `param` to its range. Run `espalier flash`/,
    );
  });

  test("keeps its settings through a flash, which `doctor` asks for", async () => {
    const rig = first.copy();
    await writeBoardFile(new BoardConsole(rig.port()), "espalier.set1", built("espalier.set1"));
    expect(rig.powerCycle().drive().wheels).toEqual([45, 50]);
    await rig.talk((client) => client.stop());
    const talk = { say() {}, ask: async () => "y" };
    expect(await rig.talk((client) => examine(client, rig.project, talk))).toEqual({
      problems: [expect.stringMatching(/earlier release. Run `espalier flash`/)],
    });
    expect((await rig.drive().flash()).motorsLow).toBe(true);
    expect(rig.powerCycle().drive().wheels).toEqual([45, 50]);
    expect(await rig.talk(reportStatus)).toMatch(/^Robot +Rövér/);
  });

  test("can be flashed after a leaf has used up its memory", async () => {
    const rig = first.copy().drive();
    rig.type("\x10setTimeout(function(){for(;;)global.leaked=[global.leaked]},0)\n").run(1500);
    await expect(rig.status()).rejects.toThrow();
    await rig.flash();
    expect(rig.drive().wheels).toEqual([70, 70]);
  });
});
