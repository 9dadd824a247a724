import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { espalier } from "../support/command.js";
import { describeOnLinuxEspruino, describeOnRp2040 } from "../support/firmware-suites.js";
import { folderWith } from "../support/folders.js";
import { CONSOLE_RETRIES, LinuxEspruino } from "../support/linux-espruino.js";
import { BOOT_MS, BUTTON, driveAt, MOTOR_PINS, testRobotFolder } from "../support/rig.js";
import { Rp2040Board } from "../support/rp2040.js";
import { serveBoard, serveConsole, type Served } from "../support/serve.js";

function commandsAt(served: Served, cwd: string) {
  onTestFinished(() => served.close());
  return async (...args: string[]) => {
    const { code, stdout, stderr } = await espalier([...args, "--port", served.url], { cwd });
    await served.idle();
    expect(code, stderr).toBe(0);
    return stdout;
  };
}

const robotFolder = testRobotFolder();

describeOnRp2040("the built command, with the real firmware", () => {
  test("flashes, drives from the button and the sonar, and keeps an uploaded tree", async () => {
    const board = new Rp2040Board();
    const sonar = board.attachSonar("D10", "D11");
    const run = commandsAt(await serveBoard(board), robotFolder);
    const duties = () =>
      board
        .run(150)
        .measureDuty(MOTOR_PINS, 20)
        .map((duty) => Math.round(100 * duty));

    expect(await run("flash")).toMatch(/Flashed and verified[^]*The robot is stopped/);
    expect(board.evaluate("getTime()"), "the clock is left alone").toBeLessThan(3600);
    board.powerCycle().run(BOOT_MS);
    expect(duties()).toEqual([0, 0, 0, 0]);
    board.press(BUTTON);
    expect(duties()).toEqual([70, 0, 70, 0]);
    sonar.mm = 100;
    expect(duties()).toEqual([0, 50, 0, 50]);

    writeFileSync(join(robotFolder, "second tree.btc"), driveAt(30, -40));
    expect(await run("upload", "second tree.btc")).toMatch(
      /Uploaded and saved[^]*The robot is running/,
    );
    expect(duties()).toEqual([30, 0, 0, 40]);
    expect(board.evaluate('require("Storage").read("espalier.tree0").substr(0,60)')).toContain(
      "code thumb",
    );
    board.powerCycle().run(BOOT_MS).press(BUTTON);
    expect(duties()).toEqual([30, 0, 0, 40]);

    expect(await run("stop")).toBe("The robot is stopped.\n");
    expect(duties()).toEqual([0, 0, 0, 0]);
    expect(await run("rollback")).toContain("trees/main.btc");
    expect(await run("set", "--name", "Rover", "--trim-left", "-10", "near=50")).toMatch(
      /Rover[^]*-10[^]*near = 50/,
    );
    expect(await run("start", "--no-motors")).toContain("with the motors off");
    expect(duties()).toEqual([0, 0, 0, 0]);
    await run("start");
    expect(duties()).toEqual([63, 0, 70, 0]);
    expect(await run("status")).toMatch(
      /^Robot +Rover\n[^]*State +running\nTree +trees\/main.btc\n[^]*front +100 mm/,
    );
    expect(await run("doctor")).toMatch(/front: 100 mm[^]*Motors: not tried[^]*No problems found/);

    await run("flash");
    expect([board.watchdogResets, ...duties()]).toEqual([0, 0, 0, 0, 0]);
  });
});

describeOnLinuxEspruino("the built command, with the Linux interpreter", () => {
  test(
    "flashes the same firmware, and runs a JavaScript image from it",
    { retry: CONSOLE_RETRIES },
    async () => {
      const config = readFileSync(join(robotFolder, "espalier.config.ts"), "utf8")
        .replace(
          '"rp2040",',
          '{ like: "rp2040", name: "Linux build", espruinoIds: ["LINUX"] }, emitter: "js",',
        )
        .replace("echoVolts: 3.3", "echoVolts: 3.3, optional: true");
      const copy = (name: string) => [name, readFileSync(join(robotFolder, name))];
      const files = Object.fromEntries(["leaves.ts", "robot.ts", "trees/main.btc"].map(copy));
      const second = "tree main = Sequence { front.dead\n Cruise (speed <- 45, since -> since) }";
      const cwd = folderWith({ ...files, "espalier.config.ts": config, "second.btc": second });
      const espruino = new LinuxEspruino();
      const run = commandsAt(await espruino.serve(), cwd);
      onTestFinished(() => espruino.close());

      await run("flash");
      await run("start");
      expect(await run("status")).toMatch(/Motors +left 70, right 70/);
      await run("upload", "second.btc");
      await espruino.powerCycle();
      await run("start");
      expect(await run("status")).toMatch(/Tree +second.btc\n[^]*Motors +left 45, right 45/);
    },
  );
});

test.each(["upload", "flash"])("`%s` fails on a port that never answers", async (command) => {
  const served = await serveConsole(
    (client) => new Promise((end) => client.resume().on("close", end)),
  );
  onTestFinished(() => served.close());
  const { code, stderr } = await espalier([command, "--port", served.url], { cwd: robotFolder });
  expect([code, stderr]).toEqual([1, expect.stringContaining("opened, but no Espruino answers")]);
});
